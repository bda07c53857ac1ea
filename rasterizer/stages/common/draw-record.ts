// The record of a draw: the copy of its state and uniforms that its routines read, however long it waits in the queue.
import type { Program } from '../../compiler/environment.ts';
import type { Attachment, BufferRange, DrawDescription, StencilFace } from '../../core/descriptions/draw.ts';
import { alignUp, type HeapViews, layout } from '../../core/layouts/layout.ts';
import { MAX_DRAW_BUFFERS } from '../../core/layouts/limits.ts';
import { BLEND, writeBlendRecord } from '../output/color.ts';
import { sampleCoverageBits } from '../output/multisample.ts';
import { depthCentre, depthScale } from '../primitive/settings.ts';
import { textureRecordSize, writeTextureRecord } from '../texture/index.ts';
import { STREAM, writeStream } from '../vertex/fetch.ts';

/** An attachment: where its pixel (0, 0) is, and the bytes from one row to the next and one sample to the next. */
export const SURFACE = layout({ address: 4, rowPitch: 4, samplePitch: 4 });
export const STENCIL_FACE = layout({ reference: 4, valueMask: 4, writeMask: 4 });

export const DRAW = layout({
  routine: 4,
  drawId: 4,
  viewId: 4,
  samples: 4,
  sampleCoverage: 4,
  depthNear: 4,
  depthFar: 4,
  /** What EXT_depth_clamp holds depths to. */
  minDepth: 4,
  maxDepth: 4,
  stencilFront: STENCIL_FACE.size,
  stencilBack: STENCIL_FACE.size,
  blend: BLEND.size,
  depthStencil: SURFACE.size,
  colors: MAX_DRAW_BUFFERS * SURFACE.size,
});

/** The parts after DRAW, whose sizes depend on the program. Texture records follow. */
export class DrawLayout {
  /** The attribute location of each stream. */
  readonly locations: readonly number[];
  readonly streams = DRAW.size;
  readonly uniforms: number;
  /** Tables of addresses. */
  readonly blocks: number;
  readonly textures: number;
  readonly size: number;

  constructor(readonly program: Program) {
    this.locations = program.attributes.flatMap(({ location, type }) =>
      Array.from({ length: type.columns }, (_, column) => location + column),
    );
    this.uniforms = this.streams + this.locations.length * STREAM.size;
    this.blocks = this.uniforms + 4 * program.uniforms.words;
    this.textures = this.blocks + 4 * program.uniformBlocks.blocks.length;
    this.size = alignUp(this.textures + 4 * program.uniforms.samplers.length, 16);
  }
}

export function drawRecordSize({ program, size }: DrawLayout, draw: DrawDescription): number {
  for (let slot = 0; slot < program.uniforms.samplers.length; slot++) size += textureRecordSize(draw.textures[slot]);
  return size;
}

export function writeSurface(i32: Int32Array, address: number, attachment: Attachment | null): void {
  if (attachment === null) return;
  const { image, layer } = attachment;
  i32[(address + SURFACE.address) >> 2] = image.address + layer * image.slicePitch;
  i32[(address + SURFACE.rowPitch) >> 2] = image.rowPitch;
  i32[(address + SURFACE.samplePitch) >> 2] = image.samplePitch;
}

function writeStencilFace(i32: Int32Array, address: number, face: StencilFace): void {
  i32[(address + STENCIL_FACE.reference) >> 2] = Math.min(Math.max(face.reference, 0), 0xff);
  i32[(address + STENCIL_FACE.valueMask) >> 2] = face.valueMask & 0xff;
  i32[(address + STENCIL_FACE.writeMask) >> 2] = face.writeMask & 0xff;
}

/** Fills in all but the number of the routine. `copies` gives the address of a copy of a uniform block. */
export function writeDrawRecord(
  views: HeapViews,
  address: number,
  drawLayout: DrawLayout,
  draw: DrawDescription,
  copies: { copyOf(range: BufferRange, bytes: number): number },
): void {
  const { i32, f32 } = views;
  const { target, raster, fragment, uniforms } = draw;
  const { program, locations } = drawLayout;
  i32[(address + DRAW.drawId) >> 2] = draw.drawId ?? 0;
  i32[(address + DRAW.viewId) >> 2] = draw.viewId ?? 0;
  i32[(address + DRAW.samples) >> 2] = Math.max(target.samples, 1);
  i32[(address + DRAW.sampleCoverage) >> 2] = sampleCoverageBits(fragment);
  f32[(address + DRAW.depthNear) >> 2] = raster.depthNear;
  f32[(address + DRAW.depthFar) >> 2] = raster.depthFar;
  if (raster.depthClamp) {
    // The depths that the two planes are mapped to, which rounding can set a little off the depth range.
    f32[(address + DRAW.minDepth) >> 2] = depthCentre(raster) - (raster.zeroToOneDepth ? 0 : depthScale(raster));
    f32[(address + DRAW.maxDepth) >> 2] = depthCentre(raster) + depthScale(raster);
  }
  writeStencilFace(i32, address + DRAW.stencilFront, fragment.stencilFront);
  writeStencilFace(i32, address + DRAW.stencilBack, fragment.stencilBack);
  writeBlendRecord(views, address + DRAW.blend, fragment);
  writeSurface(i32, address + DRAW.depthStencil, target.depth ?? target.stencil);
  for (let i = 0; i < target.colors.length; i++) {
    writeSurface(i32, address + DRAW.colors + i * SURFACE.size, target.colors[i]);
  }
  for (let i = 0; i < locations.length; i++) {
    writeStream(views, address + drawLayout.streams + i * STREAM.size, draw.attributes[locations[i]]);
  }
  for (let i = 0, at = (address + drawLayout.uniforms) >> 2; i < program.uniforms.words; i++) i32[at + i] = uniforms[i];

  const { blocks } = program.uniformBlocks;
  for (let i = 0; i < blocks.length; i++) {
    i32[((address + drawLayout.blocks) >> 2) + i] = copies.copyOf(draw.uniformBlocks[i], blocks[i].byteSize);
  }
  let end = address + drawLayout.size;
  for (let slot = 0; slot < program.uniforms.samplers.length; slot++) {
    writeTextureRecord(views, end, draw.textures[slot]);
    i32[((address + drawLayout.textures) >> 2) + slot] = end;
    end += textureRecordSize(draw.textures[slot]);
  }
}
