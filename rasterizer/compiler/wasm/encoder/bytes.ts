// A growing run of bytes, with the number encodings of Wasm's binary format.

export class ByteWriter {
  private bytes = new Uint8Array(1024);
  length = 0;

  byte(value: number): void {
    if (this.length === this.bytes.length) this.reserve(1);
    this.bytes[this.length++] = value;
  }

  all(values: ArrayLike<number>): void {
    this.reserve(values.length);
    this.bytes.set(values, this.length);
    this.length += values.length;
  }

  /** LEB128. */
  unsigned(value: number): void {
    for (; value >= 0x80; value >>>= 7) this.byte(value | 0x80);
    this.byte(value);
  }

  /** LEB128. */
  signed(value: number): void {
    for (; value < -0x40 || value >= 0x40; value >>= 7) this.byte(value | 0x80);
    this.byte(value & 0x7f);
  }

  /** Leaves room for a number below 2^21, and returns where. */
  blank(): number {
    this.reserve(3);
    return (this.length += 3) - 3;
  }

  /** LEB128, padded to the size of a blank. */
  fillBlank(at: number, value: number): void {
    this.bytes[at] = value | 0x80;
    this.bytes[at + 1] = (value >> 7) | 0x80;
    this.bytes[at + 2] = value >> 14;
  }

  /** A length, and then that many bytes. */
  sized(values: ArrayLike<number>): void {
    this.unsigned(values.length);
    this.all(values);
  }

  name(ascii: string): void {
    this.sized(Array.from(ascii, (letter) => letter.charCodeAt(0)));
  }

  /** A count, and then each item. */
  list<T>(items: readonly T[], write: (item: T, index: number) => void): void {
    this.unsigned(items.length);
    items.forEach(write);
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.bytes.subarray(0, this.length);
  }

  private reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.bytes);
    this.bytes = larger;
  }
}

/** The bytes of a vector with these 32-bit lanes. */
export function laneBytes(lanes: readonly number[]): number[] {
  const bytes: number[] = [];
  for (let at = 0; at < 16; at++) bytes.push((lanes[at >> 2] >>> (8 * (at & 3))) & 0xff);
  return bytes;
}
