// Blending (OpenGL ES 3.0, section 4.1.7), in whichever arithmetic the colour buffer's format calls for.
import type { Vector } from '../../compiler/wasm/index.ts';
import type { DrawBufferState } from '../../core/descriptions/draw.ts';
import { GL, SECONDARY_FACTORS } from '../../core/formats/enums.ts';
import type { PixelFormat } from '../../core/formats/formats.ts';
import type { Arithmetic } from './blend-arithmetic.ts';

/** An equation and its two factors, as GL enums. */
interface BlendFunction {
  readonly equation: number;
  readonly source: number;
  readonly destination: number;
}

export interface BlendKey {
  readonly rgb: BlendFunction;
  readonly alpha: BlendFunction;
  /** Whether the reference may rearrange the equation to save a product, which rounds differently. */
  readonly rearranges: boolean;
}

export type BlendInputs<Part> = Readonly<Record<'source' | 'secondary' | 'destination' | 'constant', readonly Part[]>>;

type Factor = readonly [input: keyof BlendInputs<never>, channels: 'color' | 'alpha'];

/** Table 4.2 of the specification: each factor, the factor that is one minus it, and what it reads. */
const FACTORS: readonly (readonly [number, number, Factor | null])[] = [
  [GL.ONE, GL.ZERO, null],
  [GL.SRC_COLOR, GL.ONE_MINUS_SRC_COLOR, ['source', 'color']],
  [GL.SRC_ALPHA, GL.ONE_MINUS_SRC_ALPHA, ['source', 'alpha']],
  [GL.DST_COLOR, GL.ONE_MINUS_DST_COLOR, ['destination', 'color']],
  [GL.DST_ALPHA, GL.ONE_MINUS_DST_ALPHA, ['destination', 'alpha']],
  [GL.CONSTANT_COLOR, GL.ONE_MINUS_CONSTANT_COLOR, ['constant', 'color']],
  [GL.CONSTANT_ALPHA, GL.ONE_MINUS_CONSTANT_ALPHA, ['constant', 'alpha']],
  [SECONDARY_FACTORS.SRC1_COLOR_WEBGL, SECONDARY_FACTORS.ONE_MINUS_SRC1_COLOR_WEBGL, ['secondary', 'color']],
  [SECONDARY_FACTORS.SRC1_ALPHA_WEBGL, SECONDARY_FACTORS.ONE_MINUS_SRC1_ALPHA_WEBGL, ['secondary', 'alpha']],
];

/** What factors come to in a buffer with no alpha, whose alpha reads as 1. */
const OPAQUE_FACTORS: Readonly<Record<number, number | undefined>> = {
  [GL.DST_ALPHA]: GL.ONE,
  [GL.ONE_MINUS_DST_ALPHA]: GL.ZERO,
};

function blendFunction(equation: number, source: number, destination: number): BlendFunction {
  const ignoresFactors = equation === GL.MIN || equation === GL.MAX;
  return ignoresFactors ? { equation, source: GL.ONE, destination: GL.ONE } : { equation, source, destination };
}

export function blendKey(state: DrawBufferState['blend'], { channels }: PixelFormat): BlendKey {
  const hasAlpha = channels.length === 4;
  const seen = (factor: number): number => (hasAlpha ? factor : (OPAQUE_FACTORS[factor] ?? factor));
  const rgb = blendFunction(state.equationRgb, seen(state.sourceRgb), seen(state.destinationRgb));
  const alpha = hasAlpha ? blendFunction(state.equationAlpha, state.sourceAlpha, state.destinationAlpha) : rgb;
  const rearranges = channels.length === 1 || (rgb.source === rgb.destination && alpha.source === alpha.destination);
  return { rgb, alpha, rearranges };
}

/** Whether a factor is one minus something other than 1. */
export function hasInverseFactor({ rgb, alpha }: BlendKey): boolean {
  const factors = [rgb.source, rgb.destination, alpha.source, alpha.destination];
  return FACTORS.some(([, inverse, reads]) => reads !== null && factors.includes(inverse));
}

function factorOf<Part extends Vector>(
  math: Arithmetic<Part>,
  inputs: BlendInputs<Part>,
  name: number,
): readonly Part[] {
  const { source, destination } = inputs;
  const everywhere = (part: Part): Part[] => source.map(() => part);
  const row = FACTORS.find(([plain, inverse]) => name === plain || name === inverse);
  if (row === undefined) {
    const saturated = math.min(math.alphaOf(source), math.oneMinus(math.alphaOf(destination)));
    return math.withAlpha(everywhere(saturated), everywhere(math.one));
  }
  const [plain, , reads] = row;
  const color = reads === null ? everywhere(math.one) : inputs[reads[0]];
  const factor = reads?.[1] === 'alpha' ? everywhere(math.alphaOf(color)) : color;
  return name === plain ? factor : factor.map(math.oneMinus);
}

/** Table 4.1. */
function combine<Part extends Vector>(math: Arithmetic<Part>, equation: number, source: Part, destination: Part): Part {
  if (equation === GL.FUNC_REVERSE_SUBTRACT) return math.subtract(destination, source);
  if (equation === GL.FUNC_SUBTRACT) return math.subtract(source, destination);
  return (equation === GL.MIN ? math.min : equation === GL.MAX ? math.max : math.add)(source, destination);
}

/** One part of the result with a single product, where the reference finds a way. */
function rearranged<Part extends Vector>(
  math: Arithmetic<Part>,
  { equation, source, destination }: BlendFunction,
  [from, onto]: readonly Part[],
  [sourceFactor, destinationFactor]: readonly Part[],
): Part | undefined {
  if (source === destination)
    return math.isFloat ? math.multiply(combine(math, equation, from, onto), sourceFactor) : undefined;
  const row = FACTORS.find((pair) => pair.includes(source) && pair.includes(destination));
  if (row === undefined) return undefined;
  const sourceIsPlain = row[0] === source;
  if (equation === GL.FUNC_ADD) {
    return sourceIsPlain ? math.lerp?.(onto, from, sourceFactor) : math.lerp?.(from, onto, destinationFactor);
  }
  if (!math.isFloat) return undefined;
  const product = math.multiply(math.add(from, onto), sourceIsPlain ? sourceFactor : destinationFactor);
  return sourceIsPlain ? combine(math, equation, product, onto) : combine(math, equation, from, product);
}

/** The destination's alpha must be 1 where the buffer has none. */
export function blend<Part extends Vector>(
  math: Arithmetic<Part>,
  key: BlendKey,
  inputs: BlendInputs<Part>,
): readonly Part[] {
  const factors = (['source', 'destination'] as const).map((side) =>
    math.withAlpha(factorOf(math, inputs, key.rgb[side]), factorOf(math, inputs, key.alpha[side])),
  );
  const apply = (func: BlendFunction): Part[] =>
    inputs.source.map((source, i) => {
      const colors = [source, inputs.destination[i]];
      const weights = factors.map((factor) => factor[i]);
      const [from, onto] = colors.map((color, side) => math.multiply(color, weights[side]));
      const short = key.rearranges ? rearranged(math, func, colors, weights) : undefined;
      return short ?? combine(math, func.equation, from, onto);
    });
  return math.withAlpha(apply(key.rgb), apply(key.alpha));
}
