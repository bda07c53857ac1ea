// Builds a graph's control flow into a routine, for four invocations at once.
import type { Invocations } from '../environment.ts';
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Node, takesDerivatives } from '../ir/node.ts';
import { SHADER_LIMITS } from '../limits.ts';
import { hasDivergentDerivative } from '../passes/divergence.ts';
import { Int, Int4, isInWave, loop, Variable, when } from '../wasm/index.ts';
import { costOf, isCostly, iterationsOfPass, planCalls } from './cost.ts';
import { longLoops } from './iteration-bound.ts';
import { Lanes } from './lanes.ts';
import { emitStepped, SteppedValues } from './stepped.ts';

/** A guard over less work than this costs more than it saves. */
const MIN_GUARDED_COST = 24;
/** Fewer elements than this are as quickly all written. */
const MIN_SKIPPED_WRITES = 4;
/** Of handing one value out of a guard. */
const ESCAPE_COST = 4;

/** For each guard and loop, the nodes inside it that are used after it. */
function findEscapes(graph: Graph): Map<Node, Set<Node>> {
  const escapes = new Map<Node, Set<Node>>();
  const regionOf = new Map<Node, Node | undefined>();
  const use = (node: Node): void => {
    // Only the regions that have ended have a set yet.
    for (let region = regionOf.get(node); region !== undefined; region = regionOf.get(region))
      escapes.get(region)?.add(node);
  };
  function visit(body: readonly Node[], region?: Node): void {
    for (const node of body) {
      regionOf.set(node, region);
      if (node.kind !== 'loop') node.args.forEach(use);
      if (node.body === null) continue;
      visit(node.body, node);
      if (node.kind === 'loop')
        for (const last of [node, ...node.body.filter(({ kind }) => kind === 'carried')]) last.args.forEach(use);
      escapes.set(node, new Set());
    }
  }
  visit(graph.body);
  graph.outputs.forEach(use);
  return escapes;
}

/** The masks that a mask is the `and` of. */
function factorsOf(mask: Node): Node[] {
  // A set's iterator also meets what is added on the way.
  const found = new Set([mask]);
  for (const node of found) if (node.kind === 'and') for (const arg of node.args) found.add(arg);
  return [...found].filter(({ kind }) => kind !== 'and');
}

class Emitter {
  readonly lanes: Lanes;
  private readonly escapes: Map<Node, Set<Node>>;
  /** Null outside a wave, where no quad has one before it. */
  private readonly stepped: SteppedValues | null;
  private readonly isLong: (loop: Node) => boolean;
  /** Null if the loops are shown to end well within their budget. */
  private readonly iterations: Variable<Int> | null;
  /** Whether helper lanes must take every branch and iteration of their own. */
  private needsHelpers = false;
  private discards = false;
  /** Whether what a lane holds outside its own branches can show in a result. */
  private readonly showsIdleLanes: boolean;
  /** Masks of which some lane is in all, or the code that is being built would not run. */
  private entered: ReadonlySet<Node> = new Set();

  constructor(graph: Graph, invocations: Invocations) {
    this.escapes = findEscapes(graph);
    this.lanes = new Lanes(invocations, planCalls(graph.body).calls);
    this.isLong = longLoops(graph, SHADER_LIMITS.helperIterations);
    let hasLongLoops = false;
    forEachNode(graph.body, (node) => {
      hasLongLoops ||= node.kind === 'loop' && this.isLong(node);
      this.lanes.memory.prepare(node);
      this.needsHelpers ||= takesDerivatives(node);
      this.discards ||= node.kind === 'discard';
    });
    this.iterations = hasLongLoops ? new Variable(Int.of(0)) : null;
    this.showsIdleLanes = hasDivergentDerivative(graph.body);
    this.stepped = isInWave()
      ? new SteppedValues(graph.body, new Set([...this.escapes.values()].flatMap((nodes) => [...nodes])))
      : null;
    this.emit(graph.body);
  }

  /** Whether a mask holds any lane that matters. If the lanes are known to agree on that, one is asked. */
  private wanted(mask: Node): Int {
    const { lanes, entered } = this;
    const unknown = factorsOf(mask).filter((factor) => !entered.has(factor));
    if (unknown.every(({ varies }) => !varies))
      return unknown.reduce((all, factor) => all.and(lanes.valueOf(factor)), Int4.of(-1)).lane(0);
    return (this.needsHelpers ? lanes.valueOf(mask) : lanes.valueOf(mask).and(lanes.alive)).signBits();
  }

  private emit(body: readonly Node[]): void {
    const { lanes, stepped } = this;
    body.forEach((node, at) => {
      if (node.kind === 'guard' || node.kind === 'loop') return this[node.kind](node, node.body as Node[]);
      if (lanes.has(node)) return;
      const group = stepped?.groupAt(body, at, (value) => lanes.has(value)) ?? null;
      if (group === null) lanes.emit(node);
      else emitStepped(group, lanes);
    });
  }

  /** The values of a guard that are the same in all lanes, and can as well be computed whether it runs or not. */
  private unconditional(body: readonly Node[]): Set<Node> {
    const [inside, looping, free] = [new Set<Node>(), new Set<Node>(), new Set<Node>()];
    forEachNode(body, (node) => {
      inside.add(node);
      if (node.kind === 'loop') forEachNode(node.body as Node[], (inner) => looping.add(inner));
      if (node.varies || node.body !== null || node.kind === 'table' || looping.has(node) || isCostly(node)) return;
      if (node.args.every((arg) => free.has(arg) || !inside.has(arg))) free.add(node);
    });
    return free;
  }

  private guard(node: Node, body: readonly Node[]): void {
    const { lanes, entered } = this;
    const [mask] = node.args;
    const escapes = [...(this.escapes.get(node) as Set<Node>)];
    if (costOf(body) < MIN_GUARDED_COST + ESCAPE_COST * escapes.length) return this.emit(body);
    const free = this.showsIdleLanes ? new Set() : this.unconditional(body);
    const escaping = escapes.filter((value) => !free.has(value));
    const variables = escaping.map(() => new Variable(Int4.of(0), 'unset'));
    const run = (): void => {
      if (mask.varies) this.entered = new Set(factorsOf(mask).filter(({ varies }) => varies));
      this.emit(body);
      this.entered = entered;
      escaping.forEach((value, i) => (variables[i].value = lanes.valueOf(value)));
    };
    when(this.wanted(mask), run, () => variables.forEach((variable) => (variable.value = Int4.of(0))));
    escaping.forEach((value, i) => lanes.values.set(value, variables[i].value));
  }

  private loop(region: Node, body: readonly Node[]): void {
    const { lanes, entered } = this;
    const [goesOn] = region.args;
    const carried = body.filter(({ kind }) => kind === 'carried');
    const variables = carried.map(({ args }) => new Variable(lanes.valueOf(args[0])));
    const escaping = [...(this.escapes.get(region) as Set<Node>)];
    const lastValues = escaping.map(
      (value) => variables[carried.findIndex(({ args }) => args[1] === value)] ?? new Variable(Int4.of(0), 'unset'),
    );
    // Each pass but the first is made for some lane of `goesOn`. The first has all lanes of a mask that starts full.
    const factors = new Set(factorsOf(goesOn));
    const startsFull = ({ args: [first, next] }: Node): boolean =>
      first.known === -1 && factorsOf(next).every((factor) => factors.has(factor));
    this.entered = new Set([
      ...[...entered].filter((factor) => factors.has(factor)),
      ...carried.filter((node) => node.varies && startsFull(node)),
    ]);
    loop((repeat) => {
      carried.forEach((node, i) => lanes.values.set(node, variables[i].value));
      this.emit(body);
      escaping.forEach(
        (value, i) => !variables.includes(lastValues[i]) && (lastValues[i].value = lanes.valueOf(value)),
      );
      this.carry(carried, variables);
      lanes.invocations.environment.countWork?.(costOf(body));
      const wanted = this.wanted(goesOn);
      // With every fragment discarded, the body was skipped and its values mean nothing.
      repeat(this.withinBudget(this.discards ? wanted.ne(0).and(lanes.alive.any()) : wanted, region, body));
    });
    this.entered = entered;
    escaping.forEach((value, i) => lanes.values.set(value, lastValues[i].value));
  }

  /** Hands values to the next pass. Of an array that a shared index writes to, only the element that it names changes. */
  private carry(carried: readonly Node[], variables: readonly Variable<Int4>[]): void {
    const { lanes } = this;
    const write = (i: number): void => void (variables[i].value = lanes.valueOf(carried[i].args[1]));
    const conditions = carried.map((node) => {
      const { kind, args } = node.args[1];
      return kind === 'select' && args[2] === node ? factorsOf(args[0]).find(({ varies }) => !varies) : undefined;
    });
    const distinct = new Set(conditions.filter((condition) => condition !== undefined));
    if (distinct.size < MIN_SKIPPED_WRITES) return carried.forEach((_, i) => write(i));
    const writeThoseOf = (condition?: Node): void => conditions.forEach((own, i) => own === condition && write(i));
    for (const condition of distinct) when(lanes.valueOf(condition).lane(0), () => writeThoseOf(condition));
    writeThoseOf(undefined);
  }

  /** Counts a pass of a loop, and gives whether to make another. */
  private withinBudget(wanted: Int, region: Node, body: readonly Node[]): Int {
    const { lanes, iterations } = this;
    const [goesOn] = region.args;
    if (iterations === null) return wanted;
    iterations.value = iterations.value.add(iterationsOfPass(body));
    // The fewer things a loop's end depends on, the more of the loop a wave can share.
    if (!goesOn.varies && !this.isLong(region)) return wanted;
    const hasRealLanes = goesOn.varies ? lanes.valueOf(goesOn).and(lanes.alive).any() : 1;
    const again = new Variable(wanted);
    when(iterations.value.ge(SHADER_LIMITS.helperIterations), () => {
      again.value = wanted.ne(0).and(hasRealLanes);
      when(again.value.and(iterations.value.ge(SHADER_LIMITS.loopIterations)), () => {
        again.value = Int.of(0);
        lanes.invocations.environment.reportEndlessLoop();
      });
    });
    return again.value;
  }
}

export function emitGraph(graph: Graph, invocations: Invocations): { outputs: Int4[]; discarded: Int4 } {
  const { lanes } = new Emitter(graph, invocations);
  return { outputs: graph.outputs.map((output) => lanes.valueOf(output)), discarded: lanes.discarded.value };
}
