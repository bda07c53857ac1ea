// One set of pictures, unpacked, with what follows from them.
import type { PictureKind } from '../report.ts';
import { CHANNELS, isColor, type Range, rangeOf } from './channels.ts';
import { Differences } from './differences.ts';
import { type PackedSet, type Pixels, unpack } from './pixels.ts';

export interface UnpackedSet {
  kind: PictureKind;
  /** The expected and the actual picture, or the one of them that there is. */
  sides: Pixels[];
  /** The size that holds either side. */
  width: number;
  height: number;
  /** Only for two sides of one size. */
  differences?: Differences;
  /** Only for depth and stencil. */
  range?: Range;
}

export async function unpackSet({ kind, expected, actual, overlooked }: PackedSet): Promise<UnpackedSet> {
  const [marks, ...both] = await Promise.all([overlooked, expected, actual].map(unpack));
  const sides = both.filter((pixels) => pixels !== undefined);
  const [width, height] = (['width', 'height'] as const).map((side) => Math.max(...sides.map((each) => each[side])));
  const isPair = sides.length === 2 && sides.every((side) => side.width === width && side.height === height);
  return {
    kind,
    sides,
    width,
    height,
    differences: isPair ? new Differences(CHANNELS[kind], sides, marks) : undefined,
    range: isColor(kind) ? undefined : rangeOf(kind, sides),
  };
}
