// The state of the operations after the fragment shader: coverage, stencil, depth, blending and the colour mask.
import type { StencilFace } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import { boolean, float, int, uint } from '../../bindings/idl.ts';
import { command, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidOperation } from '../../context/errors.ts';
import { clampToUnit, FACES } from './raster-state.ts';

export const COMPARISONS = [GL.NEVER, GL.LESS, GL.EQUAL, GL.LEQUAL, GL.GREATER, GL.NOTEQUAL, GL.GEQUAL, GL.ALWAYS];
const STENCIL_OPERATIONS = [GL.KEEP, GL.ZERO, GL.REPLACE, GL.INCR, GL.DECR, GL.INVERT, GL.INCR_WRAP, GL.DECR_WRAP];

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

function setStencil({ fragment }: Context, face: number, values: Partial<StencilFace>): void {
  checkEnum('face', face, FACES);
  if (face !== GL.BACK) Object.assign(fragment.stencilFront, values);
  if (face !== GL.FRONT) Object.assign(fragment.stencilBack, values);
}

function stencilFunc(context: Context, face: number, func: number, reference: number, valueMask: number): void {
  checkEnum('comparison', func, COMPARISONS);
  setStencil(context, face, { func, reference, valueMask });
}

function stencilOp(context: Context, face: number, fail: number, depthFail: number, depthPass: number): void {
  for (const operation of [fail, depthFail, depthPass]) checkEnum('stencil operation', operation, STENCIL_OPERATIONS);
  setStencil(context, face, { fail, depthFail, depthPass });
}

function blendEquation(context: Context, rgb: number, alpha = rgb): void {
  const { blend } = context.fragment;
  const equations = context.hasPromoted('EXT_blend_minmax') ? WEBGL2_EQUATIONS : WEBGL1_EQUATIONS;
  checkEnum('blend equation', rgb, equations);
  checkEnum('blend equation', alpha, equations);
  blend.equationRgb = rgb;
  blend.equationAlpha = alpha;
}

function blendFunc(
  { version, fragment: { blend } }: Context,
  sourceRgb: number,
  destinationRgb: number,
  sourceAlpha = sourceRgb,
  destinationAlpha = destinationRgb,
): void {
  const destinationFactors = version === 1 ? WEBGL1_DESTINATION_FACTORS : FACTORS;
  checkEnum('source factor', sourceRgb, FACTORS);
  checkEnum('source factor', sourceAlpha, FACTORS);
  checkEnum('destination factor', destinationRgb, destinationFactors);
  checkEnum('destination factor', destinationAlpha, destinationFactors);
  const uses = (factors: number[]): boolean => factors.includes(sourceRgb) || factors.includes(destinationRgb);
  if (uses(CONSTANT_COLOR_FACTORS) && uses(CONSTANT_ALPHA_FACTORS)) {
    throw invalidOperation('the constant colour and the constant alpha cannot be factors together');
  }
  Object.assign(blend, { sourceRgb, destinationRgb, sourceAlpha, destinationAlpha });
}

/** Each field of a stencil face, with the parameters that report it for the front and the back. */
const STENCIL_PARAMETERS: [keyof StencilFace, number, number][] = [
  ['func', GL.STENCIL_FUNC, GL.STENCIL_BACK_FUNC],
  ['reference', GL.STENCIL_REF, GL.STENCIL_BACK_REF],
  ['valueMask', GL.STENCIL_VALUE_MASK, GL.STENCIL_BACK_VALUE_MASK],
  ['writeMask', GL.STENCIL_WRITEMASK, GL.STENCIL_BACK_WRITEMASK],
  ['fail', GL.STENCIL_FAIL, GL.STENCIL_BACK_FAIL],
  ['depthFail', GL.STENCIL_PASS_DEPTH_FAIL, GL.STENCIL_BACK_PASS_DEPTH_FAIL],
  ['depthPass', GL.STENCIL_PASS_DEPTH_PASS, GL.STENCIL_BACK_PASS_DEPTH_PASS],
];

export const fragmentState: Module = {
  webgl1: {
    calls: {
      sampleCoverage: command([float, boolean], ({ fragment }, value, invert) => {
        fragment.sampleCoverageValue = clampToUnit(value);
        fragment.sampleCoverageInvert = invert;
      }),
      stencilFunc: command([uint, int, uint], (context, func, reference, mask) =>
        stencilFunc(context, GL.FRONT_AND_BACK, func, reference, mask),
      ),
      stencilFuncSeparate: command([uint, uint, int, uint], stencilFunc),
      stencilOp: command([uint, uint, uint], (context, fail, depthFail, depthPass) =>
        stencilOp(context, GL.FRONT_AND_BACK, fail, depthFail, depthPass),
      ),
      stencilOpSeparate: command([uint, uint, uint, uint], stencilOp),
      stencilMask: command([uint], (context, writeMask) => setStencil(context, GL.FRONT_AND_BACK, { writeMask })),
      stencilMaskSeparate: command([uint, uint], (context, face, writeMask) =>
        setStencil(context, face, { writeMask }),
      ),
      depthFunc: command([uint], ({ fragment }, func) => {
        checkEnum('comparison', func, COMPARISONS);
        fragment.depthFunc = func;
      }),
      depthMask: command([boolean], ({ fragment }, mask) => {
        fragment.depthMask = mask;
      }),
      blendEquation: command([uint], blendEquation),
      blendEquationSeparate: command([uint, uint], blendEquation),
      blendFunc: command([uint, uint], blendFunc),
      blendFuncSeparate: command([uint, uint, uint, uint], blendFunc),
      // WebGL 1 clamps the colour when it is set; WebGL 2 leaves that to blending, as float buffers need.
      blendColor: command([float, float, float, float], ({ version, fragment }, red, green, blue, alpha) => {
        const stored = version === 1 ? clampToUnit : Number;
        fragment.blend.color = [stored(red), stored(green), stored(blue), stored(alpha)];
      }),
      colorMask: command([boolean, boolean, boolean, boolean], ({ fragment }, red, green, blue, alpha) => {
        fragment.colorMask = +red | (+green << 1) | (+blue << 2) | (+alpha << 3);
      }),
    },
    parameters: {
      [GL.SAMPLE_COVERAGE_VALUE]: ({ fragment }) => fragment.sampleCoverageValue,
      [GL.SAMPLE_COVERAGE_INVERT]: ({ fragment }) => fragment.sampleCoverageInvert,
      ...Object.fromEntries(
        STENCIL_PARAMETERS.flatMap(([field, front, back]) => [
          [front, ({ fragment }: Context) => fragment.stencilFront[field]],
          [back, ({ fragment }: Context) => fragment.stencilBack[field]],
        ]),
      ),
      [GL.DEPTH_FUNC]: ({ fragment }) => fragment.depthFunc,
      [GL.DEPTH_WRITEMASK]: ({ fragment }) => fragment.depthMask,
      [GL.BLEND_EQUATION_RGB]: ({ fragment }) => fragment.blend.equationRgb,
      [GL.BLEND_EQUATION_ALPHA]: ({ fragment }) => fragment.blend.equationAlpha,
      [GL.BLEND_SRC_RGB]: ({ fragment }) => fragment.blend.sourceRgb,
      [GL.BLEND_DST_RGB]: ({ fragment }) => fragment.blend.destinationRgb,
      [GL.BLEND_SRC_ALPHA]: ({ fragment }) => fragment.blend.sourceAlpha,
      [GL.BLEND_DST_ALPHA]: ({ fragment }) => fragment.blend.destinationAlpha,
      [GL.BLEND_COLOR]: ({ fragment }) => Float32Array.from(fragment.blend.color),
      [GL.COLOR_WRITEMASK]: ({ fragment }) => [1, 2, 4, 8].map((bit) => (fragment.colorMask & bit) !== 0),
    },
  },
};
