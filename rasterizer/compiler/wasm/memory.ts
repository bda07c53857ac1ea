// The heap that routines import, and how a routine is bound to one. Workers load this without the builder.

export const PAGE_SIZE = 0x10000;
/** Just under 2 GiB, so that every address is a positive 32-bit integer. */
export const MAX_PAGES = 0x7fff;

export type Routine = (...parameters: number[]) => number;

/** A heap of the kind that routines import. */
export function createMemory(pages: number): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: pages, maximum: MAX_PAGES, shared: true });
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Routine {
  return new WebAssembly.Instance(module, { heap: { memory } }).exports.run as Routine;
}
