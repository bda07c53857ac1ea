// Mesa saves a variable that is written once and read once: it puts the expression in the place of the read, if both
// are in one basic block and no operand changes in between. Its sums and products then regroup with those around it.
//
//   vec4 t = a * 0.3; o = t * b * 0.7;   becomes   o = a * 0.3 * b * 0.7;
import type { Shader, Variable } from '../../glsl/index.ts';
import { forEachPart, rootOf, targetsOf } from '../../lower/syntax.ts';
import { inlined, isSimple, sizeOf, type Term } from './term.ts';

/** Bounds the work on a long series of such variables. */
const MAX_TERM_SIZE = 64;

/** A point in the walk through the shader, as counts of what has happened so far. */
export interface ProgramPoint {
  readonly blocks: number;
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
  private readonly pending = new Map<Variable, { term: Term; from: ProgramPoint; to: ProgramPoint }>();
  /** Every variable that was read or written, in order. */
  private readonly accesses: Variable[] = [];
  private readonly lastWrite = new Map<Variable, number>();
  /** How often a basic block has ended, and how often a function has been entered or left. */
  blocks = 0;
  calls = 0;

  constructor(shader: Shader) {
    this.singleUses = findSingleUses(shader);
  }

  get now(): ProgramPoint {
    return { blocks: this.blocks, calls: this.calls, accesses: this.accesses.length };
  }

  noteRead(variable: Variable): void {
    this.accesses.push(variable);
  }

  /** `term`, which was begun at `from`, is the new value of the whole variable. */
  noteWrite(variable: Variable, whole?: { term: Term; from: ProgramPoint }): void {
    this.lastWrite.set(variable, this.accesses.push(variable));
    if (whole === undefined || !this.singleUses.has(variable) || sizeOf(whole.term) > MAX_TERM_SIZE)
      this.pending.delete(variable);
    else this.pending.set(variable, { term: whole.term, from: whole.from, to: this.now });
  }

  /** Whether a read of the variable is still a simple operand after any substitution. */
  readonly staysSimple = (variable: Variable): boolean => {
    const term = this.termOf(variable);
    return term === undefined || isSimple(term);
  };

  /** What stands in the place of a read of the variable, if anything does. */
  termOf(variable: Variable): Term | undefined {
    const entry = this.pending.get(variable);
    if (entry?.to.blocks !== this.blocks) return undefined;
    const { term, from, to } = entry;
    const operands = this.accesses.slice(from.accesses, to.accesses);
    if (operands.some((operand) => (this.lastWrite.get(operand) ?? 0) > to.accesses)) return undefined;
    return to.calls === this.calls ? term : inlined(term, 'variable');
  }
}
