// Goes through a frame backwards, to find the work that a picture, or one pixel of it, comes from.
import type { Attachment } from '../../core/descriptions/draw.ts';
import type { Image, Resource } from '../../core/layouts/resources.ts';
import { ASPECTS } from '../../device/deferral/effects.ts';
import type { Entry } from './entry.ts';

/** How much of an entry's work is needed: only that at the pixel, or all. */
export type Need = 'pixel' | 'whole';

/** Sets of aspects are multiplied by these. So the low bits hold those needed at the pixel, and the next all over. */
const BITS: Record<Need, number> = { pixel: 0x01, whole: 0x11 };

export interface Goal {
  /** These are needed as they are after the last entry. */
  readonly attachments: readonly Attachment[];
  readonly need: Need;
  /** One that must run whatever it writes. */
  readonly entries?: readonly Entry[];
}

/** Entries that are not needed are left out. */
export function needsOf(entries: readonly Entry[], goal: Goal): Map<Entry, Need> {
  const wanted = new Map<Resource, Uint8Array>();
  const layersOf = (resource: Resource): Uint8Array => {
    if (!wanted.has(resource)) wanted.set(resource, new Uint8Array((resource as Partial<Image>).depth ?? 1));
    return wanted.get(resource)!;
  };
  for (const { image, layer } of goal.attachments) layersOf(image)[layer] = ASPECTS.all * BITS[goal.need];

  const needs = new Map<Entry, Need>();
  for (const entry of entries.toReversed()) {
    const { inputs, accesses } = entry.effects;
    let bits = goal.entries?.includes(entry) ? BITS[goal.need] : Number(entry.fillsBuffer);
    for (const { image, layer, writes } of accesses) bits |= layersOf(image)[layer] & (writes * BITS.whole);
    if (bits === 0) continue;
    const need = bits > ASPECTS.all ? 'whole' : 'pixel';
    needs.set(entry, need);
    // A draw tests a pixel against that pixel alone. Anything else may move what it reads.
    const readBits = entry.kind === 'draw' ? BITS[need] : BITS.whole;
    for (const { image, layer, replaces } of accesses) layersOf(image)[layer] &= ~(replaces * BITS.whole);
    for (const { image, layer, reads } of accesses) layersOf(image)[layer] |= reads * readBits;
    for (const resource of inputs) layersOf(resource).fill(ASPECTS.all * BITS.whole);
  }
  return needs;
}
