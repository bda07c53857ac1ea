// Lowers a shader as always, and adds a probe at each step: every assignment, decision, call, derivative and lookup.
import {
  BOOL,
  componentBases,
  type Expression,
  INT,
  type NumericType,
  type Statement,
  type Type,
  type UserFunction,
  type Variable,
} from '../glsl/index.ts';
import type { Node, ProbeCall, TextureCall, Values } from '../ir/node.ts';
import { isLongChain } from '../lower/nesting.ts';
import type { Place } from '../lower/places.ts';
import { forEachPart, type Of, type Syntax, targetsOf } from '../lower/syntax.ts';
import { RegroupingLowering } from '../rounding/expressions/regrouping-lowering.ts';
import type { Term } from '../rounding/expressions/term.ts';
import type { LoweringArguments } from '../rounding/order.ts';
import { hazardOf } from './hazards.ts';
import type { Site, SiteKind } from './sites.ts';

/** Of a larger value, a probe copies out this many scalars. */
export const MOST_COMPONENTS = 256;
const DERIVATIVES = ['dFdx', 'dFdy', 'fwidth'];

type Typed = readonly [type: Type, values: Values];

interface Probe {
  /** The first `results` of them have just been made. */
  readonly values?: readonly Typed[];
  readonly results?: number;
  /** A mask of the lanes in which the probe fires, if not in all. */
  readonly when?: Node;
  /** The texture node of a lookup. */
  readonly lookup?: Node;
}

/** The statements and expressions that steer a shader, each with its site. */
function findDecisions(roots: readonly Syntax[]): Map<Syntax, { kind: SiteKind; line: number }> {
  const decisions = new Map<Syntax, { kind: SiteKind; line: number }>();
  forEachPart(roots, (node) => {
    const add = (part: Syntax | undefined, kind: SiteKind): unknown =>
      part && decisions.set(part, { kind, line: node.line });
    if (node.kind === 'if' || node.kind === 'loop') add(node.condition, { kind: 'branch', keyword: node.kind });
    if (node.kind === 'conditional') add(node.condition, { kind: 'branch', keyword: '?' });
    if (node.kind === 'switch') add(node.selector, { kind: 'branch', keyword: 'switch' });
    if (node.kind === 'loop') add(node, { kind: 'loop' });
    if (node.kind === 'return' && node.value !== undefined) add(node.value, { kind: 'return' });
    else if (node.kind === 'return' || node.kind === 'break' || node.kind === 'continue' || node.kind === 'discard')
      add(node, { kind: 'jump', keyword: node.kind });
  });
  return decisions;
}

const isGlobal = ({ storage }: Variable): boolean => storage === 'global' || storage === 'out';

const isVector = (type: Type): boolean => type.kind === 'numeric' && type.columns === 1;

export class StepLowering extends RegroupingLowering {
  private readonly decisions: ReturnType<typeof findDecisions>;
  // GLSL has no recursion, so these hold until the expression around theirs has been lowered.
  private readonly terms = new Map<Expression, Term>();
  private readonly located = new Map<Expression, Place>();
  private readonly finished = new WeakMap<Term, Values>();
  private readonly callLines: number[] = [];

  constructor(
    private readonly sites: Site[],
    ...args: LoweringArguments
  ) {
    super(...args);
    const { globals, functions } = this.program[this.stage];
    this.decisions = findDecisions([...globals, ...functions.flatMap(({ body }) => body)]);
    this.graph.keepsDeadCode = true;
  }

  protected override execute(statement: Statement): void {
    const decision = this.decisions.get(statement);
    if (decision !== undefined) this.probe(decision.kind, decision.line, () => ({}));
    super.execute(statement);
  }

  protected override declare(statement: Of<'declare'>): void {
    super.declare(statement);
    const { variable, line, initializer } = statement;
    if (initializer === undefined) return;
    this.probe({ kind: 'assignment', path: [variable.name], isGlobal: isGlobal(variable) }, line, () => ({
      values: [this.read(this.places.of(variable))],
      results: 1,
    }));
  }

  protected override inline<Result>(callee: UserFunction, evaluate: (value: Expression) => Result): Result | Values {
    const line = this.callLines.at(-1);
    const given = callee.parameters.filter(({ direction }) => direction !== 'out');
    if (line !== undefined) {
      this.probe({ kind: 'call', name: callee.name, parameters: given.map(({ name }) => name) }, line, () => ({
        values: given.map((parameter) => this.read(this.places.of(parameter))),
        results: given.length,
      }));
    }
    return super.inline(callee, evaluate);
  }

  protected override termOf(expression: Expression): Term {
    if (expression.kind === 'call') this.callLines.push(expression.line);
    const term = super.termOf(expression);
    if (expression.kind === 'call') this.callLines.pop();
    this.terms.set(expression, term);
    if (expression.kind === 'builtin') this.probeBuiltIn(expression);
    this.probeHazard(expression);
    for (const target of targetsOf(expression)) this.probeAssignment(target, expression.line);
    const decision = this.decisions.get(expression);
    if (decision !== undefined)
      this.probe(decision.kind, decision.line, () => ({ values: [this.resultOf(expression)], results: 1 }));
    return term;
  }

  protected override finish(term: Term, isAssigned?: boolean): Values {
    const values = super.finish(term, isAssigned);
    this.finished.set(term, values);
    return values;
  }

  protected override locate(expression: Expression): Place {
    const place = super.locate(expression);
    this.located.set(expression, place);
    if (expression.kind === 'index' && expression.index.kind !== 'constant') this.probeIndex(expression);
    return place;
  }

  /** A write to some components of a vector shows the whole vector. */
  private probeAssignment(target: Expression, line: number): void {
    const swizzle = target.kind === 'swizzle' ? target.components.map((at) => 'xyzw'[at]).join('') : undefined;
    let whole = target;
    while ((whole.kind === 'swizzle' || whole.kind === 'index') && isVector(whole.target.type)) whole = whole.target;
    const path: (string | null)[] = [];
    const indices: Expression[] = [];
    let part = whole;
    for (; part.kind === 'field' || part.kind === 'index'; part = part.target) {
      if (part.kind === 'field') path.unshift(`.${part.field.name}`);
      else path.unshift('[', null, ']');
      if (part.kind === 'index') indices.unshift(part.index);
    }
    const { variable } = part as Of<'variable'>;
    path.unshift(variable.name);
    this.probe({ kind: 'assignment', path, swizzle, isGlobal: isGlobal(variable) }, line, () => ({
      values: [this.read(this.located.get(whole)!), ...indices.map((index) => this.resultOf(index))],
      results: 1,
    }));
  }

  private probeBuiltIn(expression: Of<'builtin'>): void {
    const { name, args, line } = expression;
    const values = (): Typed[] => [expression, ...args].map((part) => this.resultOf(part));
    if (DERIVATIVES.includes(name))
      this.probe({ kind: 'derivative', name }, line, () => ({ values: values(), results: 1 }));
    if (args[0].type.kind !== 'sampler' || name === 'textureSize') return;
    const [lookup] = this.resultOf(expression)[1][0].args;
    const usesDerivatives = this.stage === 'fragment' && !/Fetch|Lod|Grad/.test(name);
    this.probe({ kind: 'lookup', name, usesDerivatives }, line, () => ({ values: values(), results: 1, lookup }));
  }

  private probeHazard(expression: Expression): void {
    const hazard = hazardOf(expression);
    // The links of a long chain are lowered in a loop, and have no terms to look at.
    if (hazard === undefined || isLongChain(expression)) return;
    const [formula, where] = hazard.undefined ?? [];
    this.probe({ kind: 'operation', name: hazard.name, where }, expression.line, () => {
      const { library, graph } = this;
      const any = (masks: Values): Node => masks.reduce((a, b) => graph.op('or', a, b), graph.zero);
      const [result, ...operands] = [expression, ...hazard.operands].map((part) => this.resultOf(part));
      const isUndefined = any(formula === undefined ? [] : library.each(formula, ...operands.map(([, all]) => all)));
      const floats = (expression.type as NumericType).base === 'float' ? result[1] : [];
      const when = any([isUndefined, ...library.each('not(abs(x) < Infinity)', floats)]);
      return { values: [result, ...operands, [BOOL, [isUndefined]]], results: 1, when };
    });
  }

  private probeIndex({ target, index, line }: Of<'index'>): void {
    const type = target.type as Extract<Type, { kind: 'array' | 'numeric' }>;
    const count = type.kind === 'array' ? type.length : type.columns > 1 ? type.columns : type.rows;
    this.probe({ kind: 'operation', name: '[]', where: `the index is outside 0 to ${count - 1}` }, line, () => {
      const { library, graph } = this;
      const given = this.resultOf(index);
      const [x] = given[1];
      const when = graph.op('uge', x, graph.bits(count));
      const clamped = library.formula('imin(imax(x, 0), last)', { x, last: graph.bits(count - 1) });
      return { values: [[INT, [clamped]], given, [BOOL, [when]]], when };
    });
  }

  /** One that became part of a longer sum or product has no nodes of its own, and gets them here. */
  private resultOf(expression: Expression): Typed {
    const term = this.terms.get(expression)!;
    return [expression.type, this.finished.get(term) ?? super.finish(term)];
  }

  private read(place: Place): Typed {
    return [place.type, this.places.read(place)];
  }

  private probe(kind: SiteKind, line: number, describe: () => Probe): void {
    const { graph, callStack, sites } = this;
    graph.aside(() => {
      const { values = [], results = 0, when, lookup } = describe();
      const mask = graph.op('and', this.flow.running, when ?? graph.true);
      if (mask.known === 0) return;
      const call: ProbeCall = {
        site: sites.length,
        line,
        results: values.flatMap(([type], at) =>
          componentBases(type)
            .slice(0, MOST_COMPONENTS)
            .map((base) => at < results && base === 'float'),
        ),
        isAlarm: when !== undefined,
        lookup: lookup?.detail as TextureCall | undefined,
      };
      const within = { function: callStack.at(-1)?.name ?? 'main', depth: Math.max(callStack.length - 1, 0) };
      sites.push({ ...kind, line, ...within, types: values.map(([type]) => type) });
      const scalars = values.flatMap(([, all]) => all.slice(0, MOST_COMPONENTS));
      graph.append('probe', [mask, ...scalars, ...(lookup?.args ?? [])], call);
    });
  }
}
