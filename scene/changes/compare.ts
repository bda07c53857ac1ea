// Lists the facts in which the commands of two frames differ.
import {
  type Command,
  type CommandKind,
  type Fact,
  FACT_KINDS,
  type FactKind,
  UNKNOWN,
} from '../../rasterizer/journal.ts';
import { align, type Pair } from './align.ts';

export interface Change {
  /** Its number in the second frame, or in the first if it was removed. Null if what changed is no draw. */
  draw: number | null;
  kind: FactKind;
  /** For the kind `draw`, one of `added`, `removed`, `order`, `mode`, `first`, `count` and `instances`. */
  name: string;
  before: Fact;
  after: Fact;
  command: CommandKind;
  /** For a command that is no draw: the number of the next draw. */
  nextDraw?: number;
  /** The part that `before` and `after` are of, such as `line 12` or `vertex 3`, if not the whole. */
  place?: string;
}

export interface Comparison {
  order: Pair[];
  pairs: Pair[];
  /** By the numbers of the first frame's images, those of the second's. */
  images: Map<number, number>;
  changes: { change: Change; pair: Pair }[];
}

const SHORT_ENOUGH = 9;

/** The shortest decimal that stands for the same 32-bit float, such as 0.4 for 0.4000000059604645. */
export function shortest(fact: Fact): Fact {
  if (Array.isArray(fact)) return fact.map(shortest) as Fact;
  if (typeof fact !== 'number' || Number.isInteger(fact) || Math.fround(fact) !== fact) return fact;
  let digits = 6;
  while (digits < SHORT_ENOUGH && Math.fround(Number(fact.toPrecision(digits))) !== fact) digits++;
  return Number(fact.toPrecision(digits));
}

function isSame(a: Fact, b: Fact): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((part, at) => part === b[at]);
  if (typeof a !== 'string' || typeof b !== 'string') return a === b;
  // Data whose contents are not known can still differ in its size.
  const sizeOf = (text: string): string => text.slice(0, text.lastIndexOf(','));
  return a.endsWith(UNKNOWN) || b.endsWith(UNKNOWN) ? sizeOf(a) === sizeOf(b) : a === b;
}

function summaryOf({ kind, facts }: Command): string {
  return kind === 'draw' ? `${facts.get('draw mode')} of ${facts.get('draw count')} vertices` : kind;
}

type Difference = Pick<Change, 'kind' | 'name' | 'before' | 'after'>;

/** A fact that only one has follows from another that both have, such as a uniform from a shader. */
function differencesOf(before: Command, after: Command, images: Map<number, number>): Difference[] {
  const found = [...after.facts].flatMap(([key, fact]): Difference[] => {
    const old = before.facts.get(key);
    if (old === undefined || isSame(old, fact)) return [];
    const [kind] = key.split(' ', 1) as [FactKind];
    return [{ kind, name: key.slice(kind.length + 1), before: shortest(old), after: shortest(fact) }];
  });
  for (const [name, image] of Object.entries(after.reads)) {
    const isListed = found.some((other) => other.kind === 'texture' && other.name === name);
    if (isListed || (images.get(before.reads[name]) ?? image) === image) continue;
    found.push({ kind: 'texture', name, before: "one pass's picture", after: "another's" });
  }
  return found.sort((a, b) => FACT_KINDS.indexOf(a.kind) - FACT_KINDS.indexOf(b.kind));
}

/** The changes are in the order of the commands. */
export function compareCommands(before: readonly Command[], after: readonly Command[]): Comparison {
  const { order, pairs } = align(before, after);
  const images = new Map<number, number>();
  const changes = pairs.flatMap((pair) => {
    const [a, b] = [before[pair.before ?? -1], after[pair.after ?? -1]] as (Command | undefined)[];
    const differences: Difference[] = a && b ? differencesOf(a, b, images) : [];
    if (a && b && a.writes.length === b.writes.length) a.writes.forEach((image, at) => images.set(image, b.writes[at]));
    if (!a) differences.push({ kind: 'draw', name: 'added', before: null, after: summaryOf(b!) });
    if (!b) differences.push({ kind: 'draw', name: 'removed', before: summaryOf(a!), after: null });
    if (pair.hasMoved) differences.push({ kind: 'draw', name: 'order', before: a!.draw, after: b!.draw });
    const { kind: command, draw } = b ?? a!;
    const where = command === 'draw' ? {} : { nextDraw: draw };
    return differences.map((difference) => ({
      change: { draw: command === 'draw' ? draw : null, ...difference, command, ...where },
      pair,
    }));
  });
  return { order, pairs, images, changes };
}

/** How many items at the start, and then at the end, two lists have in common. */
export function commonEnds(a: readonly string[], b: readonly string[]): [start: number, end: number] {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return [start, end];
}
