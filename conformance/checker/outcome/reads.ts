// Where readPixels puts each pixel (section 4.3.2).
import type { ReadStep } from '../script/steps.ts';

const ARRAYS = { UNSIGNED_BYTE: Uint8Array, FLOAT: Float32Array, INT: Int32Array, UNSIGNED_INT: Uint32Array };

const arrayFor = ({ type }: ReadStep): (typeof ARRAYS)[keyof typeof ARRAYS] => ARRAYS[type as keyof typeof ARRAYS];

/** A copy of the bytes that the call filled, as its elements. */
export const valuesRead = (step: ReadStep, bytes: Uint8Array): InstanceType<ReturnType<typeof arrayFor>> =>
  new (arrayFor(step))(
    new Uint8Array(bytes.subarray(0, bytes.length - (bytes.length % arrayFor(step).BYTES_PER_ELEMENT))).buffer,
  );

/** Calls `visit` with the number of each pixel that a read copies, and the first of its four elements. */
export function forEachRead(step: ReadStep, visit: (number: number, at: number) => void): void {
  const { PACK_ALIGNMENT = 4, PACK_ROW_LENGTH = 0, PACK_SKIP_PIXELS = 0, PACK_SKIP_ROWS = 0 } = step.state.pixelStore;
  const [[left, bottom, width, height], { size }] = [step.box, step.source];
  const alignment = Math.max(1, PACK_ALIGNMENT / arrayFor(step).BYTES_PER_ELEMENT);
  const stride = Math.ceil((4 * (PACK_ROW_LENGTH || width)) / alignment) * alignment;
  for (let y = Math.max(bottom, 0); y < Math.min(bottom + height, size[1]); y++) {
    for (let x = Math.max(left, 0); x < Math.min(left + width, size[0]); x++) {
      visit(y * size[0] + x, step.offset + (y - bottom + PACK_SKIP_ROWS) * stride + 4 * (x - left + PACK_SKIP_PIXELS));
    }
  }
}
