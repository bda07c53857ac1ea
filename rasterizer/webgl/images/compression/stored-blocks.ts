// The blocks that a compressed image was given. Sampling needs only the decoded texels, but those cannot be uploaded to
// another context, so a frame capture takes these.
import type { Box, Size } from '../convert.ts';
import { type BlockKind, compressedLength } from './blocks.ts';

export class StoredBlocks {
  #bytes: Uint8Array | undefined;
  #isShared = false;

  constructor(
    private readonly kind: BlockKind,
    private readonly size: Size,
  ) {}

  /** The box starts at a corner of a block. */
  write({ x, y, z, ...box }: Box, data: Uint8Array): void {
    const { kind, size } = this;
    if (this.#isShared) this.#bytes = this.#bytes?.slice();
    this.#isShared = false;
    this.#bytes ??= new Uint8Array(compressedLength(kind, size));
    const [rowPitch, rowBytes] = [size, box].map(({ width }) => Math.ceil(width / kind.width) * kind.bytes);
    const [sliceRows, rows] = [size, box].map(({ height }) => Math.ceil(height / kind.height));
    for (let row = 0; row < rows * box.depth; row++) {
      const into = (z + Math.floor(row / rows)) * sliceRows + y / kind.height + (row % rows);
      this.#bytes.set(
        data.subarray(row * rowBytes, (row + 1) * rowBytes),
        into * rowPitch + (x / kind.width) * kind.bytes,
      );
    }
  }

  /** The bytes as they are now, which later writes leave alone. Undefined if nothing has been written. */
  share(): Uint8Array | undefined {
    this.#isShared = true;
    return this.#bytes;
  }
}
