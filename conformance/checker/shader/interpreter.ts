// Runs a shader's typed tree on ranges, and so bounds every result that GLSL ES allows for it.
import type { Expression, Shader, Statement, Type, Variable } from '../../../rasterizer/compiler/glsl/index.ts';
import { Unjudged } from '../tolerances.ts';
import { round, subtract } from './arithmetic.ts';
import { callBuiltIn } from './built-ins.ts';
import { derivative } from './derivatives.ts';
import { branchOf, type Flow, isEmpty, merged, type Waiting } from './flow.ts';
import { equal, not } from './integers.ts';
import {
  type Accuracy,
  inAllLanes,
  join,
  type Lanes,
  type Mask,
  MEDIUMP,
  ONE,
  UNDEFINED,
  type Value,
  whereMayBe,
  ZERO,
} from './lanes.ts';
import { binary, construct, unary } from './operators.ts';
import { elementOf, partOf, type Place } from './places.ts';
import { isReduced } from './precision.ts';
import type { Widening } from './widening.ts';

type Of<Kind> = Extract<Expression | Statement, { kind: Kind }>;

/** What a shader is run with. */
export interface Invocations {
  lanes: number;
  accuracy: Accuracy;
  /** Whether `mediump` may have only the precision that the specification asks of it. */
  reduces: boolean;
  /** For an input, a uniform or a block. It is asked once for each that is used. */
  inputOf(variable: Variable): Value;
  /** `together` has the lanes whose whole quad is certain to make the call. */
  lookUp(call: Of<'builtin'>, args: Value[], mask: Mask, together: () => Mask): Value;
  /** Is told how many operations have been made, in all lanes together. */
  spend(work: number): void;
  widening?: Widening;
}

export interface Results {
  /** The outputs that the shader has written, by name. */
  outputs: Map<string, Value>;
  discarded: Lanes;
}

/** Kept among the variables. */
const [RETURNED, DISCARDED, CHOSEN] = ['returned', 'discarded', 'chosen'];

/** A lane that may have left a loop this many times over, and may still be in it, is given up. */
const MOST_TURNS_IN_DOUBT = 1024;

const zerosOf = ({ components }: Type): Value => Array<Lanes>(components).fill(ZERO);
const typesOf = (expressions: readonly Expression[]): Type[] => expressions.map(({ type }) => type);
const holdsFloats = (type: Type): boolean => type.kind === 'numeric' && type.base === 'float';

class Interpreter {
  /** The lanes that have come this far. Absent after a jump. */
  #flow: Flow | undefined;
  /** Everywhere else that lanes may be. */
  readonly #elsewhere: Waiting[] = [];
  readonly #targets: Partial<Record<'break' | 'continue' | 'return', Waiting>> = {};
  readonly #inputs = new Map<Variable | Expression, Value>();
  readonly #given: Invocations;
  readonly #all: Mask;
  readonly #givenUp: Mask;
  #work = 0;

  constructor(given: Invocations) {
    [this.#given, this.#all, this.#givenUp] = [given, new Uint8Array(given.lanes).fill(1), new Uint8Array(given.lanes)];
    this.#flow = { mask: this.#all, variables: new Map([[DISCARDED, [ZERO]]]) };
  }

  run({ active, globals, main }: Shader): Results {
    const outputs = [...active].filter(({ storage }) => storage === 'out');
    // WebGL starts every variable at zero.
    for (const variable of outputs) this.#variables.set(variable, zerosOf(variable.type));
    this.#execute(globals);
    this.#upTo('return', main.line, () => this.#execute(main.body));
    this.#given.spend(this.#work);
    const kept = this.#givenUp.map((isGivenUp) => 1 - isGivenUp);
    const final = (variable: Variable | string, otherwise: Lanes): Value =>
      this.#variables
        .get(variable)!
        .map((lanes) => (isEmpty(this.#givenUp) ? lanes : join(lanes, kept, otherwise, this.#givenUp)));
    return {
      outputs: new Map(outputs.map((variable) => [variable.name, final(variable, UNDEFINED)])),
      discarded: final(DISCARDED, inAllLanes(0, 1))[0],
    };
  }

  get #variables(): Flow['variables'] {
    return this.#flow!.variables;
  }

  #merge(a: Flow | undefined, b: Flow | undefined, line: number): Flow | undefined {
    const { widening } = this.#given;
    if (a !== undefined && b !== undefined) this.#work += 4 * this.#all.length;
    return merged(
      a,
      b,
      widening &&
        ((joined, ...from) => {
          widening.inherited = widening.lineOf(from);
          widening.note([joined], line);
        }),
    );
  }

  /** Runs `action`, after which the lanes that made that jump in it join the others again. */
  #upTo(jump: 'break' | 'continue' | 'return', line: number, action: (waiting: Waiting) => void): void {
    const [outer, waiting] = [this.#targets[jump], {} as Waiting];
    this.#elsewhere.push((this.#targets[jump] = waiting));
    action(waiting);
    this.#elsewhere.pop();
    this.#targets[jump] = outer;
    this.#flow = this.#merge(this.#flow, waiting.flow, line);
  }

  #jump(jump: 'break' | 'continue' | 'return', line: number): void {
    const waiting = this.#targets[jump]!;
    [waiting.flow, this.#flow] = [this.#merge(waiting.flow, this.#flow, line), undefined];
  }

  #branch(condition: Lanes, line: number, whenTrue: () => void, whenFalse: () => void): void {
    const flow = this.#flow!;
    if (condition.length === 2 && condition[0] === condition[1]) return condition[0] === 1 ? whenTrue() : whenFalse();
    const [taking, skipping] = [1, 0].map((value) => whereMayBe(condition, value, flow.mask));
    if (isEmpty(skipping)) return whenTrue();
    if (isEmpty(taking)) return whenFalse();
    const other: Waiting = { flow: branchOf(flow, skipping) };
    this.#elsewhere.push(other);
    this.#flow = { ...flow, mask: taking };
    whenTrue();
    [this.#flow, other.flow] = [other.flow, this.#flow];
    whenFalse();
    this.#elsewhere.pop();
    this.#flow = this.#merge(this.#flow, other.flow, line);
  }

  /** The lanes that are here for certain, with all of their quad. */
  #together(): Mask {
    const masks = this.#elsewhere.flatMap(({ flow }) => flow?.mask ?? []);
    if (masks.length === 0) return this.#flow!.mask;
    const certain = this.#flow!.mask.map((isIn, lane) => isIn & Number(masks.every((mask) => mask[lane] === 0)));
    return certain.map((_, lane) => certain[lane] & certain[lane ^ 1] & certain[lane ^ 2] & certain[lane ^ 3]);
  }

  #execute(statements: readonly Statement[]): void {
    for (const statement of statements) if (this.#flow !== undefined) this.#executeOne(statement);
  }

  #executeOne(statement: Statement): void {
    const { kind, line } = statement;
    if (this.#given.widening !== undefined) this.#given.widening.inherited = undefined;
    if (kind === 'expression') this.#evaluate(statement.expression);
    else if (kind === 'block') this.#execute(statement.body);
    else if (kind === 'loop') this.#loop(statement);
    else if (kind === 'switch') this.#switch(statement);
    // The lane goes on, as its neighbours may still need it for their derivatives.
    else if (kind === 'discard') this.#variables.set(DISCARDED, [ONE]);
    else if (kind === 'declare') {
      const { variable, initializer } = statement;
      const value = initializer === undefined ? zerosOf(variable.type) : this.#evaluate(initializer);
      this.#variables.set(variable, value);
    } else if (kind === 'if') {
      const [whenTrue, whenFalse] = [statement.whenTrue, statement.whenFalse].map((body) => () => this.#execute(body));
      this.#branch(this.#evaluate(statement.condition)[0], line, whenTrue, whenFalse);
    } else {
      const value = kind === 'return' && statement.value !== undefined ? this.#evaluate(statement.value) : undefined;
      if (value !== undefined) this.#variables.set(RETURNED, value);
      this.#jump(kind, line);
    }
  }

  #loop({ setup, testFirst, condition, step, body, line }: Of<'loop'>): void {
    this.#execute(setup);
    this.#upTo('break', line, (left) => {
      for (let [turn, inDoubt] = [0, 0]; this.#flow !== undefined; turn++) {
        if (condition !== undefined && (testFirst || turn > 0)) {
          this.#branch(
            this.#evaluate(condition)[0],
            line,
            () => {},
            () => this.#jump('break', line),
          );
        }
        this.#upTo('continue', line, () => this.#execute(body));
        if (this.#flow === undefined) break;
        if (step !== undefined) this.#evaluate(step);
        this.#given.spend(this.#work + 1);
        this.#work = 0;
        const { mask } = this.#flow as Flow;
        const isInDoubt = left.flow !== undefined && mask.every((isIn, lane) => isIn <= left.flow!.mask[lane]);
        if (!isInDoubt || ++inDoubt < MOST_TURNS_IN_DOUBT) continue;
        mask.forEach((isIn, lane) => (this.#givenUp[lane] |= isIn));
        this.#jump('break', line);
      }
    });
  }

  #switch({ selector, cases, line }: Of<'switch'>): void {
    const [chosen] = this.#evaluate(selector);
    const flow = this.#flow!;
    const labels = cases.flatMap(({ value }) => value ?? []);
    const unlabelled = labels.reduce(
      (mask, value) => whereMayBe(not(equal(chosen, inAllLanes(value))), 1, mask),
      flow.mask,
    );
    const entries = cases.map(({ value }): Waiting => ({
      flow: branchOf(flow, value === undefined ? unlabelled : whereMayBe(chosen, value, flow.mask)),
    }));
    this.#elsewhere.push(...entries);
    this.#flow = undefined;
    this.#upTo('break', line, (left) => {
      if (labels.length === cases.length) left.flow = branchOf(flow, unlabelled);
      cases.forEach(({ body }, at) => {
        [this.#flow, entries[at].flow] = [this.#merge(this.#flow, entries[at].flow, line), undefined];
        this.#execute(body);
      });
    });
    this.#elsewhere.length -= entries.length;
  }

  #accuracyOf(expression: Expression): Accuracy {
    return this.#given.reduces && isReduced(expression) ? MEDIUMP : this.#given.accuracy;
  }

  #evaluate(expression: Expression): Value {
    const { widening, reduces } = this.#given;
    const outer = widening?.inherited;
    if (widening !== undefined) widening.inherited = undefined;
    let value = this.#valueOf(expression);
    const isRead = expression.kind === 'variable' || expression.kind === 'field' || expression.kind === 'index';
    if (reduces && isRead && holdsFloats(expression.type) && isReduced(expression)) {
      value = value.map((lanes) => round(lanes.slice(), MEDIUMP));
    }
    if (expression.kind === 'binary' || expression.kind === 'builtin')
      this.#work += 16 + value.length * value[0].length;
    if (widening !== undefined) {
      widening.note(value, expression.line);
      widening.inherited ??= outer;
    }
    return value;
  }

  #valueOf(expression: Expression): Value {
    switch (expression.kind) {
      case 'constant':
        return this.#once(expression, () =>
          expression.unfolded === undefined
            ? expression.values.map((value) => inAllLanes(value))
            : this.#evaluate(expression.unfolded),
        );
      case 'variable':
        return this.#read(expression.variable);
      case 'index':
      case 'field':
      case 'swizzle':
        return this.#placeOf(expression).read();
      case 'unary':
        return unary(
          expression.operator,
          this.#evaluate(expression.operand),
          expression.type as Parameters<typeof unary>[2],
        );
      case 'increment':
      case 'assign':
        return this.#assign(expression);
      case 'binary': {
        const { operator, left, right, line } = expression;
        const first = this.#evaluate(left);
        const second = (): Value => this.#evaluate(right);
        if (operator === '&&') return this.#choose(first[0], line, second, () => [ZERO]);
        if (operator === '||') return this.#choose(first[0], line, () => [ONE], second);
        return binary(operator, [first, second()], typesOf([left, right]), this.#accuracyOf(expression));
      }
      case 'conditional': {
        const [whenTrue, whenFalse] = [expression.whenTrue, expression.whenFalse].map(
          (side) => () => this.#evaluate(side),
        );
        return this.#choose(this.#evaluate(expression.condition)[0], expression.line, whenTrue, whenFalse);
      }
      case 'sequence':
        this.#evaluate(expression.left);
        return this.#evaluate(expression.right);
      case 'construct':
        return construct(
          expression.type,
          expression.args.map((one) => this.#evaluate(one)),
          typesOf(expression.args),
        );
      case 'call':
        return this.#call(expression);
      case 'builtin':
        return this.#callBuiltIn(expression);
    }
  }

  #once(key: Variable | Expression, make: () => Value): Value {
    if (!this.#inputs.has(key)) this.#inputs.set(key, make());
    return this.#inputs.get(key)!;
  }

  #read(variable: Variable): Value {
    const isInput = variable.storage === 'in' || variable.storage === 'uniform' || variable.storage === 'block';
    if (isInput) return this.#once(variable, () => this.#given.inputOf(variable));
    return this.#variables.get(variable) ?? zerosOf(variable.type);
  }

  #choose(condition: Lanes, line: number, ...sides: (() => Value)[]): Value {
    const [whenTrue, whenFalse] = sides.map((side) => () => {
      const value = side();
      this.#variables.set(CHOSEN, value);
    });
    this.#branch(condition, line, whenTrue, whenFalse);
    return this.#take(CHOSEN);
  }

  #take(name: string): Value {
    const value = this.#variables.get(name) ?? [];
    this.#variables.delete(name);
    return value;
  }

  #assign(expression: Of<'assign' | 'increment'>): Value {
    const { target, type } = expression;
    const place = this.#placeOf(target);
    const [operator, operand, operandType] =
      expression.kind === 'assign'
        ? [expression.operator, this.#evaluate(expression.value), expression.value.type]
        : [expression.operator[0] as '+' | '-', [ONE], type];
    const before = operator === undefined ? [] : place.read();
    const value =
      operator === undefined
        ? operand
        : binary(operator, [before, operand], [type, operandType], this.#accuracyOf(expression));
    place.write(value);
    return expression.kind === 'increment' && !expression.prefix ? before : value;
  }

  #placeOf(expression: Expression): Place {
    if (expression.kind === 'variable') {
      const { variable } = expression;
      return { read: () => this.#read(variable), write: (value) => this.#variables.set(variable, value) };
    }
    if (expression.kind !== 'index' && expression.kind !== 'field' && expression.kind !== 'swizzle') {
      const value = this.#evaluate(expression);
      return { read: () => value, write() {} };
    }
    const whole = this.#placeOf(expression.target);
    if (expression.kind === 'swizzle') return partOf(whole, expression.components);
    const size = expression.type.components;
    const from = (start: number): Place =>
      partOf(
        whole,
        Array.from({ length: size }, (_, at) => start + at),
      );
    if (expression.kind === 'field') return from(expression.field.offset);
    const [index] = this.#evaluate(expression.index);
    const count = expression.target.type.components / size;
    const isPlain = index.length === 2 && index[0] === index[1] && index[0] >= 0 && index[0] < count;
    return isPlain ? from(index[0] * size) : elementOf(whole, index, count, this.#all.length);
  }

  #call({ callee: { parameters, body, returnType }, args, line }: Of<'call'>): Value {
    const places = args.map((one, at) =>
      parameters[at].direction === 'out' || parameters[at].direction === 'inout'
        ? this.#placeOf(one)
        : this.#evaluate(one),
    );
    const callers = this.#variables.size;
    places.forEach((place, at) => {
      const { direction, type } = parameters[at];
      this.#variables.set(
        parameters[at],
        Array.isArray(place) ? place : direction === 'out' ? zerosOf(type) : place.read(),
      );
    });
    this.#upTo('return', line, () => {
      this.#execute(body);
      this.#flow?.variables.set(RETURNED, zerosOf(returnType));
    });
    const [value, written] = [this.#take(RETURNED), parameters.map((parameter) => this.#read(parameter))];
    // A map keeps its keys in order, so the function's own variables are the last.
    for (const variable of [...this.#variables.keys()].slice(callers)) this.#variables.delete(variable);
    places.forEach((place, at) => Array.isArray(place) || place.write(written[at]));
    return value;
  }

  #callBuiltIn(call: Of<'builtin'>): Value {
    const { name } = call;
    const [accuracy, types] = [this.#accuracyOf(call), typesOf(call.args)];
    if (name.startsWith('interpolateAt')) throw new Unjudged(`a shader calls ${name}`);
    if (name === 'modf') {
      const value = this.#evaluate(call.args[0]);
      const whole = callBuiltIn('trunc', [value], types, accuracy);
      this.#placeOf(call.args[1]).write(whole);
      return value.map((lanes, at) => subtract(lanes, whole[at], accuracy));
    }
    const args = call.args.map((one) => this.#evaluate(one));
    if (types[0].kind === 'sampler') return this.#given.lookUp(call, args, this.#flow!.mask, () => this.#together());
    if (!/^(dFd|fwidth)/.test(name)) return callBuiltIn(name, args, types, accuracy);
    const together = this.#together();
    return args[0].map((lanes) => derivative(name, lanes, together, accuracy));
  }
}

export const runShader = (shader: Shader, given: Invocations): Results => new Interpreter(given).run(shader);
