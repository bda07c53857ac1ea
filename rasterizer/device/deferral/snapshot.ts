// Copies the description of a draw, which the WebGL layer goes on to change, so that the draw can run later.
import type { Program } from '../../compiler/index.ts';
import type { DrawDescription, VertexAttribute } from '../../core/descriptions/draw.ts';
import type { StateCopies } from '../../core/descriptions/state-copies.ts';
import { drawEffects, type Effects } from './effects.ts';

export interface DrawCopy {
  /** With no part of the draw known to be opaque. */
  readonly effects: Effects;
  description(): DrawDescription;
}

/** Field by field, since the original also names its buffer object, which must stay free to be collected. */
function copyAttribute(attribute: VertexAttribute): VertexAttribute {
  const { buffer, size, type, normalized, integer, stride, offset, divisor } = attribute;
  const constant = buffer === null ? attribute.constant.slice() : attribute.constant;
  return { buffer, size, type, normalized, integer, stride, offset, divisor, constant };
}

/** A plain array is made and collected several times more quickly than a typed one, and most copies are never used. */
function copyWords(words: Uint32Array): number[] {
  const copy = new Array<number>(words.length);
  for (let at = 0; at < words.length; at++) copy[at] = words[at] | 0;
  return copy;
}

export function snapshotBytes({ uniforms }: DrawDescription): number {
  return 8 * uniforms.length;
}

/** Returns the function that gives the copy, which captures nothing by transform feedback. */
function snapshotOf(program: Program, draw: DrawDescription, copies: StateCopies): () => DrawDescription {
  const { mode, first, count, instanceCount, drawId, viewId, target } = draw;
  const attributes: VertexAttribute[] = [];
  for (const { location, type } of program.attributes) {
    for (let at = location; at < location + type.columns; at++) attributes[at] = copyAttribute(draw.attributes[at]);
  }
  const indices = draw.indices && { ...draw.indices };
  const words = copyWords(draw.uniforms);
  const uniformBlocks = draw.uniformBlocks.map((range) => ({ ...range }));
  const textures = draw.textures.slice();
  copies.update(draw);
  const [raster, fragment] = [copies.raster!, copies.fragment!];
  return () => ({
    ...{ mode, first, count, instanceCount, drawId, viewId, feedback: null, indices, attributes },
    ...{ uniforms: new Uint32Array(words), uniformBlocks, textures, target, raster, fragment },
  });
}

export function copyOfDraw(program: Program, draw: DrawDescription, copies: StateCopies): DrawCopy {
  return { effects: drawEffects(program, draw, null), description: snapshotOf(program, draw, copies) };
}
