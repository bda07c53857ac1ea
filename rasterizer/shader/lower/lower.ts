// Walks the checked tree in the order in which it runs, and makes the graph. Every call is inlined.
import {
  componentBases,
  type Expression,
  type NumericType,
  type Program,
  type Stage,
  type Statement,
  type UserFunction,
} from '../../glsl/index.ts';
import { Graph } from '../graph/graph.ts';
import type { Node } from '../graph/node.ts';
import { SHADER_LIMITS, ShaderTooLarge } from '../limits.ts';
import { numericFunction } from './built-ins.ts';
import { Flow, type Holder } from './flow.ts';
import { binary, construct, literal } from './operators.ts';
import { type Place, Places } from './places.ts';
import { isWrittenBack, writtenVariables } from './syntax.ts';
import { textureFunction } from './textures.ts';

type Values = readonly Node[];
type Of<Kind> = Extract<Expression | Statement, { kind: Kind }>;

export class Lowering {
  readonly graph = new Graph();
  private readonly flow = new Flow(this.graph);
  readonly places: Places;
  private readonly callers: UserFunction[] = [];
  private depth = 0;

  constructor(
    readonly program: Program,
    readonly stage: Stage,
  ) {
    this.places = new Places(this.graph, this.flow, program);
  }

  run(statements: readonly Statement[]): Values {
    this.flow.sequence(statements, (statement) => {
      this.descend();
      this.execute(statement);
      this.depth--;
    });
    return [];
  }

  call(callee: UserFunction, args: readonly Expression[]): Values {
    const { flow, places } = this;
    const { parameters, returnType } = callee;
    const passed = args.map((arg, i) => {
      if (!isWrittenBack(parameters[i])) return { values: this.evaluate(arg) };
      const place = this.locate(arg);
      return { place, values: parameters[i].direction === 'inout' ? places.read(place) : undefined };
    });
    const outer = new Set(flow.values.keys());
    parameters.forEach((parameter, i) => places.declare(parameter, passed[i].values));
    flow.values.set(callee, new Array<Node>(returnType.components).fill(this.graph.zero));
    this.callers.push(callee);
    flow.call(() => this.run(callee.body));
    this.callers.pop();
    const result = flow.values.get(callee) as Values;
    passed.forEach(({ place }, i) => place && places.write(place, places.read(places.of(parameters[i]))));
    for (const holder of flow.values.keys()) if (!outer.has(holder)) flow.values.delete(holder);
    return result;
  }

  private descend(): void {
    this.graph.spend(0.25);
    if (++this.depth > SHADER_LIMITS.depth) throw new ShaderTooLarge(SHADER_LIMITS.depth, 'levels of nesting');
  }

  private execute(statement: Statement): unknown {
    const { flow } = this;
    switch (statement.kind) {
      case 'declare':
        return this.places.declare(statement.variable, statement.initializer && this.evaluate(statement.initializer));
      case 'expression':
        return this.evaluate(statement.expression);
      case 'block':
        return this.run(statement.body);
      case 'if':
        return flow.branch(
          this.evaluate(statement.condition)[0],
          () => this.run(statement.whenTrue),
          () => this.run(statement.whenFalse),
        );
      case 'loop':
        return this.loop(statement);
      case 'switch':
        return this.switch(statement);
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
      flow.branch(
        this.evaluate(condition)[0],
        () => [],
        () => this.run([{ kind: 'break', line }]),
      );
    const work = (): unknown => flow.landing('continue', () => this.run(body));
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
        run: () => this.run(body),
      })),
    );
  }

  private locate(expression: Expression): Place {
    const { places } = this;
    switch (expression.kind) {
      case 'variable':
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
    this.descend();
    const values = this.valuesOf(expression);
    this.depth--;
    return values;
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
        return this.binary(expression);
      case 'increment':
      case 'assign':
        return this.assign(expression);
      case 'conditional':
        return this.flow.branch(
          this.evaluate(expression.condition)[0],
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
      case 'call':
        return this.call(expression.callee, expression.args);
      case 'builtin':
        return this.builtIn(expression);
      default:
        return places.read(this.locate(expression));
    }
  }

  private binary({ operator, left, right }: Of<'binary'>): Values {
    const first = this.evaluate(left);
    if (operator === '&&')
      return this.flow.branch(
        first[0],
        () => this.evaluate(right),
        () => [this.graph.zero],
      );
    if (operator === '||')
      return this.flow.branch(
        first[0],
        () => [this.graph.true],
        () => this.evaluate(right),
      );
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
      places.write(place, after);
      return expression.prefix ? after : before;
    }
    const { operator, value } = expression;
    const operand = this.evaluate(value);
    const result =
      operator === undefined ? operand : binary(graph, operator, [type, value.type], places.read(place), operand);
    places.write(place, result);
    return result;
  }

  private builtIn({ name, args, type }: Of<'builtin'>): Values {
    const { graph } = this;
    if (name === 'modf') {
      const values = this.evaluate(args[0]);
      const wholes = values.map((value) => graph.op('trunc', value));
      this.places.write(this.locate(args[1]), wholes);
      return values.map((value, i) => graph.op('sub', value, wholes[i]));
    }
    const values = args.map((arg) => this.evaluate(arg));
    if (args[0].type.kind === 'sampler') return textureFunction(this, name, args[0].type, values, type.components);
    return numericFunction(
      graph,
      name,
      values,
      args.map((arg) => arg.type as NumericType),
    );
  }
}
