// The reference puts the expression of a variable that is written once and read once in the place of that read, if no
// branch or loop lies between them. Its sums and products then regroup with those around the read.
import type { Expression, Shader, Variable } from '../../glsl/index.ts';
import { forEachPart, rootOf, targetsOf } from '../../lower/syntax.ts';
import { isPlain, passed, sizeOf, type Term } from './term.ts';

/** Bounds the work on a long series of such variables. */
const MAX_TERM_SIZE = 64;

/** A moment of the walk through the shader, as counts of what has happened so far. */
export interface Moment {
  readonly branches: number;
  readonly calls: number;
  readonly accesses: number;
}

function findSingleUses({ globals, functions }: Shader): Set<Variable> {
  const mentions = new Map<Variable, number>();
  const writes = new Map<Variable, number>();
  const count = (counts: Map<Variable, number>, variable: Variable, by = 1): unknown =>
    counts.set(variable, (counts.get(variable) ?? 0) + by);
  const initialize = (variable: Variable): unknown => [mentions, writes].map((counts) => count(counts, variable));
  for (const { parameters } of functions) parameters.filter(({ direction }) => direction !== 'out').forEach(initialize);
  forEachPart([...globals, ...functions.flatMap(({ body }) => body)], (node) => {
    if (node.kind === 'variable') count(mentions, node.variable);
    if (node.kind === 'declare' && node.initializer !== undefined) initialize(node.variable);
    const whole = node.kind === 'assign' && node.operator === undefined && node.target.kind === 'variable';
    for (const target of targetsOf(node)) count(writes, rootOf(target), whole ? 1 : 2);
  });
  return new Set(
    [...writes.keys()].filter(
      (variable) => writes.get(variable) === 1 && mentions.get(variable) === 2 && variable.storage !== 'out',
    ),
  );
}

export class Substitution {
  private readonly singleUses: ReadonlySet<Variable>;
  private readonly pending = new Map<Variable, { term: Term; from: Moment; to: Moment }>();
  /** Every variable that was read or written, in order. */
  private readonly accesses: Variable[] = [];
  private readonly lastWrite = new Map<Variable, number>();
  branches = 0;
  calls = 0;

  constructor(shader: Shader) {
    this.singleUses = findSingleUses(shader);
  }

  get now(): Moment {
    return { branches: this.branches, calls: this.calls, accesses: this.accesses.length };
  }

  noteRead(variable: Variable): void {
    this.accesses.push(variable);
  }

  /** `term`, which was begun at `from`, is the new value of the whole variable. */
  noteWrite(variable: Variable, whole?: { term: Term; from: Moment }): void {
    this.lastWrite.set(variable, this.accesses.push(variable));
    if (whole === undefined || !this.singleUses.has(variable) || sizeOf(whole.term) > MAX_TERM_SIZE)
      this.pending.delete(variable);
    else this.pending.set(variable, { term: whole.term, from: whole.from, to: this.now });
  }

  /** Whether the reference sees only a variable here, or a swizzle or texture lookup of variables. */
  looksPlain(expression: Expression): boolean {
    const allPlain = (parts: readonly Expression[]): boolean => parts.every((part) => this.looksPlain(part));
    switch (expression.kind) {
      case 'variable': {
        const term = this.termOf(expression.variable);
        return term === undefined || isPlain(term);
      }
      case 'swizzle':
        return this.looksPlain(expression.target);
      case 'construct':
        return expression.args.length > 1 || allPlain(expression.args);
      case 'builtin':
        // These build their results in a variable.
        if (expression.name === 'step') return expression.type.components > 1;
        if (expression.name === 'refract' || expression.name === 'faceforward') return true;
        return expression.args[0].type.kind === 'sampler' && allPlain(expression.args);
      default:
        return !['binary', 'unary', 'index', 'field'].includes(expression.kind);
    }
  }

  /** What stands in the place of a read of the variable, if anything does. */
  termOf(variable: Variable): Term | undefined {
    const entry = this.pending.get(variable);
    if (entry?.to.branches !== this.branches) return undefined;
    const { term, from, to } = entry;
    const operands = this.accesses.slice(from.accesses, to.accesses);
    if (operands.some((operand) => (this.lastWrite.get(operand) ?? 0) > to.accesses)) return undefined;
    return to.calls === this.calls ? term : passed(term, 'variable');
  }
}
