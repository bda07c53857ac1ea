// Copies of the state that a draw's description only lends. A copy is never changed, and serves until the state differs.
import {
  type BlendState,
  copyDrawBufferState,
  type DrawDescription,
  type FragmentState,
  type RasterState,
  type StencilFace,
} from './draw.ts';

function sameRaster(a: RasterState, b: RasterState): boolean {
  return (
    a.viewport === b.viewport &&
    a.scissor === b.scissor &&
    Object.is(a.depthNear, b.depthNear) &&
    Object.is(a.depthFar, b.depthFar) &&
    a.upperLeftOrigin === b.upperLeftOrigin &&
    a.zeroToOneDepth === b.zeroToOneDepth &&
    a.depthClamp === b.depthClamp &&
    a.clipDistances === b.clipDistances &&
    a.scissorTest === b.scissorTest &&
    a.cullEnabled === b.cullEnabled &&
    a.cullFace === b.cullFace &&
    a.frontFace === b.frontFace &&
    a.outlineTriangles === b.outlineTriangles &&
    a.polygonOffsetLine === b.polygonOffsetLine &&
    a.polygonOffsetFill === b.polygonOffsetFill &&
    Object.is(a.polygonOffsetFactor, b.polygonOffsetFactor) &&
    Object.is(a.polygonOffsetUnits, b.polygonOffsetUnits) &&
    Object.is(a.polygonOffsetClamp, b.polygonOffsetClamp) &&
    a.lineWidth === b.lineWidth &&
    a.rasterizerDiscard === b.rasterizerDiscard
  );
}

function sameStencil(a: StencilFace, b: StencilFace): boolean {
  return (
    a.func === b.func &&
    a.reference === b.reference &&
    a.valueMask === b.valueMask &&
    a.writeMask === b.writeMask &&
    a.fail === b.fail &&
    a.depthFail === b.depthFail &&
    a.depthPass === b.depthPass
  );
}

function sameBlend(a: BlendState, b: BlendState): boolean {
  return (
    a.enabled === b.enabled &&
    a.equationRgb === b.equationRgb &&
    a.equationAlpha === b.equationAlpha &&
    a.sourceRgb === b.sourceRgb &&
    a.destinationRgb === b.destinationRgb &&
    a.sourceAlpha === b.sourceAlpha &&
    a.destinationAlpha === b.destinationAlpha &&
    a.color === b.color
  );
}

/** Draw buffers with states of their own are rare, and always count as changed. */
function sameFragment(a: FragmentState, b: FragmentState): boolean {
  return (
    a.colorMask === b.colorMask &&
    a.alphaToCoverage === b.alphaToCoverage &&
    a.sampleCoverage === b.sampleCoverage &&
    a.sampleCoverageValue === b.sampleCoverageValue &&
    a.sampleCoverageInvert === b.sampleCoverageInvert &&
    a.stencilTest === b.stencilTest &&
    a.depthTest === b.depthTest &&
    a.depthFunc === b.depthFunc &&
    a.depthMask === b.depthMask &&
    sameStencil(a.stencilFront, b.stencilFront) &&
    sameStencil(a.stencilBack, b.stencilBack) &&
    sameBlend(a.blend, b.blend) &&
    a.laterBuffers === null &&
    b.laterBuffers === null
  );
}

function copyFragment(state: FragmentState): FragmentState {
  const copy = { ...state };
  copy.stencilFront = { ...state.stencilFront };
  copy.stencilBack = { ...state.stencilBack };
  copy.blend = { ...state.blend };
  copy.laterBuffers &&= copy.laterBuffers.map(copyDrawBufferState);
  return copy;
}

export class StateCopies {
  /** Null before the first `update`. */
  raster: RasterState | null = null;
  fragment: FragmentState | null = null;

  update({ raster, fragment }: Pick<DrawDescription, 'raster' | 'fragment'>): void {
    if (this.raster === null || !sameRaster(this.raster, raster)) this.raster = { ...raster };
    if (this.fragment === null || !sameFragment(this.fragment, fragment)) this.fragment = copyFragment(fragment);
  }
}
