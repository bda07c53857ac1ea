// The pipeline's state in a new context (OpenGL ES 3.0, section 6.2).
import { GL } from '../formats/enums.ts';
import type { FragmentState, RasterState, StencilFace } from './draw.ts';

export function initialRasterState(width: number, height: number): RasterState {
  return {
    viewport: { x: 0, y: 0, width, height },
    depthNear: 0,
    depthFar: 1,
    upperLeftOrigin: false,
    zeroToOneDepth: false,
    depthClamp: false,
    clipDistances: 0,
    scissorTest: false,
    scissor: { x: 0, y: 0, width, height },
    cullEnabled: false,
    cullFace: GL.BACK,
    frontFace: GL.CCW,
    outlineTriangles: false,
    polygonOffsetLine: false,
    polygonOffsetFill: false,
    polygonOffsetFactor: 0,
    polygonOffsetUnits: 0,
    polygonOffsetClamp: 0,
    lineWidth: 1,
    rasterizerDiscard: false,
  };
}

function initialStencilFace(): StencilFace {
  return {
    func: GL.ALWAYS,
    reference: 0,
    valueMask: 0xffffffff,
    writeMask: 0xffffffff,
    fail: GL.KEEP,
    depthFail: GL.KEEP,
    depthPass: GL.KEEP,
  };
}

export function initialFragmentState(): FragmentState {
  return {
    alphaToCoverage: false,
    sampleCoverage: false,
    sampleCoverageValue: 1,
    sampleCoverageInvert: false,
    stencilTest: false,
    stencilFront: initialStencilFace(),
    stencilBack: initialStencilFace(),
    depthTest: false,
    depthFunc: GL.LESS,
    depthMask: true,
    blend: {
      enabled: false,
      equationRgb: GL.FUNC_ADD,
      equationAlpha: GL.FUNC_ADD,
      sourceRgb: GL.ONE,
      destinationRgb: GL.ZERO,
      sourceAlpha: GL.ONE,
      destinationAlpha: GL.ZERO,
      color: [0, 0, 0, 0],
    },
    colorMask: 0b1111,
    laterBuffers: null,
  };
}
