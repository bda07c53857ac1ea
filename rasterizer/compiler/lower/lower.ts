// What each statement and expression means (GLSL ES 3.00, chapters 5 and 6). This walks the typed tree in the order in
// which it runs, and makes the graph. An expression gives one node for each of its scalars, and every call is inlined.
import {
  componentBases,
  type Expression,
  type NumericType,
  type Program,
  type Stage,
  type Statement,
  type UserFunction,
} from '../glsl/index.ts';
import { Graph } from '../ir/graph.ts';
import type { Node, Values } from '../ir/node.ts';
import { BUILT_INS } from './built-ins.ts';
import { construct, literal } from './constructors.ts';
import { type Assignable, Flow } from './flow.ts';
import { interpolate, isInterpolation } from './interpolation.ts';
import { type Definitions, Library } from './library.ts';
import { isLongChain, Nesting } from './nesting.ts';
import { binary } from './operators.ts';
import { type Place, Places } from './places.ts';
import {
  chainLinks,
  isShortCircuit,
  isWrittenBack,
  type Of,
  returnsEarly,
  rootOf,
  writtenVariables,
} from './syntax.ts';
import { textureFunction } from './textures.ts';

export class Lowering {
  readonly graph = new Graph();
  readonly places: Places;
  protected readonly flow = new Flow(this.graph);
  protected readonly nesting = new Nesting(this.graph);
  protected readonly library: Library;
  /** The functions that are being inlined, outermost first. */
  protected readonly callStack: UserFunction[] = [];

  constructor(
    readonly program: Program,
    readonly stage: Stage,
    builtIns: Definitions = BUILT_INS,
  ) {
    this.places = new Places(this.graph, this.flow, program);
    this.library = new Library(this.graph, builtIns);
  }

  // Statements.

  run(statements: readonly Statement[]): Values {
    this.flow.sequence(statements, (statement) => {
      this.nesting.enter(statement);
      this.execute(statement);
      this.nesting.leave(statement);
    });
    return [];
  }

  protected execute(statement: Statement): unknown {
    const { flow } = this;
    switch (statement.kind) {
      case 'declare':
        return this.declare(statement);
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
        if (values !== undefined) flow.values.set(this.callStack[this.callStack.length - 1], values);
        return flow.jump('return');
      }
      case 'discard':
        return flow.discard();
      default:
        return flow.jump(statement.kind);
    }
  }

  protected declare({ variable, initializer }: Of<'declare'>): void {
    this.places.declare(variable, initializer && this.evaluate(initializer));
  }

  private loop(statement: Of<'loop'>): void {
    const { flow } = this;
    const { setup, testFirst, condition, step, body, line } = statement;
    const exit = (): Values => this.run([{ kind: 'break', line }]);
    const test = (): unknown => condition && flow.branch(this.evaluate(condition)[0], () => [], exit);
    const iterate = (): unknown => flow.jumpTarget('continue', () => this.run(body));
    const advance = (): unknown => step && this.evaluate(step);
    const written: Assignable[] = [...writtenVariables([{ ...statement, setup: [] }]), ...this.callStack.slice(-1)];
    this.run(setup);
    flow.loop(written, () => flow.sequence(testFirst ? [test, iterate, advance] : [iterate, test], (part) => part()));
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
    const matched = matches.reduce((a, b) => graph.op('or', a, b));
    const unmatched = graph.op('not', matched);
    this.flow.cases(
      all.map(({ value, body }, i) => ({
        match: value === undefined ? unmatched : matches[i],
        run: () => this.run(body),
      })),
    );
  }

  // Calls. Arguments are copied in, the body runs, and `out` parameters are copied back (section 6.1.1).

  call(callee: UserFunction, args: readonly Expression[]): Values {
    const { places } = this;
    const scope = places.openScope();
    const { inputs, targets } = this.evaluateArguments(callee, args, (arg) => this.evaluate(arg));
    callee.parameters.forEach((parameter, i) => places.declare(parameter, inputs[i]));
    const result = this.inline(callee, (value) => this.evaluate(value));
    this.copyOut(callee, targets);
    places.closeScope(scope);
    return result;
  }

  /** From left to right: the value that each parameter starts with, if any, and the place that it is copied back to. */
  protected evaluateArguments<Input>(
    { parameters }: UserFunction,
    args: readonly Expression[],
    evaluate: (arg: Expression) => Input,
  ): { inputs: (Input | Values | undefined)[]; targets: Place[] } {
    const targets: Place[] = [];
    const inputs = args.map((arg, i) => {
      if (!isWrittenBack(parameters[i])) return evaluate(arg);
      targets[i] = this.locate(arg);
      return parameters[i].direction === 'inout' ? this.places.read(targets[i]) : undefined;
    });
    this.flow.countCall();
    return { inputs, targets };
  }

  /** Runs a function's body. If its only `return` is its last statement, no jump is needed: `evaluate` gives the result. */
  protected inline<Result>(callee: UserFunction, evaluate: (value: Expression) => Result): Result | Values {
    const { flow } = this;
    const { returnType, body } = callee;
    const last = body.at(-1);
    const final = last?.kind === 'return' && !returnsEarly(callee) ? last.value : undefined;
    let result: Result | Values | undefined;
    flow.values.set(callee, new Array<Node>(returnType.components).fill(this.graph.zero));
    this.callStack.push(callee);
    flow.call(() => {
      this.run(final === undefined ? body : body.slice(0, -1));
      result = final && evaluate(final);
    });
    this.callStack.pop();
    result ??= flow.values.get(callee) as Values;
    flow.values.delete(callee);
    return result;
  }

  /** `targets` has a place for each parameter that is written back. */
  protected copyOut({ parameters }: UserFunction, targets: readonly Place[]): void {
    const { places } = this;
    targets.forEach((target, i) => places.write(target, places.read(places.of(parameters[i]))));
  }

  // Expressions.

  protected evaluate(expression: Expression): Values {
    this.nesting.enter(expression);
    const values = this.valuesOf(expression);
    this.nesting.leave(expression);
    return values;
  }

  protected valuesOf(expression: Expression): Values {
    const { graph } = this;
    switch (expression.kind) {
      case 'constant':
        return this.constant(expression);
      case 'unary': {
        const negate = (expression.type as NumericType).base === 'float' ? 'neg' : 'ineg';
        return this.evaluate(expression.operand).map((value) =>
          graph.op(expression.operator === '-' ? negate : 'not', value),
        );
      }
      case 'binary':
        return isLongChain(expression)
          ? this.chain(expression)
          : this.binary(expression, this.evaluate(expression.left));
      case 'increment':
        return this.increment(expression);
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
        if (isInterpolation(expression.name)) return this.interpolateAt(expression);
        return expression.name === 'modf' ? this.modf(expression) : this.builtIn(expression);
      default:
        return this.places.read(this.locate(expression));
    }
  }

  /** Where a variable, or a part of any value, is to be read or written. */
  protected locate(expression: Expression): Place {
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
        const unsigned = (index.type as NumericType).base === 'uint';
        return places.element(this.locate(target), this.evaluate(index)[0], unsigned);
      }
      default:
        return places.temporary(this.evaluate(expression), expression.type);
    }
  }

  protected constant({ type, values }: Of<'constant'>): Values {
    this.graph.countWork(values.length >> 6);
    return componentBases(type).map((base, i) => literal(this.graph, base, values[i]));
  }

  /** `first` is the value of the left side. `&&` and `||` evaluate the right side only in the lanes that need it. */
  private binary({ operator, left, right }: Of<'binary'>, first: Values): Values {
    const { graph, flow } = this;
    if (!isShortCircuit(operator))
      return binary(this.library, operator, [left.type, right.type], first, this.evaluate(right));
    const second = (): Values => this.evaluate(right);
    return operator === '&&'
      ? flow.branch(first[0], second, () => [graph.zero])
      : flow.branch(first[0], () => [graph.true], second);
  }

  private chain(expression: Of<'binary'>): Values {
    const links = chainLinks(expression);
    return links.reduceRight((left, link) => this.binary(link, left), this.evaluate(links[links.length - 1].left));
  }

  private increment({ operator, prefix, target, target: { type } }: Of<'increment'>): Values {
    const place = this.locate(target);
    const before = this.places.read(place);
    const one = literal(this.graph, (type as NumericType).base, 1);
    const after = binary(this.library, operator === '++' ? '+' : '-', [type, type], before, [one]);
    this.places.write(place, after);
    return prefix ? after : before;
  }

  protected assign({ operator, target, value }: Of<'assign'>): Values {
    const place = this.locate(target);
    let result = this.evaluate(value);
    if (operator !== undefined)
      result = binary(this.library, operator, [target.type, value.type], this.places.read(place), result);
    this.places.write(place, result);
    return result;
  }

  protected builtIn(
    { name, args, type }: Of<'builtin'>,
    evaluate = (arg: Expression): Values => this.evaluate(arg),
  ): Values {
    const values = args.map(evaluate);
    if (args[0].type.kind === 'sampler')
      return textureFunction(this.library, this, name, args[0].type, values, type.components);
    return this.library.call(
      name,
      values,
      args.map((arg) => arg.type as NumericType),
    );
  }

  /** The first argument is a varying, or an element of one, and stands for itself and not for its value. */
  private interpolateAt({ name, args }: Of<'builtin'>): Values {
    const { graph, places, program } = this;
    const input = rootOf(args[0]);
    const indices: Expression[] = [];
    for (let part = args[0]; part.kind === 'index'; part = part.target) indices.unshift(part.index);
    const chosen = indices.map((index) => this.evaluate(index)[0]);
    const where = args.length > 1 ? this.evaluate(args[1]) : [];
    const whole = places.temporary(interpolate(graph, program, name, input, where), input.type);
    const isUnsigned = (i: number): boolean => (indices[i].type as NumericType).base === 'uint';
    return places.read(chosen.reduce((place, index, i) => places.element(place, index, isUnsigned(i)), whole));
  }

  /** The one built-in function that writes to an argument. */
  private modf({ args }: Of<'builtin'>): Values {
    const { graph } = this;
    const values = this.evaluate(args[0]);
    const wholes = values.map((value) => graph.op('trunc', value));
    this.places.write(this.locate(args[1]), wholes);
    return values.map((value, i) => graph.op('sub', value, wholes[i]));
  }
}
