// Follows one image in two replays, and keeps for each pixel that differs the change that is to blame for it.
import type { Image } from '../../rasterizer/trace.ts';

export const NOBODY = -1;

/** One image of each replay. A side is undefined if it has no such image, and every pixel that the other writes then differs. */
export type Sides<Item> = [before: Item | undefined, after: Item | undefined];

const isEqual = (a: Uint8Array, b: Uint8Array, start: number, length: number): boolean =>
  Buffer.prototype.compare.call(a, b, start, start + length, start, start + length) === 0;

export class Blame {
  /** By pixel, through all layers. */
  readonly owners: Int32Array;
  /** How many pixels each owner has. */
  readonly counts = new Map<number, number>();
  private readonly copies: Sides<Uint8Array>;

  /** Both sides have the shape of `image`. */
  constructor(
    readonly image: Image,
    bytes: Sides<Uint8Array>,
  ) {
    this.owners = new Int32Array(image.width * image.height * image.depth).fill(NOBODY);
    this.copies = bytes.map((side) => side && Uint8Array.from(side)) as Sides<Uint8Array>;
  }

  /**
   * Looks at the pixels that were written since it last looked. `ownerOf` is asked about each that differs now, and is told
   * whether only one side has written it.
   */
  update(bytes: Sides<Uint8Array>, ownerOf: (pixel: number, isOneSided: boolean) => number): void {
    const { width, height, depth, samples, format, rowPitch, samplePitch, slicePitch } = this.image;
    const { copies } = this;
    const rowBytes = width * format.bytes;
    const [before, after] = bytes;
    for (let row = 0; row < height * depth; row++) {
      const first = Math.floor(row / height) * slicePitch + (row % height) * rowPitch;
      const starts = Array.from({ length: samples }, (_, sample) => first + sample * samplePitch);
      const isWritten = bytes.map(
        (side, at) => side && copies[at] && !starts.every((start) => isEqual(side, copies[at]!, start, rowBytes)),
      );
      if (!isWritten.includes(true)) continue;
      const differsAt = (a: Uint8Array, b: Uint8Array, x: number): boolean => {
        for (const start of starts) {
          for (let at = start + x * format.bytes, end = at + format.bytes; at < end; at++)
            if (a[at] !== b[at]) return true;
        }
        return false;
      };
      for (let x = 0; x < width; x++) {
        const inBefore = isWritten[0] === true && differsAt(before!, copies[0]!, x);
        const inAfter = isWritten[1] === true && differsAt(after!, copies[1]!, x);
        if (!inBefore && !inAfter) continue;
        const pixel = row * width + x;
        this.set(
          pixel,
          !before || !after || differsAt(before, after, x) ? ownerOf(pixel, inBefore !== inAfter) : NOBODY,
        );
      }
      for (const start of starts)
        bytes.forEach((side, at) => side && copies[at]?.set(side.subarray(start, start + rowBytes), start));
    }
  }

  private set(pixel: number, owner: number): void {
    const { owners, counts } = this;
    const old = owners[pixel];
    if (old === owner) return;
    if (old !== NOBODY && counts.set(old, counts.get(old)! - 1).get(old) === 0) counts.delete(old);
    if (owner !== NOBODY) counts.set(owner, (counts.get(owner) ?? 0) + 1);
    owners[pixel] = owner;
  }
}
