// Lines up the commands of two frames, though some may have been added, removed or moved.
import type { Command } from '../../rasterizer/journal.ts';

/** Indices into the two lists. One is null for a command that the other frame lacks. */
export interface Pair {
  readonly before: number | null;
  readonly after: number | null;
  /** Whether it has another place in the order. */
  readonly hasMoved?: boolean;
}

/** The table of scores has about this many cells at most, in a band along its diagonal. */
const MOST_CELLS = 400_000;
const LEAST_BAND = 16;
/** Two commands that are out of order are taken for one if they are this alike. */
const LEAST_FOR_MOVE = 0.5;

/** From 0 to 1, for commands by their indices. */
type Likeness = (before: number, after: number) => number;

/** The share of their facts that two commands have in common. A fact counts for more, the fewer commands have it. */
function likenessOf(before: readonly Command[], after: readonly Command[]): Likeness {
  const numbers = new Map<string, Map<unknown, number>>();
  const counts: number[] = [];
  const numberOf = ([key, fact]: [string, unknown]): number => {
    const ofKey = numbers.get(key) ?? numbers.set(key, new Map()).get(key)!;
    const value = Array.isArray(fact) ? fact.join() : fact;
    if (!ofKey.has(value)) ofKey.set(value, counts.push(0) - 1);
    counts[ofKey.get(value)!]++;
    return ofKey.get(value)!;
  };
  const [a, b] = [before, after].map((side) => side.map(({ facts }) => Int32Array.from(facts, numberOf).sort()));
  const weights = counts.map((count) => 1 / Math.max(count, 2));
  const [totalsA, totalsB] = [a, b].map((side) =>
    side.map((facts) => facts.reduce((sum, fact) => sum + 1e6 * weights[fact], 0)),
  );
  return (i, j) => {
    if (!mayBeSame(before[i], after[j])) return 0;
    const [x, y] = [a[i], b[j]];
    let shared = 0;
    for (let p = 0, q = 0; p < x.length && q < y.length;) {
      if (x[p] === y[q]) shared += 1e6 * weights[x[p]];
      if (x[p] <= y[q]) p++;
      else q++;
    }
    return Math.max((2 * shared) / (totalsA[i] + totalsB[j]), 1e-3);
  };
}

/** Draws with other shaders and other geometry are not one draw that has changed. */
function mayBeSame(a: Command, b: Command): boolean {
  const shares = (key: string): boolean => a.facts.get(key) === b.facts.get(key);
  return a.kind === b.kind && (shares('shader vertex') || shares('shader fragment') || shares('draw count'));
}

/** The pairs that keep their order and are most alike in all, as in a longest common subsequence. */
function alignInOrder(likeness: Likeness, n: number, m: number): Pair[] {
  const band = Math.max(Math.ceil(MOST_CELLS / (2 * Math.max(n, 1))), LEAST_BAND, Math.ceil(m / Math.max(n, 1)));
  const firstOf = (i: number): number => Math.max(Math.round((i * m) / Math.max(n, 1)) - band, 0);
  const rows: Float64Array[] = [];
  const at = (i: number, j: number): number => (i === 0 || j === 0 ? 0 : (rows[i]?.[j - firstOf(i)] ?? -Infinity));
  // Cubed, one good match outweighs several poor ones.
  const matched = (i: number, j: number): number => at(i - 1, j - 1) + (likeness(i - 1, j - 1) ** 3 || -Infinity);
  for (let i = 1; i <= n; i++) {
    const first = firstOf(i);
    rows[i] = new Float64Array(Math.min(m - first, 2 * band) + 1);
    for (let j = Math.max(first, 1); j < first + rows[i].length; j++) {
      rows[i][j - first] = Math.max(at(i - 1, j), at(i, j - 1), matched(i, j));
    }
  }
  const pairs: Pair[] = [];
  for (let i = n, j = m; i > 0 || j > 0;) {
    // Of equal commands, it is the later ones that count as added or removed.
    if (i > 0 && at(i, j) === at(i - 1, j)) pairs.push({ before: --i, after: null });
    else if (j > 0 && at(i, j) === at(i, j - 1)) pairs.push({ before: null, after: --j });
    else pairs.push({ before: --i, after: --j });
  }
  return pairs.reverse();
}

/** In an order that fits both frames. A command that has moved is there twice: where it was, and where it is. */
export function align(before: readonly Command[], after: readonly Command[]): { order: Pair[]; pairs: Pair[] } {
  const likeness = likenessOf(before, after);
  const order = alignInOrder(likeness, before.length, after.length);
  const removed = new Set(order.filter((pair) => pair.after === null));
  const mayMove = removed.size * order.filter((pair) => pair.before === null).length <= MOST_CELLS;
  const moved = new Set<Pair>();
  const pairs = order.map((pair): Pair => {
    if (pair.before !== null || !mayMove) return pair;
    const scored = [...removed].map((other) => ({ other, score: likeness(other.before!, pair.after!) }));
    const [best] = scored.filter(({ score }) => score >= LEAST_FOR_MOVE).sort((a, b) => b.score - a.score);
    if (best === undefined) return pair;
    removed.delete(best.other);
    moved.add(best.other);
    return { before: best.other.before, after: pair.after, hasMoved: true };
  });
  return { order, pairs: pairs.filter((pair) => !moved.has(pair)) };
}
