// Writes the inspector for scenes that have changed, and gives the address of the draw or the pixel to look at.
import { execFile } from 'node:child_process';
import { relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { SceneResult } from '../../golden/run/run.ts';
import { stemOf } from '../../golden/store/store.ts';
import { causesAmong, INSPECTOR_SUFFIX } from '../../golden/store/verify.ts';
import { CLI_FILE } from '../../support/command-line/installation.ts';
import { asOperand } from '../../support/command-line/shell.ts';
import type { Link } from '../../support/report/report.ts';
import { type Options, pageWordsOf } from './golden-options.ts';
import { isPage } from '../../scene/page/options.ts';

/** Each runs its scene again. */
const MOST_INSPECTORS = 5;
/** Recording a scene takes longer than drawing it. */
const TIMEOUT_FACTOR = 2;

const STAGES: Record<string, string | undefined> = {
  uniform: 'uniforms',
  texture: 'textures',
  shader: 'shaders',
  buffer: 'vertices',
};

export interface Inspector {
  /** A `file:` URL, for the terminal. */
  url: string;
  link: Link;
}

/** The first change's draw, and the first pixel that differs. */
function placeOf({ changes = [], difference }: SceneResult): { hash: string; text: string } {
  const change = causesAmong(changes)
    .map(([first]) => first)
    .find(({ draw, name, kind }) => draw !== null && !(kind === 'draw' && name === 'removed'));
  const fields = [
    change && `draw=${change.draw}&stage=${STAGES[change.kind] ?? 'funnel'}`,
    change?.kind === 'shader' && `shader=${change.name}`,
    change === undefined && difference && `pixel=${difference.first.x},${difference.first.y}`,
  ];
  return {
    hash: `#${fields.filter(Boolean).join('&')}`,
    text: `Open ${change ? `draw ${change.draw}` : 'it'} in the inspector`,
  };
}

/** By the scene's name. A scene is run in a process of its own, as for its picture, and has no inspector if that fails. */
export async function writeInspectors(results: SceneResult[], options: Options): Promise<Map<string, Inspector>> {
  const inspectors = new Map<string, Inspector>();
  const changed = results.filter(({ status, hasCredentials }) => status === 'changed' && !hasCredentials);
  for (const result of changed.slice(0, MOST_INSPECTORS)) {
    const { name, file } = result;
    const path = stemOf(options.out, name) + INSPECTOR_SUFFIX;
    const words = [
      'inspect',
      asOperand(file),
      '--out',
      asOperand(path),
      ...(isPage(file) ? pageWordsOf(options, file) : []),
    ];
    const limits = {
      timeout: Math.min(TIMEOUT_FACTOR * 1000 * options.timeout, 2 ** 31 - 1),
      killSignal: 'SIGKILL',
    } as const;
    try {
      await promisify(execFile)(process.execPath, [...process.execArgv, CLI_FILE, ...words], limits);
    } catch {
      continue;
    }
    const { hash, text } = placeOf(result);
    const href = `./${relative(options.out, path).split(sep).map(encodeURIComponent).join('/')}${hash}`;
    inspectors.set(name, { url: pathToFileURL(path).href + hash, link: { text, href } });
  }
  return inspectors;
}
