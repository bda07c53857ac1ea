// What the fuzzers of hostile input share: the catalogue as raw material, and guards that detect stray accesses.
import { createContext } from '../../../rasterizer/index.ts';
import { CONTEXT, type ContextHandle } from '../../../rasterizer/webgl/context/context.ts';
import { record } from '../../../scene/recording/record.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import { openContext, type Surface } from '../../../scene/scene.ts';
import { catalogue } from '../catalogue/index.ts';
import type { Random } from '../kit/random.ts';

/** Damages a recording and runs it. It throws if it finds a fault, and otherwise says how far the input got. */
export type Trial = (random: Random, original: Recording) => string;

/** Edges of types and of limits. Few lie between, where a count is legal and only makes a long wait. */
export const HOSTILE_NUMBERS = [
  ...[0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 63, 64, 65, 255, 256, 257, 16385],
  ...[-1, -2, -64, -16384, 0x3fffffff, 0x7ffffffe, 0x7fffffff, -0x80000000, 0xffffffff, 0x100000000, 2 ** 53],
  ...[0.5, -0, 1e-40, 3e38, -3e38, NaN, Infinity, -Infinity],
];

const GUARD_BYTES = 1024;
/** More than the buffers, images and queued work of most cases. */
const POISONED_BYTES = 6 << 20;

const recordings = new Map<number, Recording>();

export async function pickRecording(random: Random): Promise<Recording> {
  const index = random.integer(0, catalogue.length - 1);
  if (!recordings.has(index)) recordings.set(index, (await record(catalogue[index], createContext)).recording);
  return recordings.get(index)!;
}

/** One thread, so that a hang can be ended from outside. */
export function open(surface: Surface): WebGL2RenderingContext {
  return openContext(surface, (width, height, options) => createContext(width, height, { ...options, threads: 1 }));
}

/**
 * Fills a context's free memory with one byte, and puts guards of that byte between its resources. A stray write changes
 * a guard. A stray read, or one of memory that was never cleared, gives results that depend on the byte.
 */
export class Guards {
  private readonly device;
  private readonly guards: Uint8Array[] = [];

  constructor(
    gl: WebGL2RenderingContext,
    private readonly byte: number,
  ) {
    this.device = (gl as unknown as ContextHandle)[CONTEXT].device;
    this.add();
    const free = this.device.createBuffer(POISONED_BYTES);
    this.device.write(free).fill(byte);
    this.device.release(free);
  }

  add(): void {
    this.guards.push(this.device.write(this.device.createBuffer(GUARD_BYTES)).fill(this.byte));
  }

  check(): void {
    if (this.guards.some((guard) => guard.some((byte) => byte !== this.byte))) {
      throw new Error('A call wrote outside its resource.');
    }
  }
}

/** What WebIDL and the resize extension throw by design, as against a TypeError or RangeError from within. */
export function isRefusedArgument(error: unknown): boolean {
  return (
    (error instanceof TypeError && /^Expected |^\w+ needs \d+ arguments/.test(error.message)) ||
    (error instanceof RangeError && error.message.startsWith('A drawing buffer cannot be'))
  );
}
