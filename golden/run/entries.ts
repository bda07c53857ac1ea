// Puts the result of a scene into words, pictures and commands, for the terminal, the review page and JUnit.
import { posix } from 'node:path';
import type { Picture, ReportEntry, Severity } from '../report/report.ts';
import { asOperand, commandLine } from '../report/shell.ts';
import { describeDifference, HOW_TO_MEND } from '../verify.ts';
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

interface Places {
  dir: string;
  root?: string;
}

function commandsFor({ status, file, difference }: SceneResult, { dir, root }: Places): ReportEntry['commands'] {
  if (SEVERITY[status] !== 'failed') return [];
  const places = ['--dir', asOperand(dir), ...(root === undefined ? [] : ['--root', asOperand(root)])];
  const accept = { purpose: 'Accept', line: commandLine('exact-gl', 'golden', 'update', asOperand(file), ...places) };
  const remedies = status === 'faulty' ? [] : [accept];
  if (difference === undefined) return remedies;
  const pixel = `${difference.first.x},${difference.first.y}`;
  return [
    { purpose: 'Explain', line: commandLine('exact-gl', 'explain', asOperand(file), '--pixel', pixel) },
    ...remedies,
  ];
}

export function entryOf(result: SceneResult, places: Places): ReportEntry {
  const { name, status, causes = [], reason, stack = [], difference, pictures, seconds } = result;
  const [summary, ...rest] = [...causes, ...(reason === undefined ? [] : [reason])].flatMap((text) => text.split('\n'));
  const picture = (label: 'baseline' | 'actual'): Picture | undefined =>
    pictures[label] && { label, image: pictures[label] };
  const set = { expected: picture('baseline'), actual: picture('actual'), focus: difference?.first };
  return {
    name,
    group: name.includes('/') ? posix.dirname(name) : 'scenes',
    severity: status === 'passed' && causes.length > 0 ? 'notice' : SEVERITY[status],
    status,
    summary,
    details: [...rest, ...stack, ...describeDifference(difference), ...(status === 'faulty' ? [HOW_TO_MEND] : [])],
    pictures: set.actual === undefined ? [] : [set],
    commands: commandsFor(result, places),
    seconds,
  };
}
