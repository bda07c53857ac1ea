// Runs the other files of this folder during lowering. Where lower/lower.ts makes the nodes of a sum or product at once,
// this first collects it as a term, through variables and calls, and has it regrouped. All else is left to lower/.
import type {
  Expression,
  NumericType,
  Program,
  Stage,
  Statement,
  Type,
  UserFunction,
  Variable,
} from '../../glsl/index.ts';
import type { Values } from '../../ir/node.ts';
import type { Assignable } from '../../lower/flow.ts';
import type { Definitions } from '../../lower/library.ts';
import { Lowering } from '../../lower/lower.ts';
import { isLongChain } from '../../lower/nesting.ts';
import { binary } from '../../lower/operators.ts';
import type { Place } from '../../lower/places.ts';
import { type Of, returnsEarly, rootOf, targetsOf } from '../../lower/syntax.ts';
import { invariantSources } from '../invariance.ts';
import { type Code, findBranches } from './basic-blocks.ts';
import { roundLiteral } from './literals.ts';
import { ASSIGNS_ARGUMENTS, isOpaque, looksSimple } from './operands.ts';
import { power } from './powers.ts';
import { type ProgramPoint, Substitution } from './substitution.ts';
import { chain, inlined, nodesOf, type Regroup, simple, sizeOf, type Term } from './term.ts';

const mayRegroup = (operator: string, type: Type): operator is '+' | '*' =>
  (operator === '+' || operator === '*') && (type as NumericType).base === 'float';

const asTerm = (type: Type, value: Term | Values): Term => ('form' in value ? value : simple(type, value));

export class RegroupingLowering extends Lowering {
  private readonly substitution: Substitution;
  private readonly branches: ReadonlySet<Code>;
  private readonly invariant: ReadonlySet<Assignable>;
  /** Whether the statement being lowered feeds an invariant output. */
  private isExact = false;

  constructor(
    program: Program,
    stage: Stage,
    builtIns: Definitions,
    private readonly regroup: Regroup,
  ) {
    super(program, stage, builtIns);
    this.substitution = new Substitution(program[stage]);
    this.branches = findBranches(program[stage]);
    this.invariant = invariantSources(program[stage]);
  }

  // Collecting terms.

  protected override evaluate(expression: Expression): Values {
    this.noteBoundary(expression);
    const values = this.finish(this.termOf(expression));
    this.noteBoundary(expression);
    return values;
  }

  /** Regroups a whole term, and makes its nodes. */
  protected finish(term: Term, isAssigned = false): Values {
    const { library } = this;
    return nodesOf(library, sizeOf(term) < 2 || this.isExact ? term : this.regroup(library, term, isAssigned));
  }

  protected termOf(expression: Expression): Term {
    this.nesting.enter(expression);
    const term = this.openTermOf(expression) ?? this.leaf(expression, this.valuesOf(expression));
    if (expression.kind !== 'assign')
      for (const target of targetsOf(expression)) this.substitution.noteWrite(rootOf(target));
    this.nesting.leave(expression);
    return term;
  }

  /** Only for the expressions that may regroup with the one around them. The reference refuses a long chain. */
  private openTermOf(expression: Expression): Term | undefined {
    const { kind, type } = expression;
    if (kind === 'call') return this.callTerm(expression.callee, expression.args);
    if (kind === 'binary' && mayRegroup(expression.operator, type) && !isLongChain(expression))
      return chain(this.library, expression.operator, this.termOf(expression.left), this.termOf(expression.right));
    if (kind === 'builtin' && expression.name === 'pow') {
      const [base, exponent] = expression.args.map((arg) => this.termOf(arg));
      return power(this.library, type, this.finish(base), this.finish(exponent));
    }
    if (kind !== 'variable') return undefined;
    const term = this.substitution.termOf(expression.variable);
    if (term !== undefined || expression.variable.storage !== 'parameter') return term;
    return inlined(simple(type, this.valuesOf(expression)));
  }

  private leaf(expression: Expression, values: Values): Term {
    const { type } = expression;
    if (isOpaque(expression, this.flow, this.callStack.at(-1))) return { form: 'opaque', type, values };
    return { form: looksSimple(expression, this.substitution.staysSimple) ? 'simple' : 'compound', type, values };
  }

  protected override constant(expression: Of<'constant'>): Values {
    return super.constant(roundLiteral(expression));
  }

  protected override builtIn(expression: Of<'builtin'>): Values {
    return super.builtIn(expression, (arg) => this.finish(this.termOf(arg), ASSIGNS_ARGUMENTS.has(expression.name)));
  }

  // Passing terms through variables and calls.

  protected override declare({ variable, initializer }: Of<'declare'>): void {
    const from = this.substitution.now;
    this.declareTerm(variable, initializer && this.termOf(initializer), from);
  }

  private declareTerm(variable: Variable, term: Term | undefined, from: ProgramPoint): void {
    this.places.declare(variable, term && this.finish(term, true));
    this.substitution.noteWrite(variable, term && { term, from });
  }

  protected override assign({ operator, target, target: { type }, value }: Of<'assign'>): Values {
    const { library, places } = this;
    const place = this.locate(target);
    const from = this.substitution.now;
    let term = this.termOf(value);
    if (operator !== undefined) {
      const before = places.read(place);
      term = mayRegroup(operator, type)
        ? chain(library, operator, this.leaf(target, before), term)
        : { form: 'compound', type, values: binary(library, operator, [type, value.type], before, this.finish(term)) };
    }
    const result = this.finish(term, target.kind !== 'swizzle');
    places.write(place, result);
    this.substitution.noteWrite(rootOf(target), { term, from });
    return result;
  }

  override call(callee: UserFunction, args: readonly Expression[]): Values {
    return this.finish(this.callTerm(callee, args));
  }

  private callTerm(callee: UserFunction, args: readonly Expression[]): Term {
    const { places, substitution } = this;
    const from = substitution.now;
    const scope = places.openScope();
    const { inputs, targets } = this.evaluateArguments(callee, args, (arg) => inlined(this.termOf(arg)));
    callee.parameters.forEach((parameter, i) => {
      const input = inputs[i];
      this.declareTerm(parameter, input && asTerm(parameter.type, input), from);
    });
    substitution.calls++;
    const result = this.inline(callee, (value) => this.termOf(value));
    if (returnsEarly(callee)) substitution.blocks++;
    substitution.calls++;
    this.copyOut(callee, targets);
    places.closeScope(scope);
    return inlined(asTerm(callee.returnType, result));
  }

  // Following the walk, for substitution and invariance.

  override run(statements: readonly Statement[]): Values {
    this.noteBoundary(statements);
    super.run(statements);
    this.noteBoundary(statements);
    return [];
  }

  protected override execute(statement: Statement): void {
    const { isExact } = this;
    this.isExact ||= this.assignsInvariant(statement);
    this.noteBoundary(statement);
    super.execute(statement);
    this.noteBoundary(statement);
    this.isExact = isExact;
  }

  protected override locate(expression: Expression): Place {
    if (expression.kind === 'variable') this.substitution.noteRead(expression.variable);
    return super.locate(expression);
  }

  private noteBoundary(code: Code): void {
    if (this.branches.has(code)) this.substitution.blocks++;
  }

  private assignsInvariant(statement: Statement): boolean {
    if (statement.kind === 'declare') return this.invariant.has(statement.variable);
    return (
      statement.kind === 'expression' &&
      targetsOf(statement.expression).some((target) => this.invariant.has(rootOf(target)))
    );
  }
}
