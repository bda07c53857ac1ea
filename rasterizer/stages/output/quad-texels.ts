// Loads and stores the four texels of a quad, which lie in two rows of an attachment.
import { type Int4, type Pointer, transpose } from '../../compiler/wasm/index.ts';

/** The words of a quad's texels. A texel of under four bytes is zero-extended. */
export function loadQuadTexels(bytes: number, lower: Pointer, upper: Pointer): Int4[] {
  if (bytes === 16) return transpose([lower, lower.at(16), upper, upper.at(16)].map((texel) => texel.loadVector()));
  if (bytes === 8) {
    const [low, high] = [lower.loadVector(), upper.loadVector()];
    return [low.shuffle([0, 2, 4, 6], high), low.shuffle([1, 3, 5, 7], high)];
  }
  if (bytes === 4) return [upper.loadLane(lower.loadLow(64), 64, 1)];
  if (bytes === 2) return [upper.loadLane(lower.loadLow(32), 32, 1).asShort8().low()];
  return [upper.loadLane(lower.loadSplat(16), 16, 1).asByte16().low().low()];
}

export function storeQuadTexels(bytes: number, lower: Pointer, upper: Pointer, words: readonly Int4[]): void {
  if (bytes === 16) {
    const texels = transpose(words);
    [lower, lower.at(16), upper, upper.at(16)].forEach((texel, lane) => texel.store(texels[lane]));
  } else if (bytes === 8) {
    lower.store(words[0].shuffle([0, 4, 1, 5], words[1]));
    upper.store(words[0].shuffle([2, 6, 3, 7], words[1]));
  } else {
    const lowBytes = Array.from({ length: 16 }, (_, at) => (4 * Math.floor(at / bytes) + (at % bytes)) % 16);
    const packed = bytes === 4 ? words[0] : words[0].shuffle(lowBytes);
    [lower, upper].forEach((row, index) => row.storeLane(packed, (16 * bytes) as 16 | 32 | 64, index));
  }
}
