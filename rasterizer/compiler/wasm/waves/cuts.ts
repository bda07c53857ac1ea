// Chooses where to cut a run of steps into segments, by an estimate of the cycles that an item spends in each.
//
// A cut costs a store and a load for each value that crosses it. But a processor holds only so many instructions that
// wait for their operands, so a long chain of dependent steps keeps it from starting on the next item.
import { Node } from '../ir.ts';
import { forEachStep, resultsOf, type Step } from './steps.ts';
import type { Variation } from './variation.ts';

/** In seventieths of a cycle, which is about what one instruction costs for each cycle that it waits. */
const SEGMENT_COST = 140;
const STORE_COST = 35;
const LOAD_COST = 14;
/** The shared values that a segment can keep in registers. Any more are loaded for each item. */
const SHARED_REGISTERS = 9;
const MAX_INSTRUCTIONS = 64;

/** In cycles, roughly, on recent processors. Any other instruction takes one. */
const LATENCIES: readonly (readonly [RegExp, number])[] = [
  [/div|sqrt/, 12],
  [/load|extract_lane|bitmask|_true/, 5],
  [/^f..x.\.(?!pm)|mul|trunc|dot/, 3],
];
const latencies = new Map<string, number>();

function latencyOf(step: Step): number {
  if (!(step instanceof Node)) return resultsOf(step).length === 0 ? 0 : 5;
  const name = step.instruction?.name ?? '';
  if (!latencies.has(name)) latencies.set(name, LATENCIES.find(([pattern]) => pattern.test(name))?.[1] ?? 1);
  return latencies.get(name) as number;
}

/** A value, with the state that it has in the segment which is being tried. */
class Value {
  /** The start of the segment that the next two are for. */
  segment = -1;
  ready = 0;
  usesToCome = 0;

  constructor(
    readonly isShared: boolean,
    readonly allUses: number,
  ) {}
}

/** A step, or one of the steps in a branch that is kept whole. */
interface Instruction {
  readonly latency: number;
  readonly operands: readonly Value[];
  readonly results: readonly Value[];
  /** The step that starts here, if a segment can. */
  readonly step: Step | null;
}

function instructionsOf(steps: readonly Step[], variation: Variation): Instruction[] {
  const values = new Map<Node, Value>();
  const valuesOf = (nodes: readonly Node[]): Value[] => {
    const found: Value[] = [];
    for (const node of nodes) {
      if (node.uses === 0 || (node.type === 'i32' && !variation.varies(node))) continue;
      if (!values.has(node)) values.set(node, new Value(!variation.varies(node), node.uses));
      found.push(values.get(node) as Value);
    }
    return found;
  };
  const instructions: Instruction[] = [];
  for (const outer of steps) {
    forEachStep(outer, (step) => {
      const [operands, results] = [valuesOf(step.operands), valuesOf(resultsOf(step))];
      instructions.push({ latency: latencyOf(step), operands, results, step: step === outer ? step : null });
    });
  }
  return instructions;
}

/**
 * Tries the segments that begin at `start`. For each place, `least` has the least that the instructions before it can
 * cost, and `starts` where the last segment of those then begins.
 */
function trySegments(instructions: readonly Instruction[], start: number, least: Int32Array, starts: Int32Array): void {
  let cost = least[start] + SEGMENT_COST;
  let shared = 0;
  for (let end = start + 1; end <= instructions.length; end++) {
    const { latency, operands, results } = instructions[end - 1];
    let ready = 0;
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.segment !== start) {
        if (!operand.isShared || ++shared > SHARED_REGISTERS) cost += LOAD_COST;
        operand.segment = start;
        operand.ready = operand.usesToCome = 0;
      }
      if (--operand.usesToCome === 0) cost -= STORE_COST;
      if (operand.ready > ready) ready = operand.ready;
    }
    for (let i = 0; i < results.length; i++) {
      const result = results[i];
      result.segment = start;
      result.ready = ready + latency;
      result.usesToCome = result.allUses;
      cost += STORE_COST;
    }
    cost += ready;
    if (end < instructions.length && instructions[end].step === null) continue;
    if (least[end] === 0 || cost < least[end]) {
      least[end] = cost;
      starts[end] = start;
    }
    if (end - start >= MAX_INSTRUCTIONS) return;
  }
}

/** Gives the steps that all segments but the first start with. All of the steps vary. */
export function chooseCuts(steps: readonly Step[], variation: Variation): Set<Step | null> {
  const instructions = instructionsOf(steps, variation);
  const least = new Int32Array(instructions.length + 1);
  const starts = new Int32Array(instructions.length + 1);
  instructions.forEach(({ step }, start) => step !== null && trySegments(instructions, start, least, starts));
  const cuts = new Set<Step | null>();
  for (let end = starts[instructions.length]; end > 0; end = starts[end]) cuts.add(instructions[end].step);
  return cuts;
}
