// Copies the description of a draw, which the WebGL layer goes on to change, so that the draw can run later.
import type { Program } from '../../compiler/index.ts';
import type { DrawDescription, VertexAttribute } from '../../core/descriptions/draw.ts';

/** Field by field, since the original also names its buffer object, which must stay free to be collected. */
function copyAttribute(attribute: VertexAttribute): VertexAttribute {
  const { buffer, size, type, normalized, integer, stride, offset, divisor } = attribute;
  const constant = buffer === null ? attribute.constant.slice() : attribute.constant;
  return { buffer, size, type, normalized, integer, stride, offset, divisor, constant };
}

/** The copy captures nothing by transform feedback. */
export function snapshotOf(program: Program, draw: DrawDescription): DrawDescription {
  const { fragment } = draw;
  const attributes: VertexAttribute[] = [];
  for (const { location, type } of program.attributes) {
    for (let at = location; at < location + type.columns; at++) attributes[at] = copyAttribute(draw.attributes[at]);
  }
  return {
    ...draw,
    feedback: null,
    indices: draw.indices && { ...draw.indices },
    attributes,
    uniforms: draw.uniforms.slice(),
    uniformBlocks: draw.uniformBlocks.map((range) => ({ ...range })),
    textures: draw.textures.slice(),
    raster: { ...draw.raster },
    fragment: {
      ...fragment,
      stencilFront: { ...fragment.stencilFront },
      stencilBack: { ...fragment.stencilBack },
      blend: { ...fragment.blend },
    },
  };
}
