// Delta debugging, and the ways to take calls out of a recording.
import { isDraw } from '../../scene/recording/methods.ts';
import type { Call, Value } from '../../scene/recording/recording.ts';

/** Tries to do without halves of the items, then quarters, and so on down to each one. Returns those that must stay. */
export async function reduce<Item>(items: Item[], suffices: (kept: Item[]) => Promise<boolean>): Promise<Item[]> {
  let kept = items;
  for (let chunk = items.length; chunk > 0;) {
    chunk = Math.ceil(Math.min(chunk, kept.length) / 2);
    // From the end, since later calls depend on earlier ones and never the other way round.
    for (let end = kept.length; end > 0; end -= chunk) {
      const candidate = [...kept.slice(0, Math.max(end - chunk, 0)), ...kept.slice(end)];
      if (await suffices(candidate)) kept = candidate;
    }
    if (chunk === 1) break;
  }
  return kept;
}

/** The target whose bound buffer or texture a call works on. */
function targetOf({ call, args }: Call): Value | undefined {
  if (/^vertexAttribI?Pointer$/.test(call)) return 'ARRAY_BUFFER';
  return /^(buffer(Sub)?Data|tex[A-Z]|generateMipmap)/.test(call) ? args[0] : undefined;
}

/**
 * Also leaves out each call that needs an object whose creation or binding is left out. Such a call would otherwise
 * work on another object, and make the scene fail for a new reason.
 */
export function without(calls: Call[], dropped: Set<Call>): Call[] {
  const handles = new Set<unknown>();
  const unbound = new Set<Value | undefined>();
  const isMissing = (value: unknown): boolean => typeof value === 'string' && value[0] === '@' && !handles.has(value);
  return calls.filter((call) => {
    const stays = !(
      dropped.has(call) ||
      isMissing(call.on) ||
      call.args.some(isMissing) ||
      unbound.has(targetOf(call))
    );
    if (/^bind(Buffer|Texture)$/.test(call.call)) unbound[stays ? 'delete' : 'add'](call.args[0]);
    if (stays) handles.add(call.returns);
    return stays;
  });
}

/** Each draw with the calls that lead up to it. */
function stretches(calls: Call[]): Call[][] {
  const found: Call[][] = [[]];
  for (const call of calls) {
    found.at(-1)!.push(call);
    if (isDraw(call.call)) found.push([]);
  }
  return found.filter((stretch) => stretch.length > 0);
}

const each =
  (isChosen: (call: Call) => boolean) =>
  (calls: Call[]): Call[][] =>
    calls.filter(isChosen).map((call) => [call]);

/** Ways to divide a recording into parts that can go as a whole, the coarsest first. */
export const DIVISIONS = {
  stretches,
  draws: each(({ call }) => isDraw(call)),
  objects: each(({ returns }) => typeof returns === 'string'),
  calls: each(() => true),
};
