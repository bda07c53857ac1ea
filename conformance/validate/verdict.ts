// Verdicts, the result that carries one, and the named rules under which a difference is allowed.
import type { Frame } from '../../scene/frame.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import type { Image } from '../../support/image/image.ts';

/**
 * `wrong` names a side and the bound that it broke, or a crash. `undecided` means that the two sides differ and the
 * checker cannot say why, so it blames nobody.
 */
export const VERDICTS = ['exact', 'allowed', 'wrong', 'undecided', 'skipped'] as const;

export type Verdict = (typeof VERDICTS)[number];

export const isFailure = ({ verdict }: { verdict: Verdict }): boolean => verdict === 'wrong' || verdict === 'undecided';

/** From the bottom left. */
export type Pixel = readonly [x: number, y: number];

export interface Rule {
  /** Where the specification grants it. */
  section: string;
  text: string;
}

const es = (section: string, text: string): Rule => ({ section: `OpenGL ES 3.0, section ${section}`, text });

export const RULES = {
  'vertex-precision': es('2.1.1', 'Vertex fetch and vertex shaders need be accurate only to about 1 part in 10^5.'),
  'triangle-edges': es(
    '3.6.1',
    'A sample on an edge, or within a subpixel of it, may fall on either side. A shared edge gives it to one triangle.',
  ),
  'line-rasterization': es('3.5.1', "A line's fragments may be one pixel from those of the diamond-exit rule."),
  'steep-line-first-pixel': es(
    '3.5.1',
    'Mesa 22 loses the first pixel of a steep downward line that starts at the height of a pixel centre, ' +
      'which the diamond-exit rule draws.',
  ),
  'point-edges': es('3.4.1', "A sample on a point's border, or within a subpixel of it, may fall on either side."),
  'size-limits': es('3.4 and 3.5', 'Each implementation holds point sizes and line widths to a range of its own.'),
  'wide-primitive-clipping': {
    section: 'OpenGL ES 3.0, section 2.18, and WebGL 1.0, "Wide point primitive clipping"',
    text: "Wide points and lines may stop at the viewport's edge, and a point whose centre is beyond it may be discarded.",
  },
  multisampling: es(
    '3.3, 4.1.3 and 4.3.3',
    'Samples may be anywhere in a pixel, and a coverage or a resolve may round either way.',
  ),
  interpolation: es('3.6.1', 'Varyings and depth may be interpolated from vertices that have moved by a subpixel.'),
  'polygon-offset': es(
    '3.6.2',
    "The unit of polygon offset is the implementation's, and the slope may be approximate.",
  ),
  'texture-filtering': es('3.8.10', 'Texel coordinates, filter weights and the level of detail may be approximate.'),
  'anisotropic-filtering': {
    section: 'EXT_texture_filter_anisotropic',
    text: "The filter is the implementation's own, so a result need only lie among the texels under the pixel.",
  },
  'mipmap-generation': es('3.8.10.5', 'No filter is prescribed, so a texel need only lie among those that it covers.'),
  'shader-precision': {
    section: 'OpenGL ES Shading Language 3.00, section 4.5.1',
    text: "A fragment shader's operations and built-in functions may differ in their last bits.",
  },
  'fixed-point-conversion': es('2.1.6', 'A colour or a depth may be stored as either of the two nearest values.'),
  'blend-precision': es('4.1.7', 'Blending need be no more precise than the colour buffer.'),
  'render-target-rounding': es(
    '2.1.6 and 4.1.8',
    'A texture that is drawn into may hold either neighbouring value of its format, and sRGB encoding is approximate.',
  ),
  'blit-filtering': es('4.3.3', 'A blit that scales filters as a texture lookup does, and is as approximate.'),
  tolerance: {
    section: 'OpenGL ES Shading Language 3.00, section 4.5',
    text: 'Colours differ by no more than the tolerance that was given for shader and filter precision.',
  },
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;

/** The first call after which the two sides differ, and the stage that is at fault. */
export interface Cause {
  /** Null if the call is not a draw: a clear, say. */
  draw: number | null;
  call: number;
  method: string;
  fault: 'coverage' | 'depth' | 'stencil' | 'color';
}

/** Something that one side did and the specification does not allow. */
export interface Violation {
  side: 'ours' | 'reference' | 'both';
  draw: number | null;
  fault: Cause['fault'] | 'vertices' | 'texture' | 'upload';
  pixel?: Pixel;
  text: string;
}

export function describeViolation({ side, draw, pixel, text }: Violation): string {
  const who = { ours: 'Ours is', reference: 'The reference is', both: 'Both sides are' }[side];
  const where = `${draw === null ? '' : ` in draw ${draw}`}${pixel === undefined ? '' : ` at (${pixel.join(', ')})`}`;
  return `${who} out of bounds${where}: ${text}`;
}

/** Pixels of one image at which a draw gives the two sides different values, from equal inputs. */
export interface DrawDifference {
  /** Null for an upload, a mipmap, a clear or a copy. */
  draw: number | null;
  /** Present if the pixels were counted together, and come from any of the draws up to this one. */
  lastDraw?: number;
  /** Such as `texture 2` or `the drawing buffer`. For transform feedback it is a buffer, whose words count as pixels. */
  image: string;
  /** Either the rule that allows them, or the side that is out of bounds. With neither, they were not judged. */
  rule?: RuleName;
  side?: Violation['side'];
  pixels: number;
  /** The first of them. */
  pixel?: Pixel;
}

/** Pixels that differ where a shader's results may be almost anything, so that to allow them says little. */
export interface TooWide {
  draw: number;
  stage: 'vertex' | 'fragment';
  /** Absent if the bounds are too wide already where the varyings are interpolated. */
  line?: number;
  pixels: number;
}

/** An image that differs, as each side drew it from equal inputs. */
export interface PassPictures {
  image: string;
  ours: Image;
  reference: Image;
}

export interface BufferDifference {
  pixels: number;
  /** The largest difference in any channel, in the buffer's own steps. */
  largest: number;
  first: { x: number; y: number; ours: number[]; reference: number[] };
}

export interface DrawComparison {
  draw: number;
  method: string;
  samples: { ours: number | null; reference: number | null };
  /** Why a count is null. */
  reason?: string;
}

/** Plain JSON. */
export interface Comparison {
  verdict: Verdict;
  /** The reference's driver. */
  driver: string;
  /** Why the verdict is not `exact`, in a line. */
  reason?: string;
  /** The first of `rules`. */
  rule?: RuleName;
  /** Every rule behind an `allowed`. */
  rules?: ({ name: RuleName } & Rule)[];
  cause?: Cause;
  /** What the checker found outside the specification: the first of each kind in each draw. */
  violations?: Violation[];
  /** What the checker found at the pixels that differ, in the order in which the scene makes the images. */
  drawDifferences?: DrawDifference[];
  tooWide?: TooWide[];
  /** Why the checker could not judge the scene, which is then `undecided` unless a tolerance covers it. */
  unjudged?: string;
  /** The options that the verdict was given under, if any were set. */
  tolerance?: number;
  strict?: boolean;
  /** Pixels that differ in colour, depth or stencil. */
  differingPixels: number;
  /** Absent where the buffers are equal. */
  color?: BufferDifference;
  depth?: BufferDifference;
  stencil?: BufferDifference;
  draws: DrawComparison[];
  /** Every difference, in a sentence each: buffers, counts, GL errors, shader statuses and what the scene read back. */
  differences: string[];
  warnings: string[];
  /** Those of the warnings that are faults behind the picture, such as a rejected draw. */
  faults?: string[];
}

export interface Validation {
  name: string;
  comparison: Comparison;
  recording: Recording;
  ours: Frame;
  /** Null when the reference skipped the scene or failed on it. */
  reference: Frame | null;
  /** Present once the checker has judged the scene. */
  passes?(): PassPictures[];
}
