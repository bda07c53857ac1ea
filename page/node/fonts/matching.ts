// The font matching algorithm of CSS Fonts 4, section 5.2: from a description to the fonts that draw each character.
import type { Face } from './faces/face.ts';
import { type BundledFamily, bundledFamilyFor, bundledFile, FALLBACK_FAMILIES } from './files/bundled.ts';
import type { FontFile, Range, SizedFont } from './files/font-file.ts';
import { hasGlyph } from './files/harfbuzz.ts';
import { type Family, type FontDescription, ITALIC_SLANT, STRETCHES } from './shorthand.ts';

const BOLD_WEIGHT = 600;
const SPACE = 32;
/** Added to the distance of a value on the side that is tried later. */
const LATER = 10000;

const clamp = (value: number, [least, most]: Range): number => Math.min(Math.max(value, least), most);

function distance(wanted: number, range: Range, prefersMore: boolean): number {
  const difference = clamp(wanted, range) - wanted;
  return Math.abs(difference) + (difference !== 0 && difference > 0 !== prefersMore ? LATER : 0);
}

/** From 400 to 500, heavier weights up to 500 come first, then the lighter ones, and then the rest. */
function weightDistance(wanted: number, range: Range): number {
  const nearest = clamp(wanted, range);
  if (wanted >= 400 && nearest >= wanted && nearest <= 500) return (nearest - wanted) / LATER;
  return distance(wanted, range, wanted > 500);
}

/** The faces of a family that fit best, the last defined first. Several differ in their `unicode-range`. */
export function matchFaces(faces: Face[], { name, isGeneric }: Family, font: FontDescription): Face[] {
  const stretch = STRETCHES.get(font.stretch)!;
  const distances: ((face: Face) => number)[] = [
    ({ descriptors }) => distance(stretch, descriptors.stretch ?? [100, 100], stretch > 100),
    ({ descriptors }) => distance(font.slant, descriptors.style ?? [0, 0], font.slant >= 0),
    ({ descriptors }) => weightDistance(font.weight, descriptors.weight ?? [400, 400]),
  ];
  let best = faces.filter(({ family }) => !isGeneric && family.toLowerCase() === name.toLowerCase());
  for (const distanceOf of distances) {
    const least = Math.min(...best.map(distanceOf));
    best = best.filter((face) => distanceOf(face) === least);
  }
  return best.reverse();
}

/** The fonts that a description stands for, in the order in which they are tried. A file is read when it is reached. */
export class FontList {
  /** Whether a character was passed on because its font is still on its way. */
  isWaiting = false;
  readonly #candidates: (Face | BundledFamily)[];
  readonly #sized = new Map<Face | BundledFamily, SizedFont>();

  constructor(
    faces: Face[],
    private readonly font: FontDescription,
  ) {
    const listed = font.families.flatMap((family): (Face | BundledFamily)[] => {
      const own = matchFaces(faces, family, font);
      const bundled = bundledFamilyFor(family.name.toLowerCase());
      return own.length > 0 || bundled === undefined ? own : [bundled];
    });
    this.#candidates = [...listed, ...FALLBACK_FAMILIES];
  }

  /** CSS's "first available font", which gives a line its metrics. */
  get primary(): SizedFont {
    return this.#find(SPACE, () => true)!;
  }

  fontFor(codePoint: number): SizedFont | undefined {
    return this.#find(codePoint, (file) => hasGlyph(file, codePoint));
  }

  #find(codePoint: number, accepts: (file: FontFile) => boolean): SizedFont | undefined {
    for (const candidate of this.#candidates) {
      if (typeof candidate !== 'string' && !candidate.covers(codePoint)) continue;
      const sized = this.#sized.get(candidate) ?? this.#load(candidate);
      if (sized !== undefined && accepts(sized.file)) return sized;
    }
    return undefined;
  }

  #load(candidate: Face | BundledFamily): SizedFont | undefined {
    const { font } = this;
    if (typeof candidate === 'string') {
      const file = bundledFile(candidate, font.weight >= BOLD_WEIGHT, font.slant >= ITALIC_SLANT);
      this.#sized.set(candidate, sizedFont(file, {}, font));
    } else {
      // A browser that has the file in its cache does the same. One that has not would draw a font of its machine.
      candidate.load('now');
      this.isWaiting ||= candidate.status === 'loading';
      if (candidate.file !== undefined)
        this.#sized.set(candidate, sizedFont(candidate.file, candidate.descriptors, font));
    }
    return this.#sized.get(candidate);
  }
}

/** A range that the descriptors leave out is the file's own. */
function sizedFont(file: FontFile, descriptors: Face['descriptors'], font: FontDescription): SizedFont {
  // Chromium keeps two decimals of a size, in single precision.
  const size = Math.floor(Math.fround(Math.fround(font.size) * 100)) / 100;
  const adjust = descriptors.sizeAdjust ?? 1;
  const within = (value: number, range: Range | null | undefined): number => clamp(value, range ?? [value, value]);
  const wanted: Record<string, number> = {
    wght: within(font.weight, descriptors.weight),
    wdth: within(STRETCHES.get(font.stretch)!, descriptors.stretch),
    slnt: -within(font.slant, descriptors.style),
    opsz: size * adjust,
    ...descriptors.variationSettings,
  };
  const axes = [...file.axes].filter(([tag]) => tag in wanted);
  const heaviest = (descriptors.weight ?? file.axes.get('wght'))?.[1] ?? 400;
  const slants = (descriptors.style?.[1] ?? -(file.axes.get('slnt')?.[0] ?? 0)) > 0;
  return {
    file,
    size: size * adjust,
    variations: Object.fromEntries(axes.map(([tag, range]) => [tag, clamp(wanted[tag], range)])),
    features: descriptors.featureSettings ?? {},
    metrics: {
      ascent: descriptors.ascentOverride ?? file.metrics.ascent,
      descent: descriptors.descentOverride ?? file.metrics.descent,
      lineGap: descriptors.lineGapOverride ?? file.metrics.lineGap,
    },
    isSyntheticBold: font.weight >= BOLD_WEIGHT && heaviest < BOLD_WEIGHT && !file.isBold,
    isSyntheticItalic: font.slant >= ITALIC_SLANT && !slants && !file.isItalic,
  };
}
