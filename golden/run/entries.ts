// Puts the result of a scene into words, pictures and commands, for the terminal, the review page and JUnit.
import { posix } from 'node:path';
import { isPage } from '../../scene/page/options.ts';
import { command } from '../../support/command-line/launcher.ts';
import { asOperand } from '../../support/command-line/shell.ts';
import type { Command, Picture, PictureSet, ReportEntry, Severity } from '../../support/report/report.ts';
import { describeChanges, describeDifference, HOW_TO_FIX } from '../store/verify.ts';
import type { SceneResult } from './run.ts';

/** In the order of a summary. */
export const SEVERITY: Record<SceneResult['status'], Severity> = {
  passed: 'passed',
  added: 'notice',
  updated: 'notice',
  changed: 'failed',
  missing: 'failed',
  unreadable: 'failed',
  faulty: 'failed',
  error: 'error',
  skipped: 'skipped',
};

export const groupOf = (name: string): string => (name.includes('/') ? posix.dirname(name) : 'scenes');

export interface OptionWords {
  /** Those that make another run draw, compare and report as this one did. */
  golden: string[];
  /** Those that make any command take the same picture of a page. */
  page: string[];
}

const NO_COMMANDS = 'The URL holds credentials, so no command quotes it. To accept the picture, run "golden update".';

function commandsFor({ status, file, hasCredentials, difference }: SceneResult, words: OptionWords): Command[] {
  if (SEVERITY[status] !== 'failed' || hasCredentials) return [];
  const scene = asOperand(file);
  const remedies = status === 'faulty' ? [] : [command('Accept', ['golden', 'update', scene, ...words.golden])];
  if (difference === undefined) return remedies;
  const { x, y } = difference.first;
  return [
    command('Explain', ['explain', scene, '--pixel', `${x},${y}`, ...(isPage(file) ? words.page : [])]),
    ...remedies,
  ];
}

export function entryOf(result: SceneResult, words: OptionWords): ReportEntry {
  const { name, file, status, causes = [], reason, stack = [], changes, difference, pictures, seconds } = result;
  const [summary, ...rest] = [...causes, ...(reason === undefined ? [] : [reason])].flatMap((text) => text.split('\n'));
  const picture = (label: 'baseline' | 'actual' | 'overlooked'): Picture | undefined =>
    pictures[label] && { label, image: pictures[label] };
  const set: PictureSet = {
    kind: pictures.isPremultiplied ? 'premultiplied' : 'straight',
    expected: picture('baseline'),
    actual: picture('actual'),
    overlooked: picture('overlooked'),
  };
  const hasWarning = causes.length > 0 && ['passed', 'notice'].includes(SEVERITY[status]);
  const lacksCommands = result.hasCredentials && SEVERITY[status] === 'failed';
  const advice = status === 'faulty' ? [HOW_TO_FIX] : lacksCommands ? [NO_COMMANDS] : [];
  return {
    name,
    file,
    group: groupOf(name),
    severity: hasWarning ? 'notice' : SEVERITY[status],
    status,
    hasWarning,
    summary,
    details: [...rest, ...stack, ...describeChanges(changes), ...describeDifference(difference), ...advice],
    pictures: set.actual === undefined ? [] : [set],
    commands: commandsFor(result, words),
    seconds,
  };
}
