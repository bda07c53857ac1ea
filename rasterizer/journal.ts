// Makes contexts keep a journal of their work, for golden digests and the inspector. The package does not export it.
import { DEVICE_MAKER } from './webgl/context/context.ts';
import { journalingMaker } from './webgl/journal/journaled-device.ts';

export * from './core/descriptions/commands.ts';
export { firstDifference } from './webgl/journal/data.ts';
export type { DrawEntry, Entry } from './webgl/journal/entry.ts';
export { FactFinder } from './webgl/journal/facts.ts';
export { type DrawInputs, imageInfo, type ImageInfo, inputsOf, type TextureInfo } from './webgl/journal/inputs.ts';
export type { Journal } from './webgl/journal/journal.ts';
export { covers, sourceOf } from './webgl/journal/pixel-flow.ts';
export { type Goal, type Need, needsOf } from './webgl/journal/needs.ts';

/** Every context that is made from now on keeps what it needs to say which commands its picture came from. */
export function keepJournals(): void {
  Reflect.set(globalThis, DEVICE_MAKER, journalingMaker(false));
}

/** The contexts that `open` makes keep everything. */
export function withWholeJournal<Result>(open: () => Result): Result {
  const before: unknown = Reflect.get(globalThis, DEVICE_MAKER);
  Reflect.set(globalThis, DEVICE_MAKER, journalingMaker(true));
  try {
    return open();
  } finally {
    Reflect.set(globalThis, DEVICE_MAKER, before);
  }
}
