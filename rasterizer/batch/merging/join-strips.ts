// Joins triangle strips into one, so that they take one draw call.
import { narrow, RESTART, splitAtRestarts, widen, type IndexArray } from '../buffers/indices.ts';
import { checkChoice } from '../errors.ts';

/** What goes between the indices so far and a strip that starts with `next`. */
const BRIDGES = {
  restart: (): number[] => [RESTART],
  // A strip's odd triangles are wound the other way, so the next strip must start at an even position.
  degenerate: (joined: number[], next: number): number[] =>
    joined.length % 2 === 0 ? [joined.at(-1)!, next] : [joined.at(-1)!, next, next],
};

/**
 * Every triangle keeps its winding and its provoking vertex. Degenerate triangles, which have no area, cost four a
 * join, or five after an odd number of indices. Strips too short for a triangle are left out.
 */
export function joinStrips(
  strips: readonly ArrayLike<number>[],
  { by = 'restart' }: { by?: keyof typeof BRIDGES } = {},
): IndexArray {
  const bridge = BRIDGES[checkChoice('The option "by" of joinStrips', by, BRIDGES)];
  const joined: number[] = [];
  for (const strip of strips.flatMap((indices, at) => splitAtRestarts(widen(indices, `strip ${at}`)))) {
    if (strip.length < 3) continue;
    if (joined.length > 0) joined.push(...bridge(joined, strip[0]));
    for (const index of strip) joined.push(index);
  }
  return narrow(Uint32Array.from(joined));
}
