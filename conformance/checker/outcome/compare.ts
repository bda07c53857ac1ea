// The comparisons of the stencil test, the depth test and shadow lookups.
import type { Format } from '../script/formats.ts';
import type { Depth } from './content.ts';

/** Whether each comparison passes a value that is less, equal and greater. */
export const COMPARISONS: Record<string, number[]> = {
  NEVER: [],
  LESS: [-1],
  EQUAL: [0],
  LEQUAL: [-1, 0],
  GREATER: [1],
  NOTEQUAL: [-1, 1],
  GEQUAL: [0, 1],
  ALWAYS: [-1, 0, 1],
};

/** How far a stored depth may be from its value: the product is rounded to a float32, and then to either neighbour. */
export const depthRounding = ({ bits }: Format): number => 1.5 / (2 ** bits[0] - 1);

/**
 * For two depths with equal bounds: whether they are one number (appendix A). They are if the same positions come in the same
 * order, or if all of them have one z and one w. Another shader need not give the same positions, unless it rounds nothing.
 */
function areInvariant(one: Depth, other: Depth): boolean {
  if (one.primitive === undefined || other.primitive === undefined || one.primitive.weights === undefined) return false;
  const [own, others] = [one.primitive.vertices, other.primitive.vertices];
  const all = [...own, ...others];
  const isRepeatable =
    one.step!.program.vertex === other.step!.program.vertex ||
    all.every(({ error }) => error.every((part) => part === 0));
  const isLevel = all.every(({ clip }) => clip[2] === own[0].clip[2] && clip[3] === own[0].clip[3]);
  return isRepeatable && (isLevel || own.every(({ place }, at) => place === others[at]?.place));
}

/** How a fragment's depth may compare with a stored one. The same number always converts in the same way. */
export function ordersOf(depth: Depth, stored: Depth, format: Format): number[] {
  const [{ 0: low, 1: high }, { 0: least, 1: most }] = [depth.range, stored.range];
  if (low === least && high === most && (low === high || areInvariant(depth, stored))) return [0];
  // A depth that is kept as a float may be compared with one that was rounded.
  if (Math.max(low - most, least - high) > depthRounding(format)) return [Math.sign(low - least)];
  return least === 1 || low === 1
    ? [Math.sign(low - least), 0]
    : most === 0 || high === 0
      ? [Math.sign(high - most), 0]
      : [-1, 0, 1];
}
