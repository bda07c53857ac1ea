// The faults that the catalogue must catch. Each is one edit of the rasterizer's source, made only in a copy.

export interface Fault {
  name: string;
  /** The group of cases that is tried first. */
  group: string;
  /** Inside rasterizer/. */
  file: string;
  /** Text that the file has exactly once, and what takes its place. */
  from: string;
  to: string;
}

type Edit = [name: string, group: string, from: string, to: string];

/** In the order of the pipeline. */
// prettier-ignore
const EDITS: Record<string, Edit[]> = {
  'stages/vertex/fetch.ts': [
    ['a divisor above 1 counts as 1', 'fetch', 'divisor === 1 ?', 'divisor >= 1 ?'],
    ["an attribute's offset is ignored", 'fetch', 'attribute.buffer.address + attribute.offset', 'attribute.buffer.address'],
    ['signed bytes are read as unsigned', 'fetch', "[GL.BYTE]: { kind: 'signed'", "[GL.BYTE]: { kind: 'unsigned'"],
  ],
  'stages/common/channels.ts': [['the most negative normalized integer is not clamped', 'fetch', 'fraction.max(-1)', 'fraction']],
  'stages/vertex/vertex-routine.ts': [['gl_InstanceID is always 0', 'draw-calls', 'gl_InstanceID: [instance.splat()]', 'gl_InstanceID: [Int4.of(0)]']],
  'compiler/lower/built-ins.ts': [
    ['step() is 0 at its edge', 'glsl', 'boolToFloat(y >= x)', 'boolToFloat(x < y)'],
    ['smoothstep() is linear', 'glsl', "smoothstep: 'hermite(", "smoothstep: '("],
  ],
  'stages/primitive/assemble.ts': [
    ['odd strip triangles are wound wrongly', 'assembly', 'length % 2 === 0', 'false'],
    ['a line loop is not closed', 'assembly', 'mode === LINE_LOOP && length >= 2', 'false'],
    ['a restart does not end a strip', 'assembly', 'length = 0;\n        continue;', 'continue;'],
  ],
  'stages/vertex/classify.ts': [
    ['the far plane is missing', 'clipping', 'z.le(w)', 'z.le(Infinity)'],
    ['the near plane is at z = 0', 'clipping', 'z.ge(near)', 'z.ge(0)'],
  ],
  'stages/primitive/clip.ts': [
    ['clipping does not interpolate varyings', 'clipping', 'i < VARYINGS + interpolated; i++) lerp(views.f32, vertex + i, from + i, to + i, t)', 'i < VARYINGS + interpolated; i++) lerp(views.f32, vertex + i, from + i, to + i, 0)'],
  ],
  'stages/primitive/settings.ts': [
    ['the fill rule is flipped', 'triangles', "rules.horizontalEdge === 'top'", "rules.horizontalEdge !== 'top'"],
    ['there is one subpixel bit too few', 'triangles', 'SUBPIXEL_BITS - rules.subpixelBits;', 'SUBPIXEL_BITS - (rules = { ...rules, subpixelBits: rules.subpixelBits - 1 }).subpixelBits;'],
    ["the viewport's origin is ignored", 'viewport', 'viewport.x + this.scaleX', 'this.scaleX'],
    ['the depth range is always half a unit long', 'viewport', '(depthFar - depthNear) / 2', '0.5'],
    ['the scissor box is a pixel too wide', 'scissor', 'this.region, raster.scissor)', 'this.region, { ...raster.scissor, width: raster.scissor.width + 1 })'],
    ['frontFace is ignored', 'culling', 'raster.frontFace === CCW', 'true'],
    ['FRONT_AND_BACK spares front faces', 'culling', 'raster.cullFace !== BACK', 'raster.cullFace === FRONT'],
    ['line widths are rounded down', 'lines', 'Math.round(raster.lineWidth)', 'Math.floor(raster.lineWidth)'],
  ],
  'stages/raster/polygon-offset.ts': [
    ['polygon offset has no slope term', 'polygon-offset', ".mul(settings.float('offsetFactor'))", '.mul(0)'],
    ['the unit of polygon offset is halved', 'polygon-offset', 'constant.add(', 'constant.mul(0.5).add('],
  ],
  'stages/raster/setup-line.ts': [
    ['lines ignore the diamond-exit rule at their ends', 'lines', 'endShift(direction, ...to)', 'endShift(direction, ...to).mul(0)'],
  ],
  'stages/raster/setup-routine.ts': [['flat lines take the colour of their first vertex', 'assembly', 'vertices[size - 1]', 'vertices[size === 2 ? 0 : size - 1]']],
  'stages/raster/setup-point.ts': [['point sizes are whole numbers', 'points', 'vertex.pointSize', 'vertex.pointSize.round()']],
  'stages/raster/bin.ts': [['a primitive misses its last column of tiles', 'triangles', 'start.add(last.value).add(1)', 'start.add(last.value)']],
  'stages/raster/coverage.ts': [['right edges own their samples', 'triangles', '= 0.5 - 1 /', '= 0.5 + 1 /']],
  'stages/fragment/plane-record.ts': [['gl_PointCoord is flipped', 'points', 'SUBPIXELS, -SUBPIXELS', 'SUBPIXELS, SUBPIXELS']],
  'stages/primitive/viewport.ts': [['interpolation is affine', 'interpolation', '[x, y, z, inverseW]', '[x, y, z, inverseW.div(inverseW)]']],
  'stages/texture/wrap.ts': [
    ['linear filtering is half a texel off', 'textures', 'const half = SUBTEXELS / 2', 'const half = 0'],
    ['a mirrored texture only repeats', 'textures', 'centered(value.mul(0.5)).mul(2).abs()', 'fraction(value)'],
  ],
  'stages/texture/level-of-detail.ts': [['the level of detail goes by the shorter step', 'mipmaps', ': alongX.max(alongY)', ': alongX.min(alongY)']],
  'stages/texture/sample.ts': [['two levels are never mixed', 'mipmaps', "if (mipFilter === 'nearest') return color;", 'return color;']],
  'stages/texture/cube.ts': [
    ['cube maps have seams', 'cube-maps', 'return [s, t, onto.face];', 'return [x.max(0).min(last), y.max(0).min(last), from];'],
    ["a cube map's level of detail is one too high", 'cube-maps', '.mul(minor)).mul(half)', '.mul(minor)).mul(inverse)'],
  ],
  'core/formats/samples.ts': [['a sample is an eighth of a pixel off', 'multisample', '[3 / 8, -1 / 8]', '[2 / 8, -1 / 8]']],
  'stages/output/multisample.ts': [
    ['sample coverage is never inverted', 'multisample', 'sampleCoverageInvert ? ~bits : bits', 'bits'],
    ['alpha to coverage keeps a sample too many', 'multisample', 'alpha.gt(sample / MAX_SAMPLES)', 'alpha.gt((sample - 1) / MAX_SAMPLES)'],
  ],
  'stages/output/resolve.ts': [['a resolve takes the first sample', 'multisample', 'samples.map((words) => decodeTexels(format, words))', 'samples.map(() => decodeTexels(format, samples[0]))']],
  'device/transfer/blit.ts': [
    ['a linear blit is nearest', 'blits', "linear ? 'linear' : 'nearest'", "'nearest'"],
    ['mipmaps are made by picking texels', 'mipmaps', "filter: 'linear',", "filter: 'nearest',"],
  ],
  'stages/fragment/shade-quad.ts': [['gl_FrontFacing is inverted', 'glsl', '[this.tests.frontFacing]', '[this.tests.frontFacing.not()]']],
  'stages/output/stencil.ts': [
    ['stencil INCR wraps', 'stencil', 'stored.add(1).min(0xff)', 'stored.add(1)'],
    ['the stencil write mask is ignored', 'stencil', 'writeMask.selectBits(result, stored)', 'result.and(0xff)'],
  ],
  'stages/common/compare.ts': [['LEQUAL acts as LESS', 'depth', 'incoming.le(stored)', 'incoming.lt(stored)']],
  'stages/output/depth-stencil.ts': [
    ['depthMask is ignored', 'depth', 'write: state.depthMask', 'write: true'],
    ['back faces use the front stencil state', 'stencil', 'stencilKey(state.stencilBack)', 'stencilKey(state.stencilFront)'],
  ],
  'webgl/extensions/pipeline-statistics.ts': [['the count of samples is off by one', 'queries', '=> device.statistics())', '=> ({ samplesPassed: Math.max(device.statistics().samplesPassed - 1, 0) }))']],
  'stages/output/blend.ts': [
    ['reverse subtraction is not reversed', 'blending', 'math.subtract(destination, source)', 'math.subtract(source, destination)'],
    ['MIN and MAX use the blend factors', 'blending', 'equation === GL.MIN || equation === GL.MAX', 'false'],
  ],
  'stages/common/color-pairs.ts': [['colours are truncated to 8 bits', 'interpolation', '.mul(255).add(ROUNDING_BIAS)', '.mul(255).floor().add(ROUNDING_BIAS)']],
  'stages/output/color.ts': [['alpha is always written', 'mask', 'state.colorMask &', '(state.colorMask | 8) &']],
  'device/transfer/clear.ts': [['a clear ignores the stencil mask', 'clear', 'stencilChannel, stencil, stencilMask)', 'stencilChannel, stencil, -1)']],
  'webgl/calls/drawing/queries.ts': [['an occlusion query counts primitives', 'queries', 'statistics().samplesPassed', 'statistics().primitivesAssembled']],
};

export const FAULTS: Fault[] = Object.entries(EDITS).flatMap(([file, edits]) =>
  edits.map(([name, group, from, to]) => ({ name, group, file, from, to })),
);
