// Numbers, lengths and angles: their units, and `calc()` with the other mathematical functions.
import { DEGREES, PIXELS } from '../../css/values.ts';
import { splitTerms, type Term } from './syntax.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What relative units refer to. */
export interface UnitContext {
  readonly viewport: Size;
  /** How many pixels an `em`, `rem`, `ex`, `ch` or `lh` has. */
  fontUnit(unit: string): number;
}

export interface Quantity {
  readonly kind: 'number' | 'length' | 'angle';
  readonly hasPercentage: boolean;
  /** In pixels or degrees. `base` is what 100% stands for. */
  at(base: number): number;
}

export const DEFAULT_FONT_SIZE = 16;
const CONSTANTS: Record<string, number> = { pi: Math.PI, e: Math.E, infinity: Infinity, '-infinity': -Infinity };
const ROUNDINGS: Record<string, (value: number) => number> = {
  nearest: Math.round,
  up: Math.ceil,
  down: Math.floor,
  'to-zero': Math.trunc,
};
const FUNCTIONS: Record<string, (...values: number[]) => number> = {
  calc: (value) => value,
  '-webkit-calc': (value) => value,
  '(': (value) => value,
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  sqrt: Math.sqrt,
  clamp: (least, value, most) => Math.max(least, Math.min(value, most)),
  mod: (value, step) => value - step * Math.floor(value / step),
  rem: (value, step) => value % step,
};

/** For media queries, and for telling whether a value is valid. */
export function initialUnits(viewport: Size): UnitContext {
  return { viewport, fontUnit: (unit) => (/ex|ch/.test(unit) ? DEFAULT_FONT_SIZE / 2 : DEFAULT_FONT_SIZE) };
}

function pixelsOf(unit: string, context: UnitContext): number | undefined {
  if (Object.hasOwn(PIXELS, unit)) return PIXELS[unit];
  if (/^r?(em|ex|ch|lh)$/.test(unit)) return context.fontUnit(unit);
  // No toolbar ever slides away, so the small, large and dynamic viewports are the same.
  const axis = /^(?:[sld]?v|cq)(w|h|i|b|min|max)$/.exec(unit)?.[1];
  if (axis === undefined) return undefined;
  const { width, height } = context.viewport;
  if (axis === 'min' || axis === 'max') return Math[axis](width, height) / 100;
  return (axis === 'w' || axis === 'i' ? width : height) / 100;
}

function constant(kind: Quantity['kind'], value: number): Quantity {
  return { kind, hasPercentage: false, at: () => value };
}

function combine(kind: Quantity['kind'], operands: Quantity[], apply: (...values: number[]) => number): Quantity {
  const at = (base: number): number => apply(...operands.map((operand) => operand.at(base)));
  return operands.some(({ hasPercentage }) => hasPercentage)
    ? { kind, hasPercentage: true, at }
    : constant(kind, at(0));
}

/** Undefined if the term is no valid quantity. A percentage counts as a length. */
export function quantityOf(term: Term | undefined, context: UnitContext): Quantity | undefined {
  if (term?.type === 'function') return callOf(term, context);
  if (term?.type !== 'number') return undefined;
  const { value, unit } = term;
  if (unit === '') return constant('number', value);
  if (unit === '%') return { kind: 'length', hasPercentage: true, at: (base) => (base * value) / 100 };
  if (Object.hasOwn(DEGREES, unit)) return constant('angle', value * DEGREES[unit]);
  const pixels = pixelsOf(unit, context);
  return pixels === undefined ? undefined : constant('length', value * pixels);
}

function callOf({ name, terms }: Term, context: UnitContext): Quantity | undefined {
  if (name === 'env')
    return terms[0]?.name.startsWith('safe-area-') ? constant('length', 0) : expressionOf(terms.slice(2), context);
  const runs = splitTerms(terms, ',');
  let apply = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : undefined;
  if (name === 'round') {
    const round = ROUNDINGS[Object.hasOwn(ROUNDINGS, runs[0][0]?.name) ? runs.shift()![0].name : 'nearest'];
    apply = (value, step = 1) => round(value / step) * step;
  }
  const operands = runs.map((run) => expressionOf(run, context));
  if (apply === undefined || operands.length < Math.max(1, /^m(in|ax)$/.test(name) ? 1 : apply.length))
    return undefined;
  if (!operands.every((operand): operand is Quantity => operand !== undefined && operand.kind === operands[0]!.kind))
    return undefined;
  return combine(operands[0].kind, operands, apply);
}

function expressionOf(terms: Term[], context: UnitContext): Quantity | undefined {
  if (terms.length === 1) {
    const [term] = terms;
    if (term.type === 'ident' && Object.hasOwn(CONSTANTS, term.name)) return constant('number', CONSTANTS[term.name]);
    return term.type === 'block' ? callOf(term, context) : quantityOf(term, context);
  }
  const lastOf = (operators: string): number =>
    terms.findLastIndex(({ type, name }) => type === 'other' && operators.includes(name));
  const index = lastOf('+-') >= 0 ? lastOf('+-') : lastOf('*/');
  if (index < 0) return undefined;
  const left = expressionOf(terms.slice(0, index), context);
  const right = expressionOf(terms.slice(index + 1), context);
  if (left === undefined || right === undefined) return undefined;
  const operands = [left, right];
  const isAlike = left.kind === right.kind;
  switch (terms[index].name) {
    case '+':
      return isAlike ? combine(left.kind, operands, (a, b) => a + b) : undefined;
    case '-':
      return isAlike ? combine(left.kind, operands, (a, b) => a - b) : undefined;
    case '*':
      if (left.kind !== 'number' && right.kind !== 'number') return undefined;
      return combine(left.kind === 'number' ? right.kind : left.kind, operands, (a, b) => a * b);
    default:
      if (!isAlike && right.kind !== 'number') return undefined;
      return combine(isAlike ? 'number' : left.kind, operands, (a, b) => a / b);
  }
}
