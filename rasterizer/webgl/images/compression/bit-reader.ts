// Reads the fields of a block of 128 bits, as ASTC and BPTC lay them out: bit 0 is the lowest bit of the first byte.

function reverseBits(word: number): number {
  word = ((word >>> 1) & 0x55555555) | ((word & 0x55555555) << 1);
  word = ((word >>> 2) & 0x33333333) | ((word & 0x33333333) << 2);
  word = ((word >>> 4) & 0x0f0f0f0f) | ((word & 0x0f0f0f0f) << 4);
  word = ((word >>> 8) & 0x00ff00ff) | ((word & 0x00ff00ff) << 8);
  return (word >>> 16) | (word << 16);
}

export class BitReader {
  /** The bit that `take` reads next. */
  position = 0;
  /** The fifth word stays 0, for a field that ends with the block. */
  private readonly words = new Int32Array(5);

  load(data: Uint8Array, at: number): void {
    for (let word = 0; word < 4; word++, at += 4) {
      this.words[word] = data[at] | (data[at + 1] << 8) | (data[at + 2] << 16) | (data[at + 3] << 24);
    }
    this.position = 0;
  }

  /** Makes bit 127 bit 0, and so on. */
  reverse(): void {
    const { words } = this;
    for (let low = 0, high = 3; low < high; low++, high--) {
      const lowWord = words[low];
      words[low] = reverseBits(words[high]);
      words[high] = reverseBits(lowWord);
    }
  }

  /** Up to 30 bits. */
  field(first: number, count: number): number {
    const word = first >> 5;
    const shift = first & 31;
    // Shifting by 32 would shift by 0, so the next word moves in two steps.
    return ((this.words[word] >>> shift) | ((this.words[word + 1] << 1) << (31 - shift))) & ((1 << count) - 1);
  }

  take(count: number): number {
    const value = this.field(this.position, count);
    this.position += count;
    return value;
  }
}
