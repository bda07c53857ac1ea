// Builds a graph into a routine: four invocations at once, one in each lane.
import { Int, Int4, loop, subroutine, Variable, type Vector, when } from '../../wasm/index.ts';
import type { ShaderEnvironment } from '../environment.ts';
import type { Graph } from '../graph/graph.ts';
import {
  type BuiltInComponent,
  forEachNode,
  type Kind,
  type Node,
  takesDerivatives,
  type TextureCall,
} from '../graph/node.ts';
import { type Operation, OPERATIONS } from '../graph/operations.ts';
import { SHADER_LIMITS } from '../limits.ts';
import { costOf, planCalls } from './cost.ts';
import { emitLookup } from './lookup.ts';
import { Memory } from './memory.ts';

/** A guard over less work than this costs more than it saves. */
const MIN_GUARDED_COST = 24;
/** Of handing one value out of a guard. */
const ESCAPE_COST = 4;
const SHIFTS: ReadonlySet<Kind> = new Set(['shl', 'ishr', 'ushr']);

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
  private readonly values = new Map<Node, Int4>();
  private readonly lookups = new Map<Node, readonly Vector[]>();
  private readonly escapes: Map<Node, Set<Node>>;
  private readonly calls: ReadonlySet<Node>;
  private readonly memory: Memory;
  private readonly iterations = new Variable(Int.of(0));
  readonly discarded = new Variable(Int4.of(0));
  /** Whether helper lanes must take every branch and iteration of their own. */
  private needsHelpers = false;
  private discards = false;

  constructor(
    graph: Graph,
    private readonly environment: ShaderEnvironment,
    private readonly covered: Int4,
  ) {
    this.escapes = findEscapes(graph);
    this.calls = planCalls(graph.body).calls;
    this.memory = new Memory(environment, (node) => this.valueOf(node));
    forEachNode(graph.body, (node) => {
      this.memory.prepare(node);
      this.needsHelpers ||= takesDerivatives(node);
      this.discards ||= node.kind === 'discard';
    });
    this.emit(graph.body);
  }

  valueOf(node: Node): Int4 {
    return node.known === undefined ? (this.values.get(node) as Int4) : Int4.of(node.known);
  }

  private get alive(): Int4 {
    return this.covered.andNot(this.discarded.value);
  }

  /** Whether a mask holds any lane that matters. */
  private wanted(mask: Node): Int {
    const lanes = this.valueOf(mask);
    return (this.needsHelpers || !mask.varies ? lanes : lanes.and(this.alive)).any();
  }

  private emit(body: readonly Node[]): void {
    for (const node of body) {
      const value = this.compute(node);
      if (value !== undefined) this.values.set(node, value.asInt4());
    }
  }

  private compute(node: Node): Vector | void {
    const { environment, memory } = this;
    const args = node.args.map((arg) => this.valueOf(arg));
    switch (node.kind) {
      case 'input':
        return environment.input(node.detail as number);
      case 'builtIn':
        return environment.builtIn((node.detail as BuiltInComponent).name, (node.detail as BuiltInComponent).component);
      case 'uniform':
      case 'table':
        return memory.loadShared(node);
      case 'load':
      case 'store':
      case 'clear':
        return memory[node.kind](node);
      case 'texture':
        return void this.lookups.set(node, emitLookup(environment, node.detail as TextureCall, args));
      case 'part':
        return this.lookups.get(node.args[0])?.[node.detail as number];
      case 'discard':
        return void (this.discarded.value = this.discarded.value.or(args[0]));
      case 'alive':
        return this.alive;
      case 'guard':
        return this.guard(node, node.body as Node[]);
      case 'loop':
        return this.loop(node, node.body as Node[]);
      case 'carried':
        return;
      default:
        return this.operation(node, args);
    }
  }

  private operation(node: Node, args: Int4[]): Vector {
    const { emit } = OPERATIONS[node.kind] as Operation;
    // As a splat, a count that is the same in all lanes needs one shift, not four.
    if (SHIFTS.has(node.kind) && !node.args[1].varies) args[1] = args[1].lane(0).splat();
    if (!this.calls.has(node)) return emit(...args);
    return subroutine(node.kind, args, Int4, (...parameters) => [emit(...parameters).asInt4()])[0];
  }

  /** `build` makes the region, and calls `save` at its end to let the values out. */
  private region(node: Node, build: (save: () => void) => void): void {
    const escaping = [...(this.escapes.get(node) as Set<Node>)].map((inner) => ({
      inner,
      variable: new Variable(Int4.of(0)),
    }));
    build(() => escaping.forEach(({ inner, variable }) => (variable.value = this.valueOf(inner))));
    for (const { inner, variable } of escaping) this.values.set(inner, variable.value);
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

  private loop(node: Node, body: readonly Node[]): void {
    const { iterations } = this;
    const carried = body.filter(({ kind }) => kind === 'carried');
    const variables = carried.map(({ args }) => new Variable(this.valueOf(args[0])));
    this.region(node, (save) =>
      loop((repeat) => {
        carried.forEach((value, i) => this.values.set(value, variables[i].value));
        this.emit(body);
        save();
        carried.forEach(({ args }, i) => (variables[i].value = this.valueOf(args[1])));
        iterations.value = iterations.value.add(1 + Math.floor(costOf(body) / SHADER_LIMITS.iterationCost));
        // With every fragment discarded, the body was skipped and its values mean nothing.
        const anyAlive = this.discards ? this.alive.any() : 1;
        when(this.wanted(node.args[0]).and(anyAlive), () => {
          repeat(iterations.value.lt(SHADER_LIMITS.helperIterations));
          when(this.valueOf(node.args[0]).and(this.alive).any(), () => {
            repeat(iterations.value.lt(SHADER_LIMITS.loopIterations));
            this.environment.reportEndlessLoop();
          });
        });
      }),
    );
  }
}

export function emitGraph(
  graph: Graph,
  environment: ShaderEnvironment,
  covered: Int4,
): { outputs: Int4[]; discarded: Int4 } {
  const emitter = new Emitter(graph, environment, covered);
  return { outputs: graph.outputs.map((output) => emitter.valueOf(output)), discarded: emitter.discarded.value };
}
