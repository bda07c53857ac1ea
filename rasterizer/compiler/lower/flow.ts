// Control flow as data flow. Each path through the shader has its own values for the variables and a mask of the
// lanes that take it. Assignments are never masked: where paths join, each lane selects the values of its own.
import type { UserFunction, Variable } from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import type { Node, Values } from '../ir/node.ts';

/** What has a value on a path. A function stands for the value that it returns. */
export type Assignable = Variable | UserFunction;
export type Jump = 'break' | 'continue' | 'return';

interface Path {
  /** Among the lanes that entered the innermost function, or this pass of the innermost loop. */
  mask: Node;
  readonly values: Map<Assignable, Values>;
}

/** Guards only save time, so deeper ones are left out. */
const MAX_GUARD_DEPTH = 48;

export class Flow {
  private path: Path;
  /** The lanes that the current path's mask is relative to. */
  private entered: Node;
  /** The paths that have jumped, and wait for their target. */
  private readonly waiting: Record<Jump, Path[]> = { break: [], continue: [], return: [] };
  private guardDepth = 0;
  private discards = 0;

  constructor(private readonly graph: Graph) {
    this.entered = graph.true;
    this.path = { mask: graph.true, values: new Map() };
  }

  get values(): Path['values'] {
    return this.path.values;
  }

  /** The lanes that run the code being made. */
  get running(): Node {
    return this.graph.op('and', this.entered, this.path.mask);
  }

  private get reachable(): boolean {
    return this.path.mask !== this.graph.zero;
  }

  jump(kind: Jump): void {
    this.waiting[kind].push(this.path);
    this.path = this.fork(this.graph.zero);
  }

  /** A discarded lane runs on as a helper, for the derivatives of its neighbours. */
  discard(): void {
    this.graph.append('discard', [this.running]);
    this.discards++;
  }

  /** Runs steps in turn. Once some lanes have left, the rest is guarded, since all may have. */
  sequence<T>(steps: readonly T[], run: (step: T) => void): void {
    const { graph, guardDepth } = this;
    const { cursor } = graph;
    for (const step of steps) {
      if (!this.reachable) break;
      const { mask } = this.path;
      const { discards } = this;
      run(step);
      if (step === steps.at(-1)) break;
      if (this.path.mask !== mask) this.openGuard(this.running);
      if (this.discards !== discards) this.openGuard(graph.append('alive', []));
    }
    graph.cursor = cursor;
    this.guardDepth = guardDepth;
  }

  /** An `if`, or an expression that chooses between two values. */
  branch(condition: Node, whenTrue: () => Values, whenFalse: () => Values): Values {
    if (condition.known !== undefined) return condition.known !== 0 ? whenTrue() : whenFalse();
    const { graph, path: before } = this;
    const [first, second] = [whenTrue, whenFalse].map((run, arm) => {
      const mask = graph.op('and', before.mask, arm === 0 ? condition : graph.op('not', condition));
      this.path = this.fork(mask, before);
      const result = this.guarded(run);
      return { result, path: this.path, stayed: this.path.mask === mask };
    });
    this.path = this.join(first.path, second.path, condition);
    if (first.stayed && second.stayed) this.path.mask = before.mask;
    return first.result.map((value, i) => graph.op('select', condition, value, second.result[i]));
  }

  /** A `switch`. Each lane enters at the one case whose mask holds it. */
  cases(cases: readonly { readonly match: Node; readonly run: () => void }[]): void {
    const { graph, path: before } = this;
    const leavers = (): number => this.waiting.continue.length + this.waiting.return.length;
    const left = leavers();
    this.jumpTarget('break', () => {
      this.path = this.fork(graph.zero);
      for (const { match, run } of cases) {
        this.path = this.join(this.fork(graph.op('and', before.mask, match), before), this.path);
        this.guarded(run);
      }
    });
    if (leavers() === left) this.path.mask = before.mask;
  }

  /** Runs `body`, and then goes on with the lanes that jumped out of it as well. */
  jumpTarget(kind: Jump, body: () => void): void {
    const jumped = this.collect(kind, body);
    this.path = jumped.reduceRight((rest, path) => this.join(path, rest), this.path);
  }

  /** The more variables are alive, the more work a call is. */
  countCall(): void {
    this.graph.countWork(this.values.size >> 6);
  }

  call(body: () => void): void {
    const { entered, path } = this;
    const { mask } = path;
    this.entered = this.running;
    path.mask = this.graph.true;
    this.jumpTarget('return', body);
    this.entered = entered;
    this.path.mask = mask;
  }

  /**
   * Repeats `pass`, which may write only `written`, until every lane has jumped out. Lanes that have left compute
   * garbage, so that a loop counter stays the same in all four; what they left with is kept apart.
   */
  loop(written: Iterable<Assignable>, pass: () => void): void {
    const { graph, entered, running, path: before } = this;
    const { cursor } = graph;
    const loop = graph.open('loop', []);
    const variables = [...written].filter((variable) => before.values.has(variable));
    const valuesOn = (path: Path): Node[] => variables.flatMap((variable) => path.values.get(variable) as Node[]);
    const setValues = (path: Path, values: Node[]): Path => {
      for (const variable of variables)
        path.values.set(variable, values.splice(0, before.values.get(variable)?.length));
      return path;
    };
    const carry = (first: Node): Node => graph.append('carried', [first]);

    const active = carry(graph.true);
    const carried = valuesOn(before).map(carry);
    this.entered = graph.op('and', running, active);
    this.path = setValues(this.fork(graph.true), [...carried]);
    let breaks: Path[] = [];
    const returns = this.collect('return', () => (breaks = this.collect('break', pass)));
    valuesOn(this.path).forEach((next, i) => carried[i].args.push(next));
    active.args.push(graph.op('and', active, this.path.mask));
    loop.args.push(graph.op('and', running, active.args[1]));

    /** Each lane's value from the last pass that it took part in. */
    const keep = (value: Node): Node => {
      const kept = carry(graph.zero);
      kept.args.push(graph.op('select', active, value, kept));
      return kept.args[1];
    };
    const exits = [...breaks, ...returns];
    const exit = exits.length > 0 ? exits.reduceRight((rest, path) => this.join(path, rest)) : before;
    const after = setValues(this.fork(before.mask, before), valuesOn(exit).map(keep));
    const returned =
      returns.length > 0 ? keep(returns.map(({ mask }) => mask).reduce((a, b) => graph.op('or', a, b))) : undefined;

    graph.cursor = cursor;
    this.entered = entered;
    this.path = after;
    if (returned === undefined) return;
    this.waiting.return.push(this.fork(graph.op('and', before.mask, returned)));
    after.mask = graph.op('and', before.mask, graph.op('not', returned));
  }

  private collect(kind: Jump, body: () => void): Path[] {
    const outer = this.waiting[kind];
    const jumped = (this.waiting[kind] = []);
    body();
    this.waiting[kind] = outer;
    return jumped;
  }

  private fork(mask: Node, { values } = this.path): Path {
    this.graph.countWork(values.size >> 6);
    return { mask, values: new Map(values) };
  }

  /** `choice` tells the lanes of `a` from those of `b`. */
  private join(a: Path, b: Path, choice = a.mask): Path {
    const { graph } = this;
    if (a.mask === graph.zero) return b;
    if (b.mask === graph.zero) return a;
    const values: Path['values'] = new Map();
    a.values.forEach((first, variable) => {
      const second = b.values.get(variable);
      if (second === undefined) return;
      values.set(
        variable,
        first === second ? first : first.map((value, i) => graph.op('select', choice, value, second[i])),
      );
    });
    return { mask: graph.op('or', a.mask, b.mask), values };
  }

  private openGuard(mask: Node): void {
    if (this.guardDepth++ < MAX_GUARD_DEPTH) this.graph.open('guard', [mask]);
  }

  private guarded<T>(run: () => T): T {
    const { cursor } = this.graph;
    this.openGuard(this.running);
    const result = run();
    this.graph.cursor = cursor;
    this.guardDepth--;
    return result;
  }
}
