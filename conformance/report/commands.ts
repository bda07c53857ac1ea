// The commands that repeat a result, with the options that give the same verdict again.
import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { MODULE_EXTENSION } from '../../scene/loading/load.ts';
import { command } from '../../support/command-line/launcher.ts';
import { asOperand } from '../../support/command-line/shell.ts';
import type { Command } from '../../support/report/report.ts';
import type { CaseResult } from '../suites/run.ts';
import type { FuzzReport } from '../suites/suites.ts';
import type { Setup } from '../validate/session.ts';
import { RECORDING_SUFFIX } from './evidence.ts';

/** A subject that was given as a function has only a name, and no command can load it. */
const isLoadable = (subject: string): boolean =>
  subject === 'exact-gl' || MODULE_EXTENSION.test(extname(subject)) || subject.includes('/') || existsSync(subject);

function optionsOf({ reference, subject, tolerance, strict }: Setup, out: string): string[] {
  return [
    ...(reference === 'headless-gl' ? [] : ['--reference', reference]),
    ...(subject === 'exact-gl' ? [] : ['--subject', asOperand(subject)]),
    ...(tolerance > 0 ? ['--tolerance', String(tolerance)] : []),
    ...(strict ? ['--strict'] : []),
    ...(out === 'out' ? [] : ['--out', asOperand(out)]),
  ];
}

/** The first is the one that runs the case again, if it can be. */
export function commandsFor(
  { name, verdict, seed, files, shrunk }: CaseResult & { seed?: number },
  setup: Setup & Pick<FuzzReport, 'images'>,
  out = 'out',
): Command[] {
  if (verdict === 'exact' || !isLoadable(setup.subject)) return [];
  // Recorded frames exist only for the catalogue's cases, under their names, so `validate` cannot use them.
  if (setup.reference === 'recorded') {
    if (seed !== undefined || verdict === 'skipped') return [];
    const filter = `^${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`;
    return [command('Run it again', ['conformance', '--filter', filter, ...optionsOf(setup, out)])];
  }
  const validate = (purpose: string, file: string | undefined): Command[] =>
    file === undefined ? [] : [command(purpose, ['validate', asOperand(file), ...optionsOf(setup, out)])];
  const fuzz = ['fuzz', ...(setup.images ? ['--images'] : []), '--count', '1', '--seed', String(seed)];
  const recording = files.find((file) => file.endsWith(RECORDING_SUFFIX));
  return [
    // One seed is a run of its own, whose report must not replace this one.
    ...(seed === undefined ? [] : [command('Run it again', [...fuzz, ...optionsOf(setup, join(out, `seed-${seed}`))])]),
    ...validate('Replay it', recording),
    ...validate('Run the shrunk scene', shrunk?.module),
  ];
}
