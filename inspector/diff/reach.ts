// Finds how many of the pixels that differ in the end each changed command reaches. The two frames are replayed side by
// side. A pixel that a changed command leaves different is blamed on it, until another writes it. A command that reads
// such pixels passes its own blame on to theirs.
import { DRAWN } from '../../rasterizer/journal.ts';
import type { Pair } from '../../scene/changes/align.ts';
import type { Comparison } from '../../scene/changes/compare.ts';
import type { Image } from '../../support/image/image.ts';
import { Playback } from '../replay/playback.ts';
import { Blame, NOBODY, type Sides } from './blame.ts';
import type { Side } from './side.ts';

export interface Reach {
  pictures: [before: Image, after: Image];
  pixelsOf(pair: Pair): number;
}

/** An image of the second frame, with the one that it stands for in the first. */
interface Followed {
  readonly numbers: Sides<number>;
  readonly blame: Blame;
  /** The depth and stencil that it was last drawn with, and the last changed command that drew to it. */
  depth?: Followed;
  lastOwner: number;
}

const DRAW = { probes: false };

export function pictureOf(playback: Playback): Image {
  const { width, height } = playback.tracing.drawingBuffer();
  return { width, height, data: playback.finalColor() };
}

/** Owners are indices into the comparison's `order`. */
class Lockstep {
  readonly playbacks: Playback[];
  /** By owner: the others whose differences it has read or kept, and at how many pixels. */
  readonly sources = new Map<number, Map<number, number>>();
  /** For each side, by the number of an image. */
  private readonly followed = [new Map<number, Followed>(), new Map<number, Followed>()];
  /** The owners that have filled a buffer by transform feedback. Any draw from such a buffer may depend on them. */
  private readonly capturers: number[] = [];
  private readonly backwards: Map<number, number>;

  constructor(
    private readonly sides: Side[],
    private readonly images: Map<number, number>,
  ) {
    this.playbacks = sides.map(({ recording }) => new Playback(recording));
    this.backwards = new Map([...images].map(([before, after]) => [after, before]));
  }

  run({ before, after }: Pair, owner: number, isChanged: boolean): void {
    const indices = [before, after];
    const each = <Item>(pick: (side: Side, index: number, at: number) => Item[]): Item[] =>
      indices.flatMap((index, at) => (index === null ? [] : pick(this.sides[at], index, at)));
    const runUntil = (extra: number): unknown =>
      each(({ calls }, index, at) => this.playbacks[at].steps(() => DRAW, calls[index] + extra));
    runUntil(0);
    const reads = new Set(
      each((side, index, at) => side.imagesRead(index).flatMap((image) => this.followed[at].get(image) ?? [])),
    );
    for (const image of reads) this.settle(image);
    const sources = new Map([...reads].flatMap(({ blame }) => [...blame.counts]).sort((a, b) => a[1] - b[1]));
    const facts = each(({ commands }, index) => [...commands[index].facts]);
    const readsCaptured = facts.some(([key, fact]) => key.startsWith('buffer ') && String(fact).endsWith(DRAWN));
    for (const other of readsCaptured ? this.capturers : []) sources.set(other, Infinity);
    const isSuspect = isChanged || sources.size > 0;
    if (isSuspect && each(({ entries }, index) => [entries[index].fillsBuffer]).includes(true))
      this.capturers.push(owner);
    const isTainted =
      each(({ commands }, index, at) => commands[index].writes.filter((image) => this.followed[at].has(image))).length >
      0;
    if (!isSuspect && !isTainted) return void runUntil(1);

    const follow = (isNew = false): Followed[] => [
      ...new Set(
        each(({ commands }, index, at) =>
          commands[index].writes.flatMap((image) => this.follow(at, image, isNew) ?? []),
        ),
      ),
    ];
    let targets = follow();
    const depth = targets.find(({ blame }) => blame.image.format.channels.length === 0);
    // A clear may be about to wipe out the depths that explain the colours.
    if (isSuspect || each(({ commands }, index) => [commands[index].kind]).includes('clear'))
      targets.forEach((image) => this.settle(image));
    for (const image of targets) image.depth = image === depth ? undefined : (depth ?? image.depth);
    runUntil(1);
    if (!isSuspect) return;

    // The call that fills a mipmap or a copy may also make its image.
    targets = follow(true);
    this.sources.set(owner, sources);
    const keepsOld = facts.some(([key, fact]) => key === 'state blend' && fact === true);
    const inherit = (other = NOBODY): unknown =>
      other === NOBODY || other === owner || sources.set(other, (sources.get(other) ?? 0) + 1);
    for (const image of targets) {
      image.lastOwner = owner;
      image.blame.update(this.bytesOf(image), (pixel, isOneSided) => {
        if (keepsOld) inherit(image.blame.owners[pixel]);
        if (isOneSided) inherit(image.depth?.blame.owners[pixel]);
        return owner;
      });
    }
  }

  /** The blame for the drawing buffer's pixels, at the end of both frames. */
  finish(): Map<number, number> {
    const [image] = this.playbacks
      .map((playback, at) => {
        playback.steps(() => DRAW);
        return this.followed[at].get(playback.journal.numberOf(playback.tracing.drawingBuffer().colors[0]!.image));
      })
      .reverse();
    if (image !== undefined) this.settle(image);
    return new Map(image?.blame.counts);
  }

  /** Takes in what commands without a change have drawn. Where they differ, it is for what they were blended with or tested against. */
  private settle(image: Followed): void {
    const { blame, depth, lastOwner } = image;
    blame.update(
      this.bytesOf(image),
      (pixel) =>
        [blame.owners[pixel], depth?.blame.owners[pixel] ?? NOBODY, lastOwner, depth?.lastOwner ?? NOBODY].find(
          (owner) => owner !== NOBODY,
        ) ?? NOBODY,
    );
  }

  private bytesOf({ numbers }: Pick<Followed, 'numbers'>): Sides<Uint8Array> {
    return this.playbacks.map(({ journal, tracing }, at) => {
      const image = journal.images.get(numbers[at] ?? NOBODY);
      return image && tracing.bytesOf(image);
    }) as Sides<Uint8Array>;
  }

  private follow(side: number, number: number, isNew: boolean): Followed | undefined {
    const known = this.followed[side].get(number);
    const numbers: Sides<number> =
      side === 0 ? [number, this.images.get(number)] : [this.backwards.get(number), number];
    const images = this.playbacks.map(({ journal }, at) => journal.images.get(numbers[at] ?? NOBODY));
    const [image, other] = [images[side], images[1 - side]];
    if (known !== undefined || image === undefined) return known;
    const isAlike = (['width', 'height', 'depth', 'samples', 'format'] as const).every(
      (field) => other?.[field] === image[field],
    );
    if (!isAlike) numbers[1 - side] = undefined;
    const start = this.bytesOf({ numbers }).map((bytes) => (bytes && isNew ? new Uint8Array(bytes.length) : bytes));
    const followed = { numbers, blame: new Blame(image, start as Sides<Uint8Array>), lastOwner: NOBODY };
    numbers.forEach((own, at) => own !== undefined && this.followed[at].set(own, followed));
    return followed;
  }
}

export function reachOf(sides: [Side, Side], { order, images, changes }: Comparison): Reach {
  const changed = (['before', 'after'] as const).map(
    (side) => new Set(changes.map(({ pair }) => pair[side] ?? NOBODY)),
  );
  const lockstep = new Lockstep(sides, images);
  try {
    const isChanged = ({ before, after }: Pair): boolean =>
      after === null ? changed[0].has(before!) : changed[1].has(after);
    // The parts of a multi-draw run in one call, which its first part stands for.
    const keyOf = (pair: Pair, at: 0 | 1): number | undefined =>
      sides[at].calls[[pair.before, pair.after][at] ?? NOBODY];
    const owners = [new Map<number | undefined, number>(), new Map<number | undefined, number>()];
    const changedCalls = ([0, 1] as const).map(
      (at) => new Set(order.filter(isChanged).flatMap((pair) => keyOf(pair, at) ?? [])),
    );
    order.forEach((pair, owner) => {
      for (const at of [0, 1] as const) if (!owners[at].has(keyOf(pair, at))) owners[at].set(keyOf(pair, at), owner);
      lockstep.run(
        pair,
        owner,
        ([0, 1] as const).some((at) => changedCalls[at].has(keyOf(pair, at) ?? NOBODY)),
      );
    });
    const pixels = lockstep.finish();
    for (const [owner, sources] of [...lockstep.sources].reverse()) {
      for (const [source, count] of sources)
        pixels.set(source, Math.max(pixels.get(source) ?? 0, Math.min(pixels.get(owner) ?? 0, count)));
    }
    const pixelsAt = (pair: Pair, at: 0 | 1): number =>
      keyOf(pair, at) === undefined ? 0 : (pixels.get(owners[at].get(keyOf(pair, at))!) ?? 0);
    return {
      pictures: lockstep.playbacks.map(pictureOf) as Reach['pictures'],
      pixelsOf: (pair) => Math.max(pixelsAt(pair, 0), pixelsAt(pair, 1)),
    };
  } finally {
    for (const playback of lockstep.playbacks) playback.close();
  }
}
