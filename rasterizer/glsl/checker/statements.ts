// Checks the statements of a function's body (GLSL ES 3.00, chapter 6).
import { fail } from '../diagnostics.ts';
import type { ExpressionSyntax, LoopSyntax, StatementSyntax, VariablesSyntax } from '../parser/syntax.ts';
import type { Expression, Statement, UserFunction } from '../tree.ts';
import { BOOL, INT, UINT, VOID } from '../types.ts';
import type { Context } from './context.ts';
import { checkExpression } from './expressions.ts';
import { checkDefaultPrecision } from './specifiers.ts';
import { checkVariables } from './variables.ts';
import { checkLoopHeader } from './webgl1-limits.ts';

type SyntaxOf<Kind> = Extract<StatementSyntax, { kind: Kind }>;

/** Checks the body of one function. */
export class BodyChecker {
  returnsValue = false;
  private readonly context: Context;
  private readonly function: UserFunction;
  private loops = 0;
  private switches = 0;

  constructor(context: Context, checked: UserFunction) {
    this.context = context;
    this.function = checked;
  }

  list(statements: readonly StatementSyntax[]): Statement[] {
    return statements.flatMap((statement) => this.statement(statement));
  }

  /** A branch or loop body, in the current scope even if it has braces. */
  private unscoped(syntax: StatementSyntax): Statement[] {
    return this.list(syntax.kind === 'block' ? syntax.body : [syntax]);
  }

  private scoped(syntax: StatementSyntax | undefined): Statement[] {
    return syntax === undefined ? [] : this.context.scoped(() => this.unscoped(syntax));
  }

  private condition(syntax: ExpressionSyntax, keyword: string): Expression {
    const condition = checkExpression(this.context, syntax);
    if (condition.type !== BOOL) fail(syntax.line, keyword, `the condition must be bool, not ${condition.type.name}`);
    return condition;
  }

  private statement(syntax: StatementSyntax): Statement | Statement[] {
    const { context } = this;
    const { line } = syntax;
    switch (syntax.kind) {
      case 'variables':
        return checkVariables(context, syntax);
      case 'precision':
        checkDefaultPrecision(context, syntax);
        return [];
      case 'empty':
        return [];
      case 'expression': {
        const { expression } = syntax;
        // `S;` declares nothing if S is a structure, but the parser cannot tell it from an expression.
        if (expression.kind === 'name' && context.lookUp(expression.name)?.kind === 'struct') return [];
        return { kind: 'expression', line, expression: checkExpression(context, expression) };
      }
      case 'block':
        return { kind: 'block', line, body: this.scoped(syntax) };
      case 'if': {
        const condition = this.condition(syntax.condition, 'if');
        return {
          kind: 'if',
          line,
          condition,
          whenTrue: this.scoped(syntax.whenTrue),
          whenFalse: this.scoped(syntax.whenFalse),
        };
      }
      case 'for':
      case 'while':
      case 'do':
        return context.scoped(() => this.loop(syntax));
      case 'switch':
        return context.scoped(() => this.switch(syntax));
      case 'case':
        return fail(line, syntax.value === undefined ? 'default' : 'case', 'only allowed directly inside a switch');
      case 'return':
        return this.return(syntax);
      case 'break':
        return this.loops + this.switches > 0
          ? { kind: 'break', line }
          : fail(line, 'break', 'not in a loop or switch');
      case 'continue':
        return this.loops > 0 ? { kind: 'continue', line } : fail(line, 'continue', 'not in a loop');
      case 'discard':
        if (context.stage !== 'fragment') fail(line, 'discard', 'only allowed in a fragment shader');
        context.usage.discards = true;
        return { kind: 'discard', line };
    }
  }

  private return({ value: syntax, line }: SyntaxOf<'return'>): Statement {
    const value = syntax === undefined ? undefined : checkExpression(this.context, syntax);
    const { name, returnType } = this.function;
    if (returnType === VOID && value !== undefined) fail(line, 'return', `${name} is void and cannot return a value`);
    const given = value?.type ?? VOID;
    if (given !== returnType) fail(line, 'return', `${name} returns ${returnType.name}, not ${given.name}`);
    this.returnsValue ||= value !== undefined;
    return { kind: 'return', line, value };
  }

  /** Rewrites `while (bool b = x)` as a body that starts with `bool b = x; if (b) {} else break;`. */
  private declaredCondition(syntax: VariablesSyntax, keyword: string): Statement[] {
    const [{ name, initializer, line }] = syntax.declarators;
    if (initializer === undefined) fail(line, keyword, 'a variable declared in a condition needs an initializer');
    const declaration = checkVariables(this.context, syntax);
    const condition = this.condition({ kind: 'name', line, name }, keyword);
    return [...declaration, { kind: 'if', line, condition, whenTrue: [], whenFalse: [{ kind: 'break', line }] }];
  }

  private loop(syntax: LoopSyntax): Statement {
    const { context } = this;
    const { kind, line } = syntax;
    if (kind !== 'for') context.requireVersion300(line, kind, 'in WebGL this loop');
    const setup = syntax.setup === undefined ? [] : this.unscoped(syntax.setup);
    let condition: Expression | undefined;
    let opening: Statement[] = [];
    if (syntax.condition?.kind === 'variables') opening = this.declaredCondition(syntax.condition, kind);
    else if (syntax.condition !== undefined) condition = this.condition(syntax.condition, kind);
    const step = syntax.step === undefined ? undefined : checkExpression(context, syntax.step);
    const index = context.version === 100 ? checkLoopHeader(setup, condition, step, line) : undefined;
    if (index !== undefined) context.loopIndices.add(index);
    this.loops++;
    const body = opening.concat(this.unscoped(syntax.body));
    this.loops--;
    if (index !== undefined) context.loopIndices.delete(index);
    return { kind: 'loop', line, setup, testFirst: kind !== 'do', condition, step, body };
  }

  private label({ value: syntax, line }: SyntaxOf<'case'>, selector: Expression): number | undefined {
    if (syntax === undefined) return undefined;
    const value = checkExpression(this.context, syntax);
    if (value.kind !== 'constant' || value.type !== selector.type) {
      fail(line, 'case', `the label must be a constant ${selector.type.name}`);
    }
    return value.values[0];
  }

  private switch(syntax: SyntaxOf<'switch'>): Statement {
    const { line } = syntax;
    const selector = checkExpression(this.context, syntax.selector);
    if (selector.type !== INT && selector.type !== UINT)
      fail(line, 'switch', `needs an integer, not ${selector.type.name}`);
    const bodies = new Map<number | undefined, Statement[]>();
    let body: Statement[] | undefined;
    this.switches++;
    for (const statement of syntax.body) {
      if (statement.kind === 'case') {
        const value = this.label(statement, selector);
        if (bodies.has(value)) fail(statement.line, String(value ?? 'default'), 'duplicate label');
        bodies.set(value, (body = []));
      } else if (body === undefined) fail(statement.line, 'switch', 'a statement comes before the first label');
      else for (const checked of this.list([statement])) body.push(checked);
    }
    this.switches--;
    if (syntax.body.at(-1)?.kind === 'case') fail(line, 'switch', 'the last label needs a statement');
    return {
      kind: 'switch',
      line,
      selector,
      cases: [...bodies].map(([value, statements]) => ({ value, body: statements })),
    };
  }
}
