// Counts verdicts, over a whole run and by group.
import type { Verdict } from '../validate/verdict.ts';

export type Tally = Record<Verdict | 'total', number>;

/** `clipping/behind-the-eye` is in the group `clipping`. */
export function groupOf(name: string): string {
  return name.split('/')[0];
}

export function tally(results: readonly { verdict: Verdict }[]): Tally {
  const counts = { total: results.length, exact: 0, allowed: 0, wrong: 0, undecided: 0, skipped: 0 };
  for (const { verdict } of results) counts[verdict]++;
  return counts;
}

/** In the order in which the groups first appear. */
export function tallyByGroup(results: readonly { name: string; verdict: Verdict }[]): (Tally & { group: string })[] {
  const groups = new Set(results.map(({ name }) => groupOf(name)));
  return [...groups].map((group) => ({ group, ...tally(results.filter(({ name }) => groupOf(name) === group)) }));
}

/** The totals of a run of the fuzzer, which keeps only the results that are not exact. */
export function fuzzTotals(
  kept: readonly { seed: number; verdict: Verdict }[],
  total: number,
): { summary: Tally; groups: (Tally & { group: string })[]; differingSeeds: number[] } {
  const summary = { ...tally(kept), total, exact: total - kept.length };
  const differingSeeds = kept.filter(({ verdict }) => verdict !== 'skipped').map(({ seed }) => seed);
  return { summary, groups: [{ group: 'fuzz', ...summary }], differingSeeds };
}
