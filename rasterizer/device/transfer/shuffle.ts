// Moves pixels whose bytes only change places, such as luminance into RGBA, sixteen bytes of the result at a time.
// Floats can become half floats on the way.
import { toSmallFloat } from '../../compiler/small-floats.ts';
import { countUp, encodeRoutine, Int4, Pointer } from '../../compiler/wasm/index.ts';
import type { Rounding } from '../../core/numbers/small-floats.ts';
import type { EncodedRoutine } from '../../stages/common/shader-resources.ts';
import type { Queue } from '../scheduling/queue.ts';

const VECTOR_BYTES = 16;
/** Generated code sees only the heap. Other memory is copied through it in parts that stay in the processor's cache. */
const PART_BYTES = 64 << 10;
/** Fewer pixels are not worth a routine. */
const MIN_PIXELS = 256;

export interface ByteShuffle {
  readonly sourceBytes: number;
  /** For each byte of a result: the byte of the source that it takes, or -1 to take that of `blank`. */
  readonly origins: readonly number[];
  readonly blank: readonly number[];
  /** If set, the source is floats, which first become half floats. The other fields count the bytes of those. */
  readonly toHalves?: Rounding;
}

/** Row y starts at `start + y * rowPitch`. The pitch may be negative. */
export interface Rows {
  readonly bytes: Uint8Array;
  readonly start: number;
  readonly rowPitch: number;
}

export function copyRows(from: Rows, to: Rows, rowBytes: number, height: number): void {
  const isPacked = from.rowPitch === rowBytes && to.rowPitch === rowBytes;
  const [length, count] = isPacked ? [rowBytes * height, 1] : [rowBytes, height];
  const { buffer, byteOffset } = from.bytes;
  for (let y = 0; y < count && length > 0; y++) {
    to.bytes.set(
      new Uint8Array(buffer, byteOffset + from.start + y * from.rowPitch, length),
      to.start + y * to.rowPitch,
    );
  }
}

export function canShuffle({ sourceBytes, origins }: ByteShuffle, width: number, height: number): boolean {
  const fitsVectors = sourceBytes <= origins.length && VECTOR_BYTES % origins.length === 0;
  return fitsVectors && width * origins.length >= VECTOR_BYTES && width * height >= MIN_PIXELS;
}

const bytesToRead = ({ sourceBytes, toHalves }: ByteShuffle): number => (toHalves ? 2 * sourceBytes : sourceBytes);

/** A vector of half floats, of which at least the first `bytes` are from the floats at the pointer. */
function loadHalves(floats: Pointer, bytes: number, rounding: Rounding): Int4 {
  const [low, high] = [0, 2 * bytes > VECTOR_BYTES ? VECTOR_BYTES : 0].map((offset) =>
    toSmallFloat(floats.at(offset).loadVector().asFloat4(), 16, rounding),
  );
  return low.shuffle([0, 2, 4, 6, 8, 10, 12, 14], high);
}

/** The routine takes the address and the row pitch of the source, those of the destination, a width and a height. */
function buildShuffleRoutine(shuffle: ByteShuffle): EncodedRoutine {
  const { sourceBytes, origins, blank, toHalves } = shuffle;
  const size = origins.length;
  const step = VECTOR_BYTES / size;
  const picks = Array.from({ length: VECTOR_BYTES }, (_, byte) =>
    origins[byte % size] < 0 ? VECTOR_BYTES + byte : Math.floor(byte / size) * sourceBytes + origins[byte % size],
  );
  const blanks = new Int32Array(Uint8Array.from(picks, (_, byte) => blank[byte % size]).buffer);
  const bytes = encodeRoutine('shuffle', (from, fromPitch, to, toPitch, width, height) => {
    countUp(0, height, 1, (y) =>
      countUp(0, width, step, (next) => {
        // The last step of a row goes back over some pixels, so as to write nothing past its end.
        const x = next.min(width.sub(step));
        const source = Pointer.to(from.add(y.mul(fromPitch))).at(x.mul(bytesToRead(shuffle)));
        const given = toHalves ? loadHalves(source, step * sourceBytes, toHalves) : source.loadVector();
        const result = given.shuffle(picks, Int4.of(blanks[0], blanks[1], blanks[2], blanks[3]));
        Pointer.to(to.add(y.mul(toPitch)))
          .at(x.mul(size))
          .store(result);
      }),
    );
  });
  return { bytes, threadBytes: 0 };
}

export function shuffleRows(
  { heap, jobRunner }: Queue,
  shuffle: ByteShuffle,
  from: Rows,
  to: Rows,
  width: number,
  height: number,
): void {
  const { run } = jobRunner.fixedRoutine(`shuffle ${JSON.stringify(shuffle)}`, () => buildShuffleRoutine(shuffle));
  const [fromBytes, toBytes] = [width * bytesToRead(shuffle), width * shuffle.origins.length];
  const [isFromHeap, isToHeap] = [from, to].map(({ bytes }) => bytes.buffer === heap.u8.buffer);
  const rows = Math.min(Math.ceil(PART_BYTES / toBytes), height);
  const scratch = heap.allocate(rows * (toBytes + fromBytes), 'any');
  const addressOf = ({ bytes, start }: Rows): number => bytes.byteOffset + start;
  for (let y = 0; y < height; y += rows) {
    const count = Math.min(rows, height - y);
    const [source, destination] = [from, to].map(({ bytes, start, rowPitch }) => ({
      bytes,
      start: start + y * rowPitch,
      rowPitch,
    }));
    const input = isFromHeap
      ? source
      : { bytes: heap.u8, start: scratch.address + rows * toBytes, rowPitch: fromBytes };
    const output = isToHeap ? destination : { bytes: heap.u8, start: scratch.address, rowPitch: toBytes };
    if (!isFromHeap) copyRows(source, input, fromBytes, count);
    run(addressOf(input), input.rowPitch, addressOf(output), output.rowPitch, width, count);
    if (!isToHeap) copyRows(output, destination, toBytes, count);
  }
  heap.free(scratch);
}
