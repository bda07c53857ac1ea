// Estimates of work and of code size, in instructions.
import { type MemoryVariable, forEachNode, type Kind, type Node } from '../ir/node.ts';
import { SHADER_LIMITS } from '../limits.ts';
import { OPERATION_CODE } from './operations.ts';

const COSTS: Partial<Record<Kind, number>> = { texture: 100, loop: 100, interpolate: 40, uniform: 0, part: 0 };
/** Operations this costly are calls, not copies, in a shader that has more than `MAX_COPIES` of them. */
const SUBROUTINE_COST = 60;
const MAX_COPIES = 200;
/** A larger shader would take too long to build for waves, and one with larger variables too much memory. */
const MAX_WAVE_COST = 50_000;
const MAX_WAVE_WORDS = 512;

/** What probes add is free, so that they change no choice that is made by cost. */
export const instructionsOf = ({ kind, isAside }: Node): number =>
  isAside ? 0 : (OPERATION_CODE[kind]?.cost ?? COSTS[kind] ?? 2);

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

/** Each item of a wave needs its own copy of the shader's large variables. */
export function fitsWaves(body: readonly Node[]): boolean {
  const variables = new Set<MemoryVariable>();
  forEachNode(
    body,
    ({ kind, detail }) => ['load', 'store', 'clear'].includes(kind) && variables.add(detail as MemoryVariable),
  );
  const words = [...variables].reduce((sum, variable) => sum + variable.words, 0);
  return costOf(body) <= MAX_WAVE_COST && words <= MAX_WAVE_WORDS;
}
