// The image behind a texture level or a renderbuffer.
import type { Image } from '../../core/layouts/resources.ts';
import type { Contents, Device } from '../../device/index.ts';
import { colorOfZeros } from './compression/blocks.ts';
import { StoredBlocks } from './compression/stored-blocks.ts';
import { pixelsOfImage, type Box, type Pixels, type Size } from './convert.ts';
import type { InternalFormat } from './internal-formats.ts';

export interface ImageStore extends Size {
  readonly format: InternalFormat;
  /** 1 or 4. */
  readonly samples: number;
  /** Null when a side is 0. */
  readonly image: Image | null;
  /** Of a compressed format. */
  readonly blocks?: StoredBlocks;
}

/** It starts as zeros, or as blocks of zeros, except that depth starts at 1 (WebGL 1.0, "Resource Restrictions"). */
export function createStore(
  device: Device,
  format: InternalFormat,
  { width, height, depth }: Size,
  samples = 1,
  contents: Contents = 'zeros',
): ImageStore {
  const image =
    width * height * depth > 0 ? device.createImage(format.storage, width, height, { depth, samples, contents }) : null;
  if (image?.format.depth) device.fill(image, [1, 0]);
  if (image && format.blocks) device.fill(image, colorOfZeros(format.blocks, image.format));
  const blocks = format.blocks && new StoredBlocks(format.blocks, { width, height, depth });
  return { format, width, height, depth, samples, image, blocks };
}

export function releaseStore(device: Device, store: ImageStore | undefined): void {
  if (store?.image) device.release(store.image);
}

/** The texels of a box, counted from its corner. The caller writes them all. */
export function texelsToWrite(device: Device, image: Image, box: Box): Pixels {
  return pixelsOfImage(image, device.writeBox(image, box));
}
