// Packs images into one, so that meshes which differ only in their texture can share a batch.
import { BatchError, checkWhole } from '../errors.ts';

/** RGBA8, in the order that texImage2D takes: the first row is at v = 0. */
export interface AtlasImage {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** Where an image lies in an atlas: its (u, v) becomes `offset + scale * (u, v)`. */
export interface AtlasRegion {
  offset: readonly [u: number, v: number];
  scale: readonly [u: number, v: number];
}

export interface Atlas extends AtlasImage {
  data: Uint8Array;
  /** One for each image, in their order. */
  regions: AtlasRegion[];
}

export interface AtlasOptions {
  /** Texels around each image that repeat its edge, so that filtering does not reach its neighbours. 1 by default. */
  padding?: number;
  /** The most texels along a side. 2048 by default, which every WebGL 2 implementation allows. */
  maxSize?: number;
}

function nextPowerOfTwo(value: number): number {
  let power = 1;
  while (power < value) power *= 2;
  return power;
}

/** Fills shelves of `width` texels, tallest image first, and gives the corner of each image's padding. */
function packShelves(
  images: AtlasImage[],
  padding: number,
  width: number,
): { corners: Map<AtlasImage, number[]>; height: number } {
  const corners = new Map<AtlasImage, number[]>();
  let [x, y, top] = [0, 0, 0];
  for (const image of images.toSorted((a, b) => b.height - a.height)) {
    if (x + image.width + 2 * padding > width) [x, y] = [0, top];
    corners.set(image, [x, y]);
    x += image.width + 2 * padding;
    top = Math.max(top, y + image.height + 2 * padding);
  }
  return { corners, height: nextPowerOfTwo(top) };
}

function paste(
  atlas: AtlasImage,
  { width, height, data }: AtlasImage,
  [left, bottom]: number[],
  padding: number,
): void {
  const clamp = (value: number, size: number): number => Math.min(Math.max(value - padding, 0), size - 1);
  for (let y = 0; y < height + 2 * padding; y++) {
    for (let x = 0; x < width + 2 * padding; x++) {
      const from = (clamp(y, height) * width + clamp(x, width)) * 4;
      const to = ((bottom + y) * atlas.width + left + x) * 4;
      for (let channel = 0; channel < 4; channel++) atlas.data[to + channel] = data[from + channel];
    }
  }
}

/** The sides are powers of two, which makes each region's offset and scale exact in float32. */
export function packAtlas(images: readonly AtlasImage[], { padding = 1, maxSize = 2048 }: AtlasOptions = {}): Atlas {
  checkWhole('The padding of an atlas', padding);
  checkWhole('The largest size of an atlas', maxSize, 1, 16384);
  images.forEach(({ width, height, data }, at) => {
    checkWhole(`The width of image ${at}`, width, 1);
    checkWhole(`The height of image ${at}`, height, 1);
    if (data.length === width * height * 4) return;
    throw new BatchError(
      `Image ${at} has ${data.length} bytes, but ${width}x${height} of RGBA8 take ${width * height * 4}.`,
    );
  });
  const distinct = [...new Set(images)];
  let width = nextPowerOfTwo(distinct.reduce((widest, image) => Math.max(widest, image.width + 2 * padding), 1));
  while (packShelves(distinct, padding, width).height > width && width * 2 <= maxSize) width *= 2;
  const { corners, height } = packShelves(distinct, padding, width);
  if (Math.max(width, height) > maxSize) {
    throw new BatchError(
      `The images need an atlas of ${width}x${height}, and maxSize is ${maxSize}. Raise it, or pack fewer.`,
    );
  }
  const regions = images.map((image): AtlasRegion => {
    const [x, y] = corners.get(image)!;
    return {
      offset: [(x + padding) / width, (y + padding) / height],
      scale: [image.width / width, image.height / height],
    };
  });
  const atlas = { width, height, data: new Uint8Array(width * height * 4), regions };
  for (const [image, corner] of corners) paste(atlas, image, corner, padding);
  return atlas;
}
