// Gives a page a `Math` with the same bits on every machine.
//
// JavaScript leaves the last bit of `Math.sin` and its kin to the engine. In Node it differs between x86-64 and Arm, and
// for `Math.pow` between versions, and a simulation grows that into another picture. Ours use only the operations that
// IEEE 754 fixes. Stored pictures depend on their results, so those must not change.
import * as exponential from './exponential.ts';
import * as hyperbolic from './hyperbolic.ts';
import * as trigonometric from './trigonometric.ts';

const FUNCTIONS = { ...exponential, ...hyperbolic, ...trigonometric };
type Name = keyof typeof FUNCTIONS;

/** Open intervals. Every other function takes all finite numbers. */
const DOMAINS: Partial<Record<Name, [above: number, below: number]>> = {
  log: [0, Infinity],
  log2: [0, Infinity],
  log10: [0, Infinity],
  log1p: [-1, Infinity],
  asin: [-1, 1],
  acos: [-1, 1],
  acosh: [1, Infinity],
  atanh: [-1, 1],
};

/** For zeros, infinities, NaN and the ends of a domain, the language fixes the result, so the engine's is kept. */
function withSpecialValues(name: Name): (x: number, y: number) => number {
  const [ours, engines] = [FUNCTIONS[name], Math[name]];
  const [above, below] = DOMAINS[name] ?? [-Infinity, Infinity];
  const isOrdinary = (x: number): boolean => x > above && x < below && x !== 0;
  if (engines.length === 1) return (x) => (isOrdinary((x = +x)) ? ours(x, 0) : engines(x, 0));
  return (x, y) => (isOrdinary((x = +x)) && isOrdinary((y = +y)) ? ours(x, y) : engines(x, y));
}

export const EXACT_MATH = Object.fromEntries(
  Object.keys(FUNCTIONS).map((name) => [name, withSpecialValues(name as Name)]),
) as Pick<Math, Name>;

export function installMath(global: typeof globalThis): void {
  Object.assign(global.Math, EXACT_MATH);
}
