// Builds a graph's control flow into a routine, for one or more sets of four invocations that run in step.
import type { Invocations } from '../environment.ts';
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Node, takesDerivatives } from '../ir/node.ts';
import { SHADER_LIMITS } from '../limits.ts';
import { Int, Int4, loop, Variable, when } from '../wasm/index.ts';
import { costOf, iterationsOfPass, planCalls } from './cost.ts';
import { callOperation, Lanes } from './lanes.ts';
import { Memo } from './memo.ts';

/** A guard over less work than this costs more than it saves. */
const MIN_GUARDED_COST = 24;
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

class Emitter {
  readonly sets: Lanes[];
  private readonly escapes: Map<Node, Set<Node>>;
  private readonly memo: Memo;
  private readonly iterations = new Variable(Int.of(0));
  /** Whether helper lanes must take every branch and iteration of their own. */
  private needsHelpers = false;
  private discards = false;

  constructor(graph: Graph, invocations: readonly Invocations[]) {
    const { calls } = planCalls(graph.body);
    this.escapes = findEscapes(graph);
    this.memo = new Memo(graph.body, invocations[0].environment.memo);
    this.sets = invocations.map((four) => new Lanes(four, calls));
    forEachNode(graph.body, (node) => {
      for (const { memory } of this.sets) memory.prepare(node);
      this.needsHelpers ||= takesDerivatives(node);
      this.discards ||= node.kind === 'discard';
    });
    this.emit(graph.body);
  }

  private any(maskOf: (lanes: Lanes) => Int4): Int {
    return this.sets
      .map(maskOf)
      .reduce((a, b) => a.or(b))
      .any();
  }

  /** Whether a mask holds any lane that matters. */
  private wanted(mask: Node): Int {
    return this.any((lanes) =>
      this.needsHelpers || !mask.varies ? lanes.valueOf(mask) : lanes.valueOf(mask).and(lanes.alive),
    );
  }

  private emit(body: readonly Node[]): void {
    for (const node of body) {
      if (node.kind === 'guard' || node.kind === 'loop') this[node.kind](node, node.body as Node[]);
      else if (this.memo.covers(node)) this.memoized(node);
      else for (const lanes of this.sets) lanes.emit(node);
    }
  }

  private memoized(node: Node): void {
    const args = node.args.map((arg) => this.sets[0].valueOf(arg));
    const value = this.memo.lookUp(node, args, () => callOperation(node.kind, args));
    for (const { values } of this.sets) values.set(node, value);
  }

  /** A variable for each of the nodes in each set. The sets share it, and so what follows from it, if no lane differs. */
  private variablesFor(
    nodes: readonly Node[],
    initial: (lanes: Lanes, node: Node) => Int4,
  ): { lanes: Lanes; node: Node; variable: Variable<Int4> }[] {
    return nodes.flatMap((node) => {
      const shared = node.varies ? null : new Variable(initial(this.sets[0], node));
      return this.sets.map((lanes) => ({ lanes, node, variable: shared ?? new Variable(initial(lanes, node)) }));
    });
  }

  /** `build` makes the region, and calls `save` at its end to let the values out. */
  private region(region: Node, build: (save: () => void) => void): void {
    const escaping = this.variablesFor([...(this.escapes.get(region) as Set<Node>)], () => Int4.of(0));
    build(() => escaping.forEach(({ lanes, node, variable }) => (variable.value = lanes.valueOf(node))));
    for (const { lanes, node, variable } of escaping) lanes.values.set(node, variable.value);
  }

  private guard(node: Node, body: readonly Node[]): void {
    if (costOf(body) < MIN_GUARDED_COST + ESCAPE_COST * (this.escapes.get(node) as Set<Node>).size)
      return this.emit(body);
    this.region(node, (save) =>
      when(this.wanted(node.args[0]), () => {
        this.emit(body);
        save();
      }),
    );
  }

  private loop(region: Node, body: readonly Node[]): void {
    const { iterations } = this;
    const [goesOn] = region.args;
    const carried = this.variablesFor(
      body.filter(({ kind }) => kind === 'carried'),
      (lanes, { args }) => lanes.valueOf(args[0]),
    );
    this.region(region, (save) =>
      loop((repeat) => {
        for (const { lanes, node, variable } of carried) lanes.values.set(node, variable.value);
        this.emit(body);
        save();
        for (const { lanes, node, variable } of carried) variable.value = lanes.valueOf(node.args[1]);
        this.memo.countPass();
        iterations.value = iterations.value.add(iterationsOfPass(body));
        // With every fragment discarded, the body was skipped and its values mean nothing.
        const anyAlive = this.discards ? this.any(({ alive }) => alive) : -1;
        when(this.wanted(goesOn).and(anyAlive), () => {
          repeat(iterations.value.lt(SHADER_LIMITS.helperIterations));
          when(
            this.any((lanes) => lanes.valueOf(goesOn).and(lanes.alive)),
            () => {
              repeat(iterations.value.lt(SHADER_LIMITS.loopIterations));
              this.sets[0].invocations.environment.reportEndlessLoop();
            },
          );
        });
      }),
    );
  }
}

export function emitGraph(graph: Graph, invocations: readonly Invocations[]): { outputs: Int4[]; discarded: Int4 }[] {
  return new Emitter(graph, invocations).sets.map((lanes) => ({
    outputs: graph.outputs.map((output) => lanes.valueOf(output)),
    discarded: lanes.discarded.value,
  }));
}
