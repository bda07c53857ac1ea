// Shows, without running a shader, that its loops end: each must have a counter that moves towards a known limit.
//
//   for (int i = 0; i < count; i++)   makes at most `count` passes, and one more that only tests
import type { Graph } from '../ir/graph.ts';
import { DEFAULT_BLOCK, type Kind, type Node } from '../ir/node.ts';
import { bitsToFloat } from '../wasm/index.ts';
import { iterationsOfPass } from './cost.ts';

type Range = readonly [low: number, high: number];
type NumberType = 'int' | 'float';
/** Gives the bits of a word of the default uniform block, if they are known. */
type UniformWord = (word: number) => number | undefined;

const ANY: Range = [-Infinity, Infinity];
const ANY_INT: Range = [-0x80000000, 0x7fffffff];
/** Operands are followed only so far, which keeps a long chain of them from overflowing the stack. */
const MAX_DEPTH = 200;
/** Below this, no sum of a counter and its step overflows. */
const MAX_INT = 1 << 30;
/** A float that is at most this many steps large grows by more than half a step when one is added. */
const MAX_FLOAT_STEPS = 1 << 22;

/** How each comparison reads its operands, and whether it holds when the first is the smaller. */
const COMPARISONS: Partial<Record<Kind, { type: NumberType; isLess: boolean; unsigned?: true }>> = {
  lt: { type: 'float', isLess: true },
  ge: { type: 'float', isLess: false },
  ilt: { type: 'int', isLess: true },
  ige: { type: 'int', isLess: false },
  ult: { type: 'int', isLess: true, unsigned: true },
  uge: { type: 'int', isLess: false, unsigned: true },
};

const negated = ([low, high]: Range): Range => [-high, -low];
const sum = (a: Range, b: Range): Range => [a[0] + b[0], a[1] + b[1]];
const span = (...values: number[]): Range => [Math.min(...values), Math.max(...values)];

/** By the name of the operation on floats. That on integers has an `i` in front. */
const ARITHMETIC: Record<string, ((a: Range, b: Range) => Range) | undefined> = {
  add: sum,
  sub: (a, b) => sum(a, negated(b)),
  mul: (a, b) => span(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]),
  neg: negated,
  min: (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
  max: (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
};

class LoopAnalysis {
  /** For each carried value of the loops that have been bounded, the passes of its loop. */
  private readonly passesOfCarried = new Map<Node, number>();
  /** The loops that are not shown to end. What they hold is counted once. */
  readonly unbounded = new Set<Node>();
  private depth = 0;
  private readonly ranges = { int: new Map<Node, Range>(), float: new Map<Node, Range>() };

  constructor(private readonly uniformWord: UniformWord) {}

  iterationsOf(body: readonly Node[]): number {
    let total = 0;
    for (const node of body) {
      if (node.body === null) continue;
      total += node.kind === 'loop' ? this.iterationsOfLoop(node, node.body) : this.iterationsOf(node.body);
    }
    return total;
  }

  private iterationsOfLoop(loop: Node, body: readonly Node[]): number {
    const carried = new Set(body.filter(({ kind }) => kind === 'carried'));
    const passes = this.passesWhile(loop.args[0], carried, new Map()) + 1;
    if (passes === Infinity) {
      this.unbounded.add(loop);
      return this.iterationsOf(body);
    }
    for (const node of carried) this.passesOfCarried.set(node, passes);
    return passes * (iterationsOfPass(body) + this.iterationsOf(body));
  }

  /** In how many passes of a loop, from its first on, a lane can be in this mask. */
  private passesWhile(mask: Node, carried: ReadonlySet<Node>, known: Map<Node, number>): number {
    const of = (node: Node): number => this.deeper(Infinity, () => this.passesWhile(node, carried, known));
    const { kind, args } = mask;
    let passes = known.get(mask);
    if (passes !== undefined) return passes;
    if (mask.known === 0) passes = 0;
    else if (kind === 'and') passes = Math.min(of(args[0]), of(args[1]));
    else if (kind === 'or' || kind === 'select') passes = Math.max(...args.slice(-2).map(of));
    else passes = this.passesOfComparison(kind === 'not' ? args[0] : mask, kind === 'not', carried);
    known.set(mask, passes);
    return passes;
  }

  private passesOfComparison({ kind, args }: Node, isNegated: boolean, carried: ReadonlySet<Node>): number {
    const comparison = COMPARISONS[kind];
    if (comparison === undefined) return Infinity;
    const [smaller, larger] = comparison.isLess === isNegated ? args.toReversed() : args;
    const passes = (value: Node, limit: Node, rises: boolean): number => {
      const converted = value.kind === 'intToFloat' && comparison.type === 'float';
      const [operand, type] = converted ? [value.args[0], 'int' as const] : [value, comparison.type];
      // The test may come after the step.
      const counter = [operand, ...operand.args].find(
        (node) => carried.has(node) && (node === operand || node.args[1] === operand),
      );
      if (counter === undefined) return Infinity;
      const ranges = [
        this.rangeOf(counter.args[0], type),
        this.stepOf(counter, type),
        this.rangeOf(limit, comparison.type),
      ];
      if (comparison.unsigned && !(rises && ranges.every(([low]) => low >= 0))) return Infinity;
      const [start, step, [, end]] = rises ? ranges : ranges.map(negated);
      const largest = Math.max(...[...start, step[1], end].map(Math.abs));
      if (!(step[0] > 0 && largest < Math.min(MAX_INT, MAX_FLOAT_STEPS * step[0]))) return Infinity;
      return Math.floor((Math.max(end - start[0], 0) / step[0]) * (type === 'int' ? 1 : 2)) + 1;
    };
    return Math.min(passes(smaller, larger, true), passes(larger, smaller, false));
  }

  /** What each pass adds to a carried value. */
  private stepOf(counter: Node, type: NumberType): Range {
    const { kind, args } = counter.args[1];
    const prefix = type === 'int' ? 'i' : '';
    if (kind === `${prefix}sub` && args[0] === counter) return negated(this.rangeOf(args[1], type));
    if (kind !== `${prefix}add` || !args.includes(counter)) return ANY;
    return this.rangeOf(args[1 - args.indexOf(counter)], type);
  }

  private rangeOf(node: Node, type: NumberType): Range {
    const ranges = this.ranges[type];
    let range = ranges.get(node);
    if (range === undefined) {
      // A counter's step may depend on the counter.
      ranges.set(node, ANY);
      range = this.deeper(ANY, () => this.findRange(node, type));
      ranges.set(node, range);
    }
    // An integer that may have overflowed can be anything, and a float that may be a NaN is no limit.
    if (type === 'int') return range[0] >= ANY_INT[0] && range[1] <= ANY_INT[1] ? range : ANY_INT;
    return range[0] <= range[1] ? span(...range.map(Math.fround)) : ANY;
  }

  private findRange(node: Node, type: NumberType): Range {
    const { kind, args, detail } = node;
    const word = kind === 'uniform' && detail === DEFAULT_BLOCK ? args[0].known : undefined;
    const bits = word === undefined ? node.known : this.uniformWord(word);
    if (bits !== undefined) return span(type === 'int' ? bits | 0 : bitsToFloat(bits | 0));
    if (kind === 'intToFloat' && type === 'float') return this.rangeOf(args[0], 'int');
    if (kind === 'floatToInt' && type === 'int') return span(...this.rangeOf(args[0], 'float').map(Math.trunc));
    if (kind === 'select') return span(...this.rangeOf(args[1], type), ...this.rangeOf(args[2], type));
    const passes = this.passesOfCarried.get(node);
    if (passes !== undefined) {
      // Rounding can make a float's steps longer.
      const moves = this.stepOf(node, type).map((step) => step * passes * (type === 'int' ? 1 : 2));
      return sum(this.rangeOf(args[0], type), span(0, ...moves));
    }
    const operation = ARITHMETIC[type === 'float' ? kind : kind.startsWith('i') ? kind.slice(1) : ''];
    return operation?.(...(args.map((arg) => this.rangeOf(arg, type)) as [Range, Range])) ?? ANY;
  }

  private deeper<T>(unknown: T, find: () => T): T {
    const result = ++this.depth > MAX_DEPTH ? unknown : find();
    this.depth--;
    return result;
  }
}

/** The most that one invocation can take from its budget of loop iterations, or Infinity if that cannot be shown. */
export function iterationBound(graph: Graph, uniformWord: UniformWord): number {
  const analysis = new LoopAnalysis(uniformWord);
  const iterations = analysis.iterationsOf(graph.body);
  return analysis.unbounded.size > 0 ? Infinity : iterations;
}

/** Whether a loop might go on for more than so many iterations, whatever the uniforms are. */
export function longLoops(graph: Graph, iterations: number): (loop: Node) => boolean {
  const analysis = new LoopAnalysis(() => undefined);
  const othersAreShort = analysis.iterationsOf(graph.body) < iterations;
  return (loop) => !othersAreShort || analysis.unbounded.has(loop);
}
