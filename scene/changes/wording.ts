// Puts changes into sentences, such as "uniform roughness of draw 12 was 0.4 and is 0.5".
import type { Fact } from '../../rasterizer/journal.ts';
import { counted } from '../../support/messages.ts';
import type { Change } from './compare.ts';

const MOST_CHARACTERS = 100;
/** Of a longer list of numbers, only the first that differs is given. */
const MOST_NUMBERS = 4;

const MOST_VALUES = 3;

const HASH = /(^|, )#\w+$/;

function factText(fact: Fact): string {
  if (Array.isArray(fact)) return fact.length === 1 ? String(fact[0]) : `(${fact.join(', ')})`;
  return fact === null ? 'off' : String(fact).replace(HASH, '');
}

function codeText(code: Fact): string {
  const [first, ...rest] = String(code).trim().split('\n');
  const line = first.length > MOST_CHARACTERS ? `${first.slice(0, MOST_CHARACTERS)}…` : first;
  return code === '' ? 'nothing' : `"${line}"${rest.length > 0 ? ` and ${counted(rest.length, 'more line')}` : ''}`;
}

function subjectOf({ draw, command, nextDraw }: Change): string {
  return draw === null ? `the ${command} before draw ${nextDraw}` : `draw ${draw}`;
}

function predicateOf({ kind, before, after, place }: Change): string {
  if (kind === 'shader' && place === undefined) return 'has changed';
  if (kind === 'shader') {
    return `differs at ${place}, which ${before === null ? '' : `was ${codeText(before)} and `}is ${codeText(after)}`;
  }
  const [old, now] = [before, after].map(factText);
  if (place !== undefined) return `differs first at ${place}, which was ${old} and is ${now}`;
  if (old === '') return 'has changed';
  if (old === now) return 'has other contents';
  if (!Array.isArray(before) || !Array.isArray(after) || after.length <= MOST_NUMBERS)
    return `was ${old} and is ${now}`;
  const differing = after.flatMap((part, at) => (part === before[at] ? [] : at));
  const [at] = differing;
  return `differs in ${differing.length} of its ${after.length} numbers; number ${at} was ${before[at]} and is ${after[at]}`;
}

export function describeChange(change: Change): string {
  const { kind, name, before, after, command } = change;
  const subject = subjectOf(change);
  if (kind === 'draw' && name === 'order')
    return `${subject} has moved in the order${command === 'draw' ? `, and was draw ${before}` : ''}`;
  if (kind === 'draw' && (before === null || after === null) && ['added', 'removed'].includes(name)) {
    return `${subject}${command === 'draw' ? ` (${before ?? after})` : ''} was ${name}`;
  }
  const nouns = {
    draw: `the ${name}`,
    shader: `the ${name} shader`,
    buffer: name === 'indices' ? 'the index buffer' : `attribute ${name}`,
  };
  return `${nouns[kind as keyof typeof nouns] ?? `${kind} ${name}`} of ${subject} ${predicateOf(change)}`;
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))!).push(item);
  return [...groups.values()];
}

/** A uniform or a piece of state often changes for many draws at once. Each group keeps the order of its members. */
export const groupByName = <Item extends Change>(changes: readonly Item[]): Item[][] =>
  groupBy(changes, ({ command, kind, name }) => `${command} ${kind} ${name}`);

/** One group for each sentence. A name with only a few different values gets one for each. */
export function groupChanges<Item extends Change>(changes: readonly Item[]): Item[][] {
  return groupByName(changes).flatMap((group) => {
    const byValue = groupBy(group, ({ before, after }) => `${before} ${after}`);
    return byValue.length <= MOST_VALUES ? byValue : [group];
  });
}

export function describeGroup([first, ...rest]: readonly Change[]): string {
  if (rest.length === 0) return describeChange(first);
  const others = counted(rest.length, `more ${first.command}`);
  const isAlike =
    first.kind === 'draw' ||
    rest.every(({ before, after }) => `${before} ${after}` === `${first.before} ${first.after}`);
  return `${describeChange(first)}, ${isAlike ? `as with ${others}` : `and it changed in ${others}`}`;
}
