// Walks the checked tree in the order in which it runs, and makes the graph. Every call is inlined.
import {
  componentBases,
  type Expression,
  type NumericType,
  type Program,
  type Stage,
  type Statement,
  type Type,
  type UserFunction,
  type Variable,
} from '../glsl/index.ts';
import { Graph } from '../ir/graph.ts';
import type { Node } from '../ir/node.ts';
import { SHADER_LIMITS, ShaderTooLarge } from '../limits.ts';
import { numericFunction, REREADS_ARGUMENTS } from './built-ins.ts';
import { Flow, type Holder } from './flow.ts';
import { invariantHolders } from '../rounding/invariance.ts';
import { binary, construct, literal } from './operators.ts';
import { type Place, Places } from './places.ts';
import { type Moment, Substitution } from '../rounding/expressions/substitution.ts';
import { chainLinks, isWrittenBack, returnsEarly, rootOf, targetsOf, writtenVariables } from './syntax.ts';
import { passed, type Term, Terms } from '../rounding/expressions/term.ts';
import { textureFunction } from './textures.ts';

type Values = readonly Node[];
type Of<Kind> = Extract<Expression | Statement, { kind: Kind }>;

/** What one level of nesting counts for, unless it is a plain operator, which takes less of the stack. */
const HEAVY_LEVEL = 2;
const LOOP_LEVEL = 8;
/** The reference refuses a longer chain of operators. Here it runs from left to right, in a loop. */
const LONGEST_REGROUPED_CHAIN = 256;

const isLazy = (operator: string): operator is '&&' | '||' => operator === '&&' || operator === '||';
const mayRegroup = (operator: string, type: Type): operator is '+' | '*' =>
  (operator === '+' || operator === '*') && (type as NumericType).base === 'float';

export class Lowering {
  readonly graph = new Graph();
  private readonly flow = new Flow(this.graph);
  readonly places: Places;
  private readonly callers: UserFunction[] = [];
  private readonly terms = new Terms(this.graph);
  private readonly invariant: ReadonlySet<Holder>;
  private readonly substitution: Substitution;
  private depth = 0;

  constructor(
    readonly program: Program,
    readonly stage: Stage,
  ) {
    this.places = new Places(this.graph, this.flow, program);
    const shader = program[stage];
    this.invariant = invariantHolders(shader);
    this.substitution = new Substitution(shader);
  }

  run(statements: readonly Statement[]): Values {
    this.flow.sequence(statements, (statement) => {
      const { regroups } = this.terms;
      this.terms.regroups &&= !this.assignsInvariant(statement);
      const levels = statement.kind === 'loop' ? LOOP_LEVEL : HEAVY_LEVEL;
      this.descend(levels);
      this.execute(statement);
      this.depth -= levels;
      this.terms.regroups = regroups;
    });
    return [];
  }

  call(callee: UserFunction, args: readonly Expression[]): Term {
    const { flow, places, substitution } = this;
    const { parameters, returnType: type, body } = callee;
    const from = substitution.now;
    const targets: Place[] = [];
    const inputs = args.map((arg, i): Term | undefined => {
      if (!isWrittenBack(parameters[i])) return passed(this.termOf(arg));
      targets[i] = this.locate(arg);
      return parameters[i].direction === 'inout'
        ? { form: 'plain', type: arg.type, values: places.read(targets[i]) }
        : undefined;
    });
    const outer = places.declared.length;
    this.graph.spend(flow.values.size >> 6);
    parameters.forEach((parameter, i) => this.declare(parameter, inputs[i], from));
    flow.values.set(callee, new Array<Node>(type.components).fill(this.graph.zero));

    // A function that runs straight through gives its result as an expression.
    const last = body.at(-1);
    const final = last?.kind === 'return' && !returnsEarly(callee) ? last.value : undefined;
    let result: Term | undefined;
    substitution.calls++;
    this.callers.push(callee);
    flow.call(() => {
      this.run(final === undefined ? body : body.slice(0, -1));
      result = final && this.termOf(final);
    });
    this.callers.pop();
    if (returnsEarly(callee)) substitution.branches++;
    substitution.calls++;

    result ??= { form: 'plain', type, values: flow.values.get(callee) as Values };
    targets.forEach((target, i) => this.write(args[i], target, places.read(places.of(parameters[i]))));
    for (const variable of places.declared.splice(outer)) flow.values.delete(variable);
    flow.values.delete(callee);
    return passed(result);
  }

  private declare(variable: Variable, term: Term | undefined, from: Moment): void {
    this.places.declare(variable, term && this.terms.settle(term, true));
    this.substitution.noteWrite(variable, term && { term, from });
  }

  private write(target: Expression, place: Place, values: Values): void {
    this.places.write(place, values);
    this.substitution.noteWrite(rootOf(target));
  }

  /** Code that the reference keeps apart from what comes before and after it. */
  private apart<T>(run: () => T): T {
    this.substitution.branches++;
    const result = run();
    this.substitution.branches++;
    return result;
  }

  private branch(condition: Expression, whenTrue: () => Values, whenFalse: () => Values): Values {
    return this.flow.branch(
      this.evaluate(condition)[0],
      () => this.apart(whenTrue),
      () => this.apart(whenFalse),
    );
  }

  private assignsInvariant(statement: Statement): boolean {
    if (statement.kind === 'declare') return this.invariant.has(statement.variable);
    return (
      statement.kind === 'expression' &&
      targetsOf(statement.expression).some((target) => this.invariant.has(rootOf(target)))
    );
  }

  private descend(levels: number): void {
    this.graph.spend(0.25);
    this.depth += levels;
    if (this.depth > SHADER_LIMITS.depth) throw new ShaderTooLarge(SHADER_LIMITS.depth, 'levels of nesting');
  }

  private execute(statement: Statement): unknown {
    const { flow } = this;
    switch (statement.kind) {
      case 'declare': {
        const from = this.substitution.now;
        return this.declare(statement.variable, statement.initializer && this.termOf(statement.initializer), from);
      }
      case 'expression':
        return this.evaluate(statement.expression);
      case 'block':
        return this.run(statement.body);
      case 'if':
        return this.branch(
          statement.condition,
          () => this.run(statement.whenTrue),
          () => this.run(statement.whenFalse),
        );
      case 'loop':
        return this.apart(() => this.loop(statement));
      case 'switch':
        return this.apart(() => this.switch(statement));
      case 'return': {
        const values = statement.value && this.evaluate(statement.value);
        if (values !== undefined) flow.values.set(this.callers[this.callers.length - 1], values);
        return flow.jump('return');
      }
      case 'discard':
        return flow.discard();
      default:
        return flow.jump(statement.kind);
    }
  }

  private loop(statement: Of<'loop'>): void {
    const { flow } = this;
    const { setup, testFirst, condition, step, body, line } = statement;
    const test = (): unknown =>
      condition &&
      this.branch(
        condition,
        () => [],
        () => this.run([{ kind: 'break', line }]),
      );
    const work = (): unknown => this.apart(() => flow.landing('continue', () => this.run(body)));
    const advance = (): unknown => step && this.evaluate(step);
    const written: Holder[] = [...writtenVariables([{ ...statement, setup: [] }]), ...this.callers.slice(-1)];
    this.run(setup);
    flow.loop(written, () => flow.sequence(testFirst ? [test, work, advance] : [work, test], (part) => part()));
  }

  private switch({ selector, cases }: Of<'switch'>): void {
    const { graph } = this;
    const [chosen] = this.evaluate(selector);
    // A jump to a later case passes over these declarations, but may use their variables.
    for (const { body } of cases)
      for (const inner of body) if (inner.kind === 'declare') this.places.declare(inner.variable);
    const all = cases.some(({ value }) => value === undefined) ? cases : [...cases, { value: undefined, body: [] }];
    const matches = all.map(({ value }) =>
      value === undefined ? graph.zero : graph.op('ieq', chosen, graph.bits(value)),
    );
    const unmatched = graph.op(
      'not',
      matches.reduce((a, b) => graph.op('or', a, b)),
    );
    this.flow.cases(
      all.map(({ value, body }, i) => ({
        match: value === undefined ? unmatched : matches[i],
        run: () => this.apart(() => this.run(body)),
      })),
    );
  }

  private locate(expression: Expression): Place {
    const { places } = this;
    switch (expression.kind) {
      case 'variable':
        this.substitution.noteRead(expression.variable);
        return places.of(expression.variable);
      case 'field':
        return places.field(this.locate(expression.target), expression.field);
      case 'swizzle':
        return places.swizzle(this.locate(expression.target), expression.components);
      case 'index': {
        const { target, index } = expression;
        return places.element(
          this.locate(target),
          this.evaluate(index)[0],
          (index.type as NumericType).base === 'uint',
        );
      }
      default:
        return places.temporary(this.evaluate(expression), expression.type);
    }
  }

  private evaluate(expression: Expression): Values {
    return this.terms.settle(this.termOf(expression));
  }

  private termOf(expression: Expression): Term {
    const levels = expression.kind === 'binary' && !isLazy(expression.operator) ? 1 : HEAVY_LEVEL;
    this.descend(levels);
    const term = this.deferred(expression) ?? this.leaf(expression, this.valuesOf(expression));
    this.depth -= levels;
    return term;
  }

  /** The expressions that may regroup with the one around them. */
  private deferred(expression: Expression): Term | undefined {
    const links = chainLinks(expression);
    if (links.length > LONGEST_REGROUPED_CHAIN) {
      const first = this.evaluate(links[links.length - 1].left);
      const values = links.reduceRight((left, link) => this.binary(link, left), first);
      return { form: 'compound', type: expression.type, values };
    }
    if (expression.kind === 'call') return this.call(expression.callee, expression.args);
    if (expression.kind === 'binary' && mayRegroup(expression.operator, expression.type)) {
      return this.terms.chain(expression.operator, this.termOf(expression.left), this.termOf(expression.right));
    }
    if (expression.kind === 'builtin' && expression.name === 'pow') {
      return this.terms.power(this.termOf(expression.args[0]), this.termOf(expression.args[1]));
    }
    if (expression.kind !== 'variable') return undefined;
    const { variable, type } = expression;
    const term = this.substitution.termOf(variable);
    if (term !== undefined || variable.storage !== 'parameter') return term;
    return passed({ form: 'plain', type, values: this.valuesOf(expression) });
  }

  /** The reference sees a constant in a structure or array only while all of it is constant, and not in a parameter. */
  private hidesConstants(expression: Expression): boolean {
    if (expression.kind !== 'field' && expression.kind !== 'index') return false;
    const root = rootOf(expression);
    return (
      this.callers.at(-1)?.parameters.includes(root) === true ||
      this.flow.values.get(root)?.every(({ kind }) => kind === 'constant') !== true
    );
  }

  private leaf(expression: Expression, values: Values): Term {
    if (this.hidesConstants(expression)) return { form: 'member', type: expression.type, values };
    return { form: this.substitution.looksPlain(expression) ? 'plain' : 'compound', type: expression.type, values };
  }

  private valuesOf(expression: Expression): Values {
    const { graph, places } = this;
    switch (expression.kind) {
      case 'constant':
        graph.spend(expression.values.length >> 6);
        return componentBases(expression.type).map((base, i) => literal(graph, base, expression.values[i]));
      case 'unary': {
        const negate = (expression.type as NumericType).base === 'float' ? 'neg' : 'ineg';
        return this.evaluate(expression.operand).map((value) =>
          graph.op(expression.operator === '-' ? negate : 'not', value),
        );
      }
      case 'binary':
        return this.binary(expression, this.evaluate(expression.left));
      case 'increment':
      case 'assign':
        return this.assign(expression);
      case 'conditional':
        return this.branch(
          expression.condition,
          () => this.evaluate(expression.whenTrue),
          () => this.evaluate(expression.whenFalse),
        );
      case 'sequence':
        this.evaluate(expression.left);
        return this.evaluate(expression.right);
      case 'construct':
        return construct(
          graph,
          expression.type,
          expression.args.map((arg) => this.evaluate(arg)),
          expression.args.map(({ type }) => type),
        );
      case 'builtin':
        return this.builtIn(expression);
      default:
        return places.read(this.locate(expression));
    }
  }

  private binary({ operator, left, right }: Of<'binary'>, first: Values): Values {
    if (isLazy(operator)) {
      const { graph } = this;
      const second = (): Values =>
        writtenVariables([right]).size > 0 ? this.apart(() => this.evaluate(right)) : this.evaluate(right);
      return operator === '&&'
        ? this.flow.branch(first[0], second, () => [graph.zero])
        : this.flow.branch(first[0], () => [graph.true], second);
    }
    return binary(this.graph, operator, [left.type, right.type], first, this.evaluate(right));
  }

  private assign(expression: Of<'assign' | 'increment'>): Values {
    const { graph, places } = this;
    const { type } = expression.target;
    const place = this.locate(expression.target);
    if (expression.kind === 'increment') {
      const before = places.read(place);
      const one = literal(graph, (type as NumericType).base, 1);
      const after = binary(graph, expression.operator === '++' ? '+' : '-', [type, type], before, [one]);
      this.write(expression.target, place, after);
      return expression.prefix ? after : before;
    }
    const { operator, target, value } = expression;
    const from = this.substitution.now;
    let term = this.termOf(value);
    if (operator !== undefined) {
      const before = places.read(place);
      term = mayRegroup(operator, type)
        ? this.terms.chain(operator, this.leaf(target, before), term)
        : {
            form: 'compound',
            type,
            values: binary(graph, operator, [type, value.type], before, this.terms.settle(term)),
          };
    }
    const result = this.terms.settle(term, target.kind !== 'swizzle');
    places.write(place, result);
    this.substitution.noteWrite(rootOf(target), { term, from });
    return result;
  }

  private builtIn({ name, args, type }: Of<'builtin'>): Values {
    const { graph } = this;
    if (name === 'modf') {
      const values = this.evaluate(args[0]);
      const wholes = values.map((value) => graph.op('trunc', value));
      this.write(args[1], this.locate(args[1]), wholes);
      return values.map((value, i) => graph.op('sub', value, wholes[i]));
    }
    const values = args.map((arg) => this.terms.settle(this.termOf(arg), REREADS_ARGUMENTS.has(name)));
    if (args[0].type.kind === 'sampler') return textureFunction(this, name, args[0].type, values, type.components);
    return numericFunction(
      graph,
      name,
      values,
      args.map((arg) => arg.type as NumericType),
    );
  }
}
