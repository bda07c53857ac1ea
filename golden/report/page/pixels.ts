// The pictures of the review page, as exact bytes. Rows count from the bottom, as in GL.

export interface PackedPicture {
  label: string;
  width: number;
  height: number;
  /** In Base64, the pixel data of a PNG file from `encodePng`: 8-bit RGBA, each row with the filter Up. */
  deflated: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface PackedSet {
  expected?: PackedPicture;
  actual?: PackedPicture;
  difference?: PackedPicture;
  focus?: Point;
}

export interface Pixels extends Omit<PackedPicture, 'deflated'> {
  data: Uint8ClampedArray;
}

/** Undoes zlib and then Base64. */
export function inflate(deflated: string): Promise<ArrayBuffer> {
  const bytes = Uint8Array.from(atob(deflated), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
}

export async function unpack(picture: PackedPicture | undefined): Promise<Pixels | undefined> {
  if (picture === undefined) return undefined;
  const filtered = new Uint8Array(await inflate(picture.deflated));
  const rowBytes = picture.width * 4;
  const data = new Uint8ClampedArray(rowBytes * picture.height);
  // The top row comes first. Each has a byte that names the filter, then its differences from the row above.
  for (let from = 1, to = data.length - rowBytes; to >= 0; from += rowBytes + 1, to -= rowBytes) {
    for (let at = 0; at < rowBytes; at++) data[to + at] = (filtered[from + at] + (data[to + rowBytes + at] ?? 0)) & 255;
  }
  return { ...picture, data };
}

/** Empty outside the picture. */
export function pixelAt({ width, height, data }: Pixels, { x, y }: Point): number[] {
  const isInside = x >= 0 && x < width && y >= 0 && y < height;
  return isInside ? [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)] : [];
}

export function firstDifference(a: Pixels, b: Pixels): Point | undefined {
  const index = a.data.findIndex((level, at) => level !== b.data[at]) >> 2;
  return index < 0 ? undefined : { x: index % a.width, y: Math.floor(index / a.width) };
}

export function largestDifference(a: Pixels, b: Pixels): number {
  return a.data.reduce((largest, level, at) => Math.max(largest, Math.abs(level - b.data[at])), 0);
}

/** Each channel's difference times `gain`, on black. A difference in alpha shows in all three, as grey. */
export function amplify(a: Pixels, b: Pixels, gain: number): Pixels {
  const gap = (at: number): number => Math.abs(a.data[at] - b.data[at]);
  const data = a.data.map((_, at) => (at % 4 === 3 ? 255 : Math.max(gap(at), gap(at | 3)) * gain));
  return { ...a, label: `difference ×${gain}`, data };
}

/** Paints the picture upright. `opaque` shows the colour that lies under a low alpha. */
export function paint({ width, height, data }: Pixels, opaque: boolean): HTMLCanvasElement {
  const upright = new ImageData(width, height);
  for (let y = 0; y < height; y++) {
    upright.data.set(data.subarray(y * width * 4, (y + 1) * width * 4), (height - 1 - y) * width * 4);
  }
  if (opaque) for (let at = 3; at < data.length; at += 4) upright.data[at] = 255;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')!.putImageData(upright, 0, 0);
  return canvas;
}
