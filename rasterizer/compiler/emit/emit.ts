// Builds a graph's control flow into a routine, for four invocations at once.
import type { Invocations } from '../environment.ts';
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Node, takesDerivatives } from '../ir/node.ts';
import { hasDivergentDerivative } from '../passes/divergence.ts';
import { type Int, Int4, isInWave, loop, Variable, when } from '../wasm/index.ts';
import { Budget } from './budget.ts';
import { costOf, planCalls } from './cost.ts';
import { Escapes, unconditionalValues } from './escapes.ts';
import { Lanes } from './lanes.ts';
import { emitStepped, SteppedValues } from './stepped.ts';

/** A guard over less work than this costs more than it saves. */
const MIN_GUARDED_COST = 24;
/** Fewer elements than this are as quickly all written. */
const MIN_SKIPPED_WRITES = 4;
/** Of handing one value out of a guard. */
const ESCAPE_COST = 4;

class Emitter {
  readonly lanes: Lanes;
  private readonly escapes: Escapes;
  /** Those that there would be without probes. */
  private readonly ownEscapes: Escapes;
  private readonly budget: Budget;
  /** Null outside a wave, where no quad has one before it. */
  private readonly stepped: SteppedValues | null;
  /** Whether helper lanes must take every branch and iteration of their own. */
  private needsHelpers = false;
  private discards = false;
  /** Whether what a lane holds outside its own branches can show in a result. */
  private readonly showsIdleLanes: boolean;
  /** Masks of which some lane is in all, or the code that is being built would not run. */
  private entered: ReadonlySet<Node> = new Set();

  constructor(graph: Graph, invocations: Invocations) {
    this.escapes = new Escapes(graph);
    this.ownEscapes = graph.keepsDeadCode ? new Escapes(graph, false) : this.escapes;
    this.lanes = new Lanes(invocations, planCalls(graph.body).calls);
    this.budget = new Budget(graph, this.lanes);
    forEachNode(graph.body, (node) => {
      this.lanes.memory.prepare(node);
      this.needsHelpers ||= takesDerivatives(node);
      this.discards ||= node.kind === 'discard';
    });
    this.showsIdleLanes = hasDivergentDerivative(graph.body);
    this.stepped = isInWave() ? new SteppedValues(graph.body, this.escapes.all) : null;
    this.emit(graph.body);
  }

  /** Whether a mask holds any lane that matters. If the lanes are known to agree on that, one is asked. */
  private wanted(mask: Node): Int {
    const { lanes, entered } = this;
    const unknown = this.escapes.factorsOf(mask).filter((factor) => !entered.has(factor));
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

  private guard(node: Node, body: readonly Node[]): void {
    const { lanes, entered } = this;
    const [mask] = node.args;
    if (costOf(body) < MIN_GUARDED_COST + ESCAPE_COST * this.ownEscapes.from(node).length) return this.emit(body);
    const free = this.showsIdleLanes ? new Set<Node>() : unconditionalValues(body);
    for (const value of free) if (!lanes.has(value)) lanes.emit(value);
    const escaping = this.escapes.from(node).filter((value) => !free.has(value));
    const variables = escaping.map(() => new Variable(Int4.of(0), 'unset'));
    const run = (): void => {
      if (mask.varies) this.entered = new Set(this.escapes.factorsOf(mask).filter(({ varies }) => varies));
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
    const escaping = this.escapes.from(region);
    // What goes on to the next pass has a variable already.
    const lastValues = escaping.map(
      (value) => variables[carried.findIndex(({ args }) => args[1] === value)] ?? new Variable(Int4.of(0), 'unset'),
    );
    // Each pass but the first is made for some lane of `goesOn`. The first has all lanes of a mask that starts full.
    const factors = new Set(this.escapes.factorsOf(goesOn));
    const startsFull = ({ args: [first, next] }: Node): boolean =>
      first.known === -1 && this.escapes.factorsOf(next).every((factor) => factors.has(factor));
    this.entered = new Set([
      ...[...entered].filter((factor) => factors.has(factor)),
      ...carried.filter((node) => node.varies && startsFull(node)),
    ]);
    loop((repeat) => {
      carried.forEach((node, i) => lanes.values.set(node, variables[i].value));
      this.emit(body);
      escaping.forEach((value, i) => {
        if (!variables.includes(lastValues[i])) lastValues[i].value = lanes.valueOf(value);
      });
      this.carry(new Set(body), carried, variables);
      lanes.invocations.environment.countWork?.(costOf(body));
      const wanted = this.wanted(goesOn);
      // With every fragment discarded, the body was skipped and its values mean nothing.
      repeat(this.budget.allows(region, this.discards ? wanted.ne(0).and(lanes.alive.any()) : wanted));
    });
    this.entered = entered;
    escaping.forEach((value, i) => lanes.values.set(value, lastValues[i].value));
  }

  /** Hands values to the next pass. Of an array that a shared index writes to, only the element that it names changes. */
  private carry(body: ReadonlySet<Node>, carried: readonly Node[], variables: readonly Variable<Int4>[]): void {
    const { lanes } = this;
    const write = (i: number): void => void (variables[i].value = lanes.valueOf(carried[i].args[1]));
    const conditions = carried.map((node) => {
      const { kind, args } = node.args[1];
      const mayStay = kind === 'select' && args[2] === node && body.has(node.args[1]);
      return mayStay ? this.escapes.factorsOf(args[0]).find(({ varies }) => !varies) : undefined;
    });
    const distinct = new Set(conditions.filter((condition) => condition !== undefined));
    if (distinct.size < MIN_SKIPPED_WRITES) return carried.forEach((_, i) => write(i));
    const writeThoseOf = (condition?: Node): void => conditions.forEach((own, i) => own === condition && write(i));
    for (const condition of distinct) when(lanes.valueOf(condition).lane(0), () => writeThoseOf(condition));
    writeThoseOf(undefined);
  }
}

export function emitGraph(graph: Graph, invocations: Invocations): { outputs: Int4[]; discarded: Int4 } {
  const { lanes } = new Emitter(graph, invocations);
  return { outputs: graph.outputs.map((output) => lanes.valueOf(output)), discarded: lanes.discarded.value };
}
