// Estimates of work and of code size, in instructions.
import { type MemoryVariable, forEachNode, type Kind, type Node, takesDerivatives } from '../ir/node.ts';
import { SHADER_LIMITS } from '../limits.ts';
import { OPERATION_CODE } from './operations.ts';

const COSTS: Partial<Record<Kind, number>> = { texture: 100, loop: 100, interpolate: 40, uniform: 0, part: 0 };
/** Operations this costly are calls, not copies, in a shader that has more than `MAX_COPIES` of them. */
const SUBROUTINE_COST = 60;
const MAX_COPIES = 200;
/** Building a larger shader twice over takes longer than it is likely to save. */
const MAX_PAIRED_COST = 4000;
/** With more arithmetic than this around a lookup, the processor has enough to do. */
const MAX_PAIRED_LOOKUP_COST = 150;

const instructionsOf = ({ kind }: Node): number => OPERATION_CODE[kind]?.cost ?? COSTS[kind] ?? 2;

export const isCostly = ({ kind }: Node): boolean => (OPERATION_CODE[kind]?.cost ?? 0) >= SUBROUTINE_COST;

export function costOf(body: readonly Node[]): number {
  let cost = 0;
  forEachNode(
    body,
    (node) => (cost += node.kind === 'clear' ? 4 * (node.detail as MemoryVariable).words : instructionsOf(node)),
  );
  return cost;
}

/** What one pass of a loop takes from the budget of iterations. */
export function iterationsOfPass(body: readonly Node[]): number {
  return 1 + Math.floor(costOf(body) / SHADER_LIMITS.iterationCost);
}

/** The nodes to build as calls, and the size of the shader's code if they are. */
export function planCalls(body: readonly Node[]): { calls: ReadonlySet<Node>; size: number } {
  const calls = new Set<Node>();
  forEachNode(body, (node) => isCostly(node) && calls.add(node));
  if (calls.size <= MAX_COPIES) calls.clear();
  let size = 0;
  forEachNode(body, (node) => (size += calls.has(node) ? 2 : instructionsOf(node)));
  return { calls, size };
}

/**
 * A loop that feeds on its own result leaves the processor waiting, and so does a lone texture lookup, so a second quad
 * runs beside the first at little cost. Not so with derivatives in divergent code, which would depend on the other quad.
 */
export function quadsAtOnce(body: readonly Node[]): number {
  const has = (kind: Kind): boolean => body.some((node) => node.kind === kind);
  if (has('texture') && !has('guard') && !has('loop')) return costOf(body) <= MAX_PAIRED_LOOKUP_COST ? 2 : 1;
  let loops = false;
  let derivatives = false;
  forEachNode(body, (node) => {
    loops ||= node.kind === 'loop';
    derivatives ||= takesDerivatives(node);
  });
  return loops && !derivatives && costOf(body) <= MAX_PAIRED_COST ? 2 : 1;
}
