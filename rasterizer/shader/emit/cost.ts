// Estimates of work and of code size, in instructions.
import { type Area, forEachNode, type Kind, type Node } from '../graph/node.ts';
import { OPERATIONS } from '../graph/operations.ts';

const COSTS: Partial<Record<Kind, number>> = { texture: 100, loop: 100, uniform: 0, part: 0 };
/** Operations this costly are calls, not copies, in a shader that has more than `MAX_COPIES` of them. */
const SUBROUTINE_COST = 60;
const MAX_COPIES = 200;

const instructionsOf = ({ kind }: Node): number => OPERATIONS[kind]?.cost ?? COSTS[kind] ?? 2;

export function costOf(body: readonly Node[]): number {
  let cost = 0;
  forEachNode(body, (node) => (cost += node.kind === 'clear' ? 4 * (node.detail as Area).words : instructionsOf(node)));
  return cost;
}

/** The nodes to build as calls, and the size of the shader's code if they are. */
export function planCalls(body: readonly Node[]): { calls: ReadonlySet<Node>; size: number } {
  const calls = new Set<Node>();
  forEachNode(body, (node) => (OPERATIONS[node.kind]?.cost ?? 0) >= SUBROUTINE_COST && calls.add(node));
  if (calls.size <= MAX_COPIES) calls.clear();
  let size = 0;
  forEachNode(body, (node) => (size += calls.has(node) ? 2 : instructionsOf(node)));
  return { calls, size };
}
