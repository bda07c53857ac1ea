// Draws scene files and holds each to its baseline. Whatever goes wrong with one stays with that one.
import { existsSync } from 'node:fs';
import { pMapIterable } from 'p-map';
import type { PageOptions } from '../../page/options.ts';
import { isPage, runsInBrowser } from '../../scene/page/options.ts';
import { messageOf } from '../../support/messages.ts';
import { stemOf } from '../store/store.ts';
import { matchesBaseline, type Verification, verify, type VerifyOptions } from '../store/verify.ts';
import { BrowserPages } from './browser-pages.ts';
import type { Drawing } from './drawing.ts';
import type { SceneFile } from './find-scenes.ts';
import { PageProcesses } from './page-processes.ts';
import { SceneProcess, type SceneProcessOptions } from './scene-process.ts';

export interface SceneResult extends Omit<Verification, 'status'> {
  name: string;
  file: string;
  /** Whether `file` is a URL from which credentials were left out. */
  hasCredentials?: true;
  /** `skipped` is a module that is not a scene, or a page without WebGL. */
  status: Verification['status'] | 'error' | 'skipped';
  /** Where an error was thrown. */
  stack?: string[];
  seconds: number;
}

export interface RunOptions extends VerifyOptions, SceneProcessOptions, Omit<PageOptions, 'timeout'> {
  /** How many processes draw. */
  jobs: number;
}

function judge(
  { name, file, url, isNamed }: SceneFile,
  drawing: Drawing,
  options: RunOptions,
): Omit<SceneResult, 'seconds'> {
  const nothing = { name, file, baseline: `${stemOf(options.dir, name)}.png`, pictures: {}, files: [] };
  if ('error' in drawing) {
    // A module with a baseline was a scene once, and must not drop out of the run unnoticed.
    if (drawing.isHelper && !isNamed && !existsSync(nothing.baseline)) {
      const why = isPage(file) ? 'it makes no WebGL context' : 'it has no default export';
      return { ...nothing, status: 'skipped', reason: `${file} is not a scene: ${why}.` };
    }
    return { ...nothing, status: 'error', reason: drawing.error, stack: drawing.stack };
  }
  try {
    // No other scene can have a URL's name, so its baseline need not say whose it is.
    return { name, file, ...verify(name, drawing, { ...options, scene: url === undefined ? file : undefined }) };
  } catch (error) {
    return { ...nothing, status: 'error', reason: messageOf(error) };
  }
}

/** Only a pass is taken from a process in which packages were shared. What is stored or reported is drawn afresh. */
async function drawAlone({ name, file }: SceneFile, child: SceneProcess, options: RunOptions): Promise<Drawing> {
  const drawing = await child.draw(file);
  if (!drawing.sharesPackages) return drawing;
  if ('error' in drawing ? drawing.isHelper : matchesBaseline(name, drawing.image, options)) return drawing;
  child.retire();
  return child.draw(file);
}

/** Results come in the order of the scenes. */
export async function* runScenes(scenes: SceneFile[], options: RunOptions): AsyncGenerator<SceneResult> {
  const children = Array.from({ length: Math.min(options.jobs, scenes.length) }, () => new SceneProcess(options));
  const idle = [...children];
  const pages = new PageProcesses(
    scenes.filter(({ file }) => isPage(file) && !runsInBrowser(file, options)).length,
    options,
  );
  const browser = new BrowserPages(options);
  const drawPage = ({ file, url = file }: SceneFile): Promise<Drawing> =>
    runsInBrowser(file, options) ? browser.draw(url) : pages.draw(file);
  const draw = async (scene: SceneFile): Promise<{ scene: SceneFile; drawing: Drawing; seconds: number }> => {
    const [child, start] = [idle.pop()!, performance.now()];
    const drawing = await (isPage(scene.file) ? drawPage(scene) : drawAlone(scene, child, options));
    idle.push(child);
    return { scene, drawing, seconds: Math.round(performance.now() - start) / 1000 };
  };
  try {
    // The next scene is drawn while this one is compared.
    const drawings = pMapIterable(scenes, draw, { concurrency: options.jobs, backpressure: 2 * options.jobs });
    for await (const { scene, drawing, seconds } of drawings) {
      const hasCredentials = scene.url !== undefined && new URL(scene.url).href !== scene.file;
      yield { ...judge(scene, drawing, options), ...(hasCredentials && { hasCredentials }), seconds };
    }
  } finally {
    await Promise.all([...children, pages, browser].map((child) => child.close()));
  }
}
