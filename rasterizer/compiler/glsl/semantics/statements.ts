// Semantic analysis of the statements of a function's body (GLSL ES 3.00, chapter 6).
import { fail } from '../diagnostics.ts';
import type { ExpressionSyntax, LoopSyntax, StatementSyntax, VariablesSyntax } from '../parser/syntax.ts';
import type { Expression, Statement, Variable } from '../tree.ts';
import { BOOL, INT, type Type, UINT, VOID } from '../types.ts';
import { type Context, INVALID } from './context.ts';
import { checkExpression } from './expressions.ts';
import { declareSkipped } from './recovery.ts';
import { checkDefaultPrecision } from './specifiers.ts';
import { checkVariables } from './variables.ts';
import { checkLoopHeader } from './webgl1-limits.ts';

type SyntaxOf<Kind> = Extract<StatementSyntax, { kind: Kind }>;

/** Checks the body of one function. */
export class BodyAnalyzer {
  /** Whether it has a `return`, or has tokens that were skipped and may hold one. */
  mayReturn = false;
  private readonly context: Context;
  private readonly name: string;
  /** Undefined if it had an error. */
  private readonly returnType: Type | undefined;
  private loops = 0;
  private switches = 0;

  constructor(context: Context, name: string, returnType: Type | undefined) {
    this.context = context;
    this.name = name;
    this.returnType = returnType;
  }

  list(statements: readonly StatementSyntax[]): Statement[] {
    return statements.flatMap((statement) => {
      try {
        return this.statement(statement);
      } catch (error) {
        // Only a statement that holds no other throws, so no scope is left open.
        this.context.diagnostics.recover(error);
        return [];
      }
    });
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
    if (condition.type !== BOOL && condition !== INVALID) {
      this.context.report(syntax.line, keyword, `the condition must be bool, not ${condition.type.name}`);
    }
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
      case 'skipped':
        declareSkipped(context, syntax);
        this.mayReturn = true;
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
    const { name, returnType } = this;
    this.mayReturn = true;
    if (value === INVALID || returnType === undefined) return { kind: 'return', line, value };
    if (returnType === VOID && value !== undefined) fail(line, 'return', `${name} is void and cannot return a value`);
    const given = value?.type ?? VOID;
    if (given !== returnType) fail(line, 'return', `${name} returns ${returnType.name}, not ${given.name}`);
    return { kind: 'return', line, value };
  }

  /** Rewrites `while (bool b = x)` as a body that starts with `bool b = x; if (b) {} else break;`. */
  private declaredCondition(syntax: VariablesSyntax, keyword: string): Statement[] {
    const [{ name, initializer, line }] = syntax.declarators;
    if (initializer === undefined) {
      this.context.report(line, keyword, 'a variable declared in a condition needs an initializer');
      this.context.declareInvalid(name);
      return [];
    }
    const declaration = checkVariables(this.context, syntax);
    const condition = this.condition({ kind: 'name', line, name }, keyword);
    return [...declaration, { kind: 'if', line, condition, whenTrue: [], whenFalse: [{ kind: 'break', line }] }];
  }

  private loop(syntax: LoopSyntax): Statement {
    const { context } = this;
    const { kind, line } = syntax;
    const { diagnostics } = context;
    const errorsBefore = diagnostics.errorsMet;
    if (kind !== 'for') diagnostics.attempt(() => context.requireVersion300(line, kind, 'in WebGL this loop'));
    const setup = syntax.setup === undefined ? [] : this.unscoped(syntax.setup);
    let condition: Expression | undefined;
    let opening: Statement[] = [];
    if (syntax.condition?.kind === 'variables') opening = this.declaredCondition(syntax.condition, kind);
    else if (syntax.condition !== undefined) condition = this.condition(syntax.condition, kind);
    const step = syntax.step === undefined ? undefined : checkExpression(context, syntax.step);
    const isValid = diagnostics.errorsMet === errorsBefore && condition !== INVALID && step !== INVALID;
    const index =
      context.version === 100 && isValid
        ? diagnostics.attempt(() => checkLoopHeader(setup, condition, step, line))
        : undefined;
    const body = opening.concat(this.loopBody(syntax.body, index));
    return { kind: 'loop', line, setup, testFirst: kind !== 'do', condition, step, body };
  }

  /** Only GLSL ES 1.00 knows of an index, and there a loop without one has had an error. */
  private loopBody(syntax: StatementSyntax, index: Variable | undefined): Statement[] {
    const { context } = this;
    const invalidLoops = Number(context.version === 100 && index === undefined);
    if (index !== undefined) context.loopIndices.add(index);
    context.invalidLoops += invalidLoops;
    this.loops++;
    const body = this.unscoped(syntax);
    this.loops--;
    context.invalidLoops -= invalidLoops;
    if (index !== undefined) context.loopIndices.delete(index);
    return body;
  }

  /** Undefined for `default`, and NaN after an error. */
  private label({ value: syntax, line }: SyntaxOf<'case'>, selector: Expression): number | undefined {
    if (syntax === undefined) return undefined;
    const value = checkExpression(this.context, syntax);
    if (value === INVALID || selector === INVALID) return NaN;
    if (value.kind === 'constant' && value.type === selector.type) return value.values[0];
    this.context.report(line, 'case', `the label must be a constant ${selector.type.name}`);
    return NaN;
  }

  private selector({ selector: syntax, line }: SyntaxOf<'switch'>): Expression {
    const selector = checkExpression(this.context, syntax);
    if (selector === INVALID || selector.type === INT || selector.type === UINT) return selector;
    this.context.report(line, 'switch', `needs an integer, not ${selector.type.name}`);
    return INVALID;
  }

  private switch(syntax: SyntaxOf<'switch'>): Statement {
    const { context } = this;
    const { line } = syntax;
    const selector = this.selector(syntax);
    const bodies = new Map<number | undefined, Statement[]>();
    let body: Statement[] = [];
    const [first] = syntax.body;
    if (syntax.body.length > 0 && first.kind !== 'case' && first.kind !== 'skipped') {
      context.report(first.line, 'switch', 'a statement comes before the first label');
    }
    this.switches++;
    for (const statement of syntax.body) {
      if (statement.kind === 'case') {
        const value = this.label(statement, selector);
        if (bodies.has(value) && !Number.isNaN(value)) {
          context.report(statement.line, String(value ?? 'default'), 'duplicate label');
        }
        bodies.set(value, (body = []));
      } else for (const checked of this.list([statement])) body.push(checked);
    }
    this.switches--;
    if (syntax.body.at(-1)?.kind === 'case') context.report(line, 'switch', 'the last label needs a statement');
    return {
      kind: 'switch',
      line,
      selector,
      cases: [...bodies].map(([value, statements]) => ({ value, body: statements })),
    };
  }
}
