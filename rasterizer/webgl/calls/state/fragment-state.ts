// The state of the operations after the fragment shader: coverage, stencil and depth.
import type { StencilFace } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import { boolean, float, int, uint } from '../../bindings/idl.ts';
import { command, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum } from '../../context/errors.ts';
import { clampToUnit, FACES } from './raster-state.ts';

export const COMPARISONS = [GL.NEVER, GL.LESS, GL.EQUAL, GL.LEQUAL, GL.GREATER, GL.NOTEQUAL, GL.GEQUAL, GL.ALWAYS];
const STENCIL_OPERATIONS = [GL.KEEP, GL.ZERO, GL.REPLACE, GL.INCR, GL.DECR, GL.INVERT, GL.INCR_WRAP, GL.DECR_WRAP];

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
    },
  },
};
