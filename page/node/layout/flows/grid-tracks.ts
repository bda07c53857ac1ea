// Sizes the tracks on one axis of a grid: CSS Grid 1, section 11.
import { largest, sum, unknownIfAny, type Widths } from '../boxes/box.ts';
import { snap } from '../cascade/style.ts';
import type { Span, TrackSize } from './grid-template.ts';

export interface TrackItem {
  /** Counted from the first track of all. */
  readonly span: Span;
  /** Of its margin box. They are measured only for tracks that depend on them. */
  sizes(): Widths;
  /** The least that it takes. Its content counts up to `contentLimit`, if it has no size or minimum of its own. */
  minimum(contentLimit: number): number;
}

interface Track extends TrackSize {
  base: number;
  growthLimit: number;
}

export interface TrackSpace {
  /** The container's size, or the intrinsic size that is being measured. */
  readonly size: number | 'min' | 'max';
  readonly gap: number;
  readonly stretches: boolean;
}

/** Raises `key` of the tracks equally, each up to its limit, and returns what is left of `extra`. */
function share(extra: number, tracks: Track[], key: 'base' | 'growthLimit', limitOf: (track: Track) => number): number {
  const roomOf = (track: Track): number => Math.max(0, limitOf(track) - track[key]);
  let left = Math.max(0, extra);
  tracks
    .toSorted((a, b) => roomOf(a) - roomOf(b) || 0)
    .forEach((track, at) => {
      const step =
        roomOf(track) === 0 ? 0 : Math.min(roomOf(track), left === Infinity ? left : snap(left / (tracks.length - at)));
      track[key] += step;
      left -= step;
    });
  return left;
}

const isFlexible = ({ flex }: Track): boolean => flex !== undefined;
const basesOf = (tracks: Track[]): number => sum(tracks.map(({ base }) => base));

/** Section 11.5. */
function fitItem(item: TrackItem, spanned: Track[], { gap }: TrackSpace, grown: Map<Track, number>): void {
  const gaps = gap * (spanned.length - 1);
  const flexible = spanned.filter(isFlexible);
  const raisable = (flexible.length > 0 ? flexible : spanned).filter(({ min }) => typeof min !== 'number');
  if (raisable.length > 0) {
    const fixedLimit = sum(spanned.map(({ max }) => (typeof max === 'number' ? max : Infinity))) + gaps;
    let wanted = item.minimum(flexible.length > 0 && spanned.length > 1 ? 0 : fixedLimit);
    if (raisable.some(({ min }) => min === 'min-content'))
      wanted = Math.max(wanted, Math.min(item.sizes().min, fixedLimit));
    if (raisable.some(({ min }) => min === 'max-content')) wanted = item.sizes().max;
    const left = share(wanted - gaps - basesOf(spanned), raisable, 'base', ({ growthLimit }) => growthLimit);
    share(left, raisable, 'base', () => Infinity);
  }
  const growing = flexible.length > 0 ? [] : spanned.filter(({ max }) => typeof max !== 'number');
  if (growing.length === 0) return;
  const { min, max } = item.sizes();
  const limitOf = (track: Track): number =>
    Math.max(track.base, grown.get(track) ?? (track.growthLimit === Infinity ? 0 : track.growthLimit));
  const extra = Math.max(
    0,
    (growing.every((track) => track.max === 'min-content') ? min : max) - gaps - sum(spanned.map(limitOf)),
  );
  const unlimited = growing.filter(({ growthLimit }) => growthLimit === Infinity);
  const takers = unlimited.length > 0 ? unlimited : growing;
  for (const track of takers) grown.set(track, limitOf(track) + snap(extra / takers.length));
}

/** Section 11.7.1: the size of `1fr`. */
function fractionOf(tracks: Track[], room: number): number {
  for (let flexible = tracks.filter(isFlexible); ;) {
    const left = room - basesOf(tracks.filter((track) => !flexible.includes(track)));
    const fraction = left / Math.max(1, sum(flexible.map(({ flex }) => flex!))) + unknownIfAny([basesOf(tracks)]);
    const kept = flexible.filter(({ flex, base }) => !(fraction * flex! < base));
    if (kept.length === flexible.length) return fraction;
    flexible = kept;
  }
}

export function sizeTracks(sizes: TrackSize[], items: TrackItem[], space: TrackSpace): number[] {
  const { size, gap } = space;
  const tracks = sizes.map((track): Track => {
    const base = typeof track.min === 'number' ? track.min : 0;
    return { ...track, base, growthLimit: typeof track.max === 'number' ? Math.max(base, track.max) : Infinity };
  });
  const spannedBy = ({ span }: TrackItem): Track[] => tracks.slice(span.start, span.end);
  const rankOf = (item: TrackItem): number =>
    spannedBy(item).some(isFlexible) ? tracks.length + 1 : spannedBy(item).length;
  for (const rank of [...new Set(items.map(rankOf))].sort((a, b) => a - b)) {
    const grown = new Map<Track, number>();
    for (const item of items) if (rankOf(item) === rank) fitItem(item, spannedBy(item), space, grown);
    for (const [track, limit] of grown) track.growthLimit = Math.min(limit, track.limit ?? Infinity);
    for (const track of tracks) track.growthLimit = Math.max(track.growthLimit, track.base);
  }
  if (size === 'min') return tracks.map(({ base }) => base);

  const room = size === 'max' ? Infinity : size - gap * (tracks.length - 1);
  const bounded = tracks.filter(({ growthLimit }) => growthLimit !== Infinity);
  if (size === 'max') for (const track of bounded) track.base = track.growthLimit;
  else share(room - basesOf(tracks), bounded, 'base', ({ growthLimit }) => growthLimit);

  const flexible = tracks.filter(isFlexible);
  if (flexible.length > 0) {
    const fractionFor = (item: TrackItem): number =>
      fractionOf(spannedBy(item), item.sizes().max - gap * (spannedBy(item).length - 1));
    const fraction =
      size === 'max'
        ? largest([
            ...flexible.map(({ base, flex }) => base / Math.max(1, flex!)),
            ...items.filter((item) => spannedBy(item).some(isFlexible)).map(fractionFor),
          ])
        : fractionOf(tracks, room);
    for (const track of flexible) track.base = Math.max(track.base, snap(fraction * track.flex!));
  }
  const automatic = tracks.filter((track) => track.max === 'auto' && !isFlexible(track));
  if (size !== 'max' && space.stretches) share(room - basesOf(tracks), automatic, 'base', () => Infinity);
  return tracks.map(({ base }) => base);
}
