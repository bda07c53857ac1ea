// Gives every NaN among float pixels one pattern of bits. An uploaded NaN has the sign that the user's processor chose.
import { encodeFloat } from '../../core/numbers/small-floats.ts';
import type { Pixels } from './convert.ts';

/** Floats of 11 and 10 bits have no sign, and are left alone. */
export function makeNaNsCanonical({ format, bytes, start, rowPitch }: Pixels, width: number, height: number): void {
  const bits = format.channels.at(0)?.bits;
  if (format.encoding !== 'float' || (bits !== 16 && bits !== 32)) return;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const [nan, infinity] = [encodeFloat(NaN, bits), encodeFloat(Infinity, bits)];
  for (let y = 0; y < height; y++) {
    const row = start + y * rowPitch;
    for (let at = row; at < row + width * format.bytes; at += bits >> 3) {
      if (bits === 32) {
        if ((view.getInt32(at, true) & 0x7fffffff) > infinity) view.setInt32(at, nan, true);
      } else if ((view.getInt16(at, true) & 0x7fff) > infinity) view.setInt16(at, nan, true);
    }
  }
}
