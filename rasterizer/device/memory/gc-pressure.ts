// Tells the garbage collector about heaps. V8 does not count shared memory, so left alone it sees no reason to collect
// contexts that were dropped, however many there are.

/** V8 starts a collection once 64 MiB of ordinary buffers have been made since the last one. */
const STEP = 80 << 20;

let unreported = 0;

export function reportMemory(bytes: number): void {
  unreported += bytes;
  if (unreported < STEP) return;
  // It is never written, so it takes no real memory. Unless something reads it, a minifier leaves it out.
  unreported %= new ArrayBuffer(STEP).byteLength;
}
