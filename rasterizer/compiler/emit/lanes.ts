// Builds the nodes that do not branch, for four invocations at once, one in each lane.
import type { Invocations, RepeatLookup } from '../environment.ts';
import { type BuiltInComponent, type InterpolationCall, type Kind, Node, type ProbeCall } from '../ir/node.ts';
import { Int4, subroutine, Variable, type Vector } from '../wasm/index.ts';
import { emitLookup } from './lookup.ts';
import { Memory } from './memory.ts';
import { OPERATION_CODE, type OperationCode } from './operations.ts';

const SHIFTS: ReadonlySet<Kind> = new Set(['shl', 'ishr', 'ushr']);

/** Builds an operation as a call of a function that the whole routine shares. */
function callOperation(kind: Kind, args: readonly Int4[]): Int4 {
  const { emit } = OPERATION_CODE[kind] as OperationCode;
  return subroutine(kind, args, Int4, (...parameters) => [emit(...parameters).asInt4()])[0];
}

export class Lanes {
  readonly values = new Map<Node, Int4>();
  readonly memory: Memory;
  readonly discarded = new Variable(Int4.of(0));
  private readonly deferred = new Map<Node, () => Int4>();
  private readonly lookups = new Map<Node, readonly Vector[]>();

  constructor(
    readonly invocations: Invocations,
    /** The nodes to build as calls. */
    private readonly calls: ReadonlySet<Node>,
  ) {
    this.memory = new Memory(invocations.environment, (node) => this.valueOf(node));
  }

  get alive(): Int4 {
    return this.invocations.covered.andNot(this.discarded.value);
  }

  /** Leaves a value to be built where it is first used, which must be possible anywhere. */
  defer(node: Node, build: () => Int4): void {
    this.values.delete(node);
    this.deferred.set(node, build);
  }

  /** Whether a value has been built. */
  has(node: Node): boolean {
    return node.known !== undefined || this.values.has(node) || this.deferred.has(node);
  }

  valueOf(node: Node): Int4 {
    return node.known === undefined
      ? ((this.values.get(node) ?? this.deferred.get(node)?.()) as Int4)
      : Int4.of(node.known);
  }

  emit(node: Node): void {
    const value = this.compute(node);
    if (value !== undefined) this.values.set(node, value.asInt4());
  }

  private compute(node: Node): Vector | void {
    const { memory } = this;
    const { environment } = this.invocations;
    const args: Int4[] = [];
    for (let at = 0; at < node.args.length; at++) args.push(this.valueOf(node.args[at]));
    switch (node.kind) {
      case 'input':
        return environment.input(node.detail as number);
      case 'interpolate': {
        const { index, at } = node.detail as InterpolationCall;
        return environment.input(index, { at, sample: args[0], offset: args.map((arg) => arg.asFloat4()) });
      }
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
        return void this.lookups.set(node, emitLookup(environment, node, args));
      case 'part':
        return this.lookups.get(node.args[0])?.[node.detail as number];
      case 'discard':
        return void (this.discarded.value = this.discarded.value.or(args[0]));
      case 'alive':
        return this.alive;
      case 'carried':
        return;
      case 'probe':
        return this.probe(node, args);
      default:
        return this.operation(node, args);
    }
  }

  private probe(node: Node, [running, ...args]: Int4[]): void {
    const { environment } = this.invocations;
    const call = node.detail as ProbeCall;
    const count = call.results.length;
    const lookup = call.lookup && new Node(-1, 'texture', node.args.slice(1 + count), call.lookup);
    const repeat: RepeatLookup | undefined =
      lookup && ((sampler) => emitLookup({ sampler }, lookup, args.slice(count)));
    environment.probe?.(call, { running, alive: this.alive }, args.slice(0, count), repeat);
  }

  private operation(node: Node, args: Int4[]): Vector {
    const { emit } = OPERATION_CODE[node.kind] as OperationCode;
    // As a splat, a count that is the same in all lanes needs one shift, not four.
    if (SHIFTS.has(node.kind) && !node.args[1].varies) args[1] = args[1].lane(0).splat();
    return this.calls.has(node) ? callOperation(node.kind, args) : emit(...args);
  }
}
