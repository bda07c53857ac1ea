// Filling textures from the read framebuffer (OpenGL ES 3.0, section 3.8.5).
import type { Attachment, Rectangle } from '../../../core/descriptions/draw.ts';
import type { PixelFormat } from '../../../core/formats/formats.ts';
import { int, uint } from '../../bindings/idl.ts';
import { command, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { invalidEnum, invalidOperation } from '../../context/errors.ts';
import { COMPONENTS, swizzleFor } from '../../images/client-formats.ts';
import { offsetBy, pixelsOfImage, type Box } from '../../images/convert.ts';
import { isColor, textureFormats, type InternalFormat } from '../../images/internal-formats.ts';
import type { ImageStore } from '../../images/store.ts';
import { readableColorBuffer, readInto } from '../framebuffers/read-pixels.ts';
import {
  addressLevel,
  checkDefinable,
  checkLevelSize,
  defineLevel,
  levelContaining,
  wholeBox,
} from './texture-levels.ts';
import type { Dimensions, LevelAddress } from './texture-levels.ts';

/** Whether the channels that both have are equally wide. */
function hasSameSizes(first: PixelFormat, second: PixelFormat): boolean {
  return first.channels.every(({ bits }, index) => bits === (second.channels.at(index)?.bits ?? bits));
}

function checkCopyable(context: Context, { image }: Attachment, format: InternalFormat): void {
  if (format.blocks || !isColor(format)) throw invalidOperation('only uncompressed colour can be copied into');
  const components = COMPONENTS[format.format];
  const needed = components.includes('A') ? 4 : components.length;
  if (needed > image.format.channels.length) throw invalidOperation('the read buffer lacks a channel of the texture');
  const [from, to] = [image.format.encoding, format.storage.encoding];
  // WebGL 1 converts between normalized and float values.
  const converts = context.version === 1 && from !== 'srgb' && to !== 'srgb';
  if (from !== to && !converts) throw invalidOperation(`${from} values cannot be copied into ${to} ones`);
}

/** An unsized format takes its sizes from the read buffer, and a sized one must have them. */
function copiedFormat(context: Context, source: Attachment, candidates: InternalFormat[]): InternalFormat {
  const given = source.image.format;
  const alike = candidates.find(({ storage }) => storage.encoding === given.encoding && hasSameSizes(storage, given));
  const format = alike ?? candidates[0];
  checkCopyable(context, source, format);
  if (!alike && context.version === 2 && (format.sized || given.channels[0].bits > 8)) {
    throw invalidOperation("the channels' sizes differ from the read buffer's");
  }
  return format;
}

function checkNoFeedback(source: Attachment, { texture, level, face }: LevelAddress, layer: number): void {
  if (texture.level(level, face)?.image === source.image && layer === source.layer) {
    throw invalidOperation('the image is both the source and the destination');
  }
}

function copy(context: Context, source: Attachment, area: Rectangle, { image, format }: ImageStore, box: Box): void {
  if (image === null) return;
  const { device } = context;
  const { x, y, width, height } = area;
  const isInside = x >= 0 && y >= 0 && x + width <= source.image.width && y + height <= source.image.height;
  device.copy({
    source,
    destination: { image, layer: box.z },
    area,
    to: [box.x, box.y],
    isWhole: isInside && width === image.width && height === image.height,
    run() {
      const texels = offsetBy(pixelsOfImage(image, device.write(image)), box.x, box.y, box.z);
      readInto(context, source, area, texels, swizzleFor(format.format, 'RGBA'));
    },
  });
}

function copyTexSubImage(
  context: Context,
  dimensions: Dimensions,
  target: number,
  level: number,
  box: Box,
  x: number,
  y: number,
): void {
  const address = addressLevel(context, dimensions, target, level);
  const store = levelContaining(address, box);
  const source = readableColorBuffer(context);
  checkCopyable(context, source, store.format);
  checkNoFeedback(source, address, box.z);
  copy(context, source, { ...box, x, y }, store, box);
}

export const textureCopies: Module = {
  webgl1: {
    calls: {
      copyTexImage2D: command(
        [uint, int, uint, int, int, int, int, int],
        (context, target, level, id, x, y, width, height, border) => {
          const address = addressLevel(context, 2, target, level);
          const candidates = textureFormats(context, (entry) => entry.id === id && !entry.blocks);
          if (candidates.length === 0) throw invalidEnum('internal format', id);
          const size = { width, height, depth: 1 };
          checkLevelSize(context, address, size, border);
          const source = readableColorBuffer(context);
          const format = copiedFormat(context, source, candidates);
          checkDefinable(address, format, size);
          checkNoFeedback(source, address, 0);
          copy(context, source, { x, y, width, height }, defineLevel(context, address, format, size), wholeBox(size));
        },
      ),
      copyTexSubImage2D: command(
        [uint, int, int, int, int, int, int, int],
        (context, target, level, x, y, left, bottom, width, height) =>
          copyTexSubImage(context, 2, target, level, { x, y, z: 0, width, height, depth: 1 }, left, bottom),
      ),
    },
  },
  webgl2: {
    calls: {
      copyTexSubImage3D: command(
        [uint, int, int, int, int, int, int, int, int],
        (context, target, level, x, y, z, left, bottom, width, height) =>
          copyTexSubImage(context, 3, target, level, { x, y, z, width, height, depth: 1 }, left, bottom),
      ),
    },
  },
};
