// The state of blending and the colour mask. WebGL's own calls set it for all draw buffers, and
// OES_draw_buffers_indexed for one.
import { copyDrawBufferState, drawBufferState, type DrawBufferState } from '../../../core/descriptions/draw.ts';
import { GL, SECONDARY_FACTORS } from '../../../core/formats/enums.ts';
import { MAX_DRAW_BUFFERS } from '../../../core/layouts/limits.ts';
import { boolean, float, uint } from '../../bindings/idl.ts';
import { command, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import type { Executable } from '../../objects/program.ts';
import { clampToUnit } from './raster-state.ts';

/** In place of a draw buffer's index. */
export const ALL_BUFFERS = -1;

const WEBGL1_EQUATIONS = [GL.FUNC_ADD, GL.FUNC_SUBTRACT, GL.FUNC_REVERSE_SUBTRACT];
const WEBGL2_EQUATIONS = [...WEBGL1_EQUATIONS, GL.MIN, GL.MAX];
const CONSTANT_COLOR_FACTORS: number[] = [GL.CONSTANT_COLOR, GL.ONE_MINUS_CONSTANT_COLOR];
const CONSTANT_ALPHA_FACTORS: number[] = [GL.CONSTANT_ALPHA, GL.ONE_MINUS_CONSTANT_ALPHA];
const WEBGL1_DESTINATION_FACTORS = [
  ...[GL.ZERO, GL.ONE, ...CONSTANT_COLOR_FACTORS, ...CONSTANT_ALPHA_FACTORS],
  ...[GL.SRC_COLOR, GL.ONE_MINUS_SRC_COLOR, GL.SRC_ALPHA, GL.ONE_MINUS_SRC_ALPHA],
  ...[GL.DST_COLOR, GL.ONE_MINUS_DST_COLOR, GL.DST_ALPHA, GL.ONE_MINUS_DST_ALPHA],
];
const FACTORS = [...WEBGL1_DESTINATION_FACTORS, GL.SRC_ALPHA_SATURATE];
const EXTENDED_FACTORS = [...FACTORS, ...Object.values(SECONDARY_FACTORS)];

export function checkDrawBufferIndex(index: number): void {
  if (index >= MAX_DRAW_BUFFERS) throw invalidValue(`draw buffers go from 0 to ${MAX_DRAW_BUFFERS - 1}`);
}

/** The states that a call for this index changes. */
function statesToChange({ fragment }: Context, index: number): DrawBufferState[] {
  if (index === ALL_BUFFERS) return fragment.laterBuffers === null ? [fragment] : [fragment, ...fragment.laterBuffers];
  checkDrawBufferIndex(index);
  fragment.laterBuffers ??= Array.from({ length: MAX_DRAW_BUFFERS - 1 }, () => copyDrawBufferState(fragment));
  return [drawBufferState(fragment, index)];
}

export function setBlend(context: Context, index: number, values: Partial<DrawBufferState['blend']>): void {
  for (const { blend } of statesToChange(context, index)) Object.assign(blend, values);
}

export function blendEquation(context: Context, index: number, equationRgb: number, equationAlpha = equationRgb): void {
  checkDrawBufferIndex(index);
  const equations = context.hasPromoted('EXT_blend_minmax') ? WEBGL2_EQUATIONS : WEBGL1_EQUATIONS;
  checkEnum('blend equation', equationRgb, equations);
  checkEnum('blend equation', equationAlpha, equations);
  setBlend(context, index, { equationRgb, equationAlpha });
}

/** WebGL 1.0, "Blending With Constant Color". */
function checkConstantFactors(rgbFactors: readonly number[]): void {
  const uses = (factors: number[]): boolean => rgbFactors.some((factor) => factors.includes(factor));
  if (uses(CONSTANT_COLOR_FACTORS) && uses(CONSTANT_ALPHA_FACTORS)) {
    throw invalidOperation('the constant colour and the constant alpha cannot be factors together');
  }
}

const isSecondary = (factor: number): boolean =>
  factor === SECONDARY_FACTORS.SRC1_ALPHA_WEBGL ||
  (factor >= SECONDARY_FACTORS.SRC1_COLOR_WEBGL && factor <= SECONDARY_FACTORS.ONE_MINUS_SRC1_ALPHA_WEBGL);

function hasSecondaryFactor({ blend }: DrawBufferState): boolean {
  return (
    isSecondary(blend.sourceRgb) ||
    isSecondary(blend.destinationRgb) ||
    isSecondary(blend.sourceAlpha) ||
    isSecondary(blend.destinationAlpha)
  );
}

/** WEBGL_blend_func_extended. Its factors limit the draw buffers even while blending is off. */
function checkSecondSource({ fragment, raster, framebuffers, drawTarget }: Context, { linked }: Executable): void {
  if (framebuffers.draw?.drawBuffers.some((buffer, index) => index > 0 && buffer !== GL.NONE)) {
    throw invalidOperation('with a SRC1 blend factor, only draw buffer 0 can be in use');
  }
  const isWritten =
    drawTarget.colors.some((color) => color !== null) && fragment.colorMask !== 0 && !raster.rasterizerDiscard;
  if (isWritten && fragment.blend.enabled && hasSecondaryFactor(fragment) && linked.secondaryOutput === undefined) {
    throw invalidOperation('a SRC1 blend factor needs a fragment shader with a second colour');
  }
}

/** What a draw requires of the factors. The rule about the two constants also holds between its buffers. */
export function checkBlending(context: Context, executable: Executable): void {
  const { fragment } = context;
  if (hasSecondaryFactor(fragment) || fragment.laterBuffers?.some(hasSecondaryFactor))
    checkSecondSource(context, executable);
  if (fragment.laterBuffers === null) return;
  checkConstantFactors(
    context.drawTarget.colors.flatMap((attachment, index) => {
      const { enabled, sourceRgb, destinationRgb } = drawBufferState(fragment, index).blend;
      return attachment !== null && enabled ? [sourceRgb, destinationRgb] : [];
    }),
  );
}

export function blendFunc(
  context: Context,
  index: number,
  sourceRgb: number,
  destinationRgb: number,
  sourceAlpha = sourceRgb,
  destinationAlpha = destinationRgb,
): void {
  checkDrawBufferIndex(index);
  const isExtended = context.extensions.has('WEBGL_blend_func_extended');
  const sourceFactors = isExtended ? EXTENDED_FACTORS : FACTORS;
  const destinationFactors = context.version === 1 && !isExtended ? WEBGL1_DESTINATION_FACTORS : sourceFactors;
  checkEnum('source factor', sourceRgb, sourceFactors);
  checkEnum('source factor', sourceAlpha, sourceFactors);
  checkEnum('destination factor', destinationRgb, destinationFactors);
  checkEnum('destination factor', destinationAlpha, destinationFactors);
  checkConstantFactors([sourceRgb, destinationRgb]);
  setBlend(context, index, { sourceRgb, destinationRgb, sourceAlpha, destinationAlpha });
}

export function colorMask(
  context: Context,
  index: number,
  red: boolean,
  green: boolean,
  blue: boolean,
  alpha: boolean,
): void {
  for (const state of statesToChange(context, index))
    state.colorMask = +red | (+green << 1) | (+blue << 2) | (+alpha << 3);
}

/** `getParameter` gives these for draw buffer 0, and `getIndexedParameter` for any. */
export const DRAW_BUFFER_STATE: Readonly<Record<number, (state: DrawBufferState) => unknown>> = {
  [GL.BLEND_EQUATION_RGB]: ({ blend }) => blend.equationRgb,
  [GL.BLEND_EQUATION_ALPHA]: ({ blend }) => blend.equationAlpha,
  [GL.BLEND_SRC_RGB]: ({ blend }) => blend.sourceRgb,
  [GL.BLEND_DST_RGB]: ({ blend }) => blend.destinationRgb,
  [GL.BLEND_SRC_ALPHA]: ({ blend }) => blend.sourceAlpha,
  [GL.BLEND_DST_ALPHA]: ({ blend }) => blend.destinationAlpha,
  [GL.COLOR_WRITEMASK]: (state) => [1, 2, 4, 8].map((bit) => (state.colorMask & bit) !== 0),
};

export const blendState: Module = {
  webgl1: {
    calls: {
      blendEquation: command([uint], (context, both) => blendEquation(context, ALL_BUFFERS, both)),
      blendEquationSeparate: command([uint, uint], (context, rgb, alpha) =>
        blendEquation(context, ALL_BUFFERS, rgb, alpha),
      ),
      blendFunc: command([uint, uint], (context, source, destination) =>
        blendFunc(context, ALL_BUFFERS, source, destination),
      ),
      blendFuncSeparate: command(
        [uint, uint, uint, uint],
        (context, sourceRgb, destinationRgb, sourceAlpha, destinationAlpha) =>
          blendFunc(context, ALL_BUFFERS, sourceRgb, destinationRgb, sourceAlpha, destinationAlpha),
      ),
      // WebGL 1 clamps the colour when it is set; WebGL 2 leaves that to blending, as float buffers need.
      blendColor: command([float, float, float, float], ({ version, fragment }, red, green, blue, alpha) => {
        const stored = version === 1 ? clampToUnit : Number;
        fragment.blend.color = [stored(red), stored(green), stored(blue), stored(alpha)];
      }),
      colorMask: command([boolean, boolean, boolean, boolean], (context, red, green, blue, alpha) =>
        colorMask(context, ALL_BUFFERS, red, green, blue, alpha),
      ),
    },
    parameters: {
      [GL.BLEND_COLOR]: ({ fragment }) => Float32Array.from(fragment.blend.color),
      ...Object.fromEntries(
        Object.entries(DRAW_BUFFER_STATE).map(([name, read]) => [name, ({ fragment }: Context) => read(fragment)]),
      ),
    },
  },
};
