// The choices that the specification leaves to an implementation. The defaults are those of Mesa 22's llvmpipe.

export interface Rules {
  /** Window coordinates snap to a grid of 2^-subpixelBits pixels; from 4 to 8. */
  readonly subpixelBits: number;
  /** Where halves go as points and lines snap, and as a line's width is rounded. A triangle's corner goes to even. */
  readonly pointAndLineTies: 'away' | 'even';
  /** Whether a steep line that starts level with a pixel's centre reaches that centre going up, and not going down. */
  readonly drawLevelStarts: boolean;
  /** Which horizontal edge owns the samples that lie exactly on it. A left edge always owns its samples. */
  readonly horizontalEdge: 'bottom' | 'top';
  /** How many steps of a fixed-point depth buffer one unit of polygon offset is. */
  readonly polygonOffsetSteps: number;
  /** Whether those units get half a step more, away from zero, so that rounding cannot swallow them. */
  readonly padPolygonOffset: boolean;
  /** Whether the unit is instead the gap between floats at the depth, as on a driver that keeps all depth in floats. */
  readonly floatPolygonOffset: boolean;
  /** Whether a wide point or line is cut where the viewport ends. */
  readonly cutWidePrimitives: boolean;
  /** Whether a point whose centre is outside the clip volume only in x or y is still drawn. */
  readonly keepOutsidePoints: boolean;
  /** Where halves go in the step from one 8-bit colour towards another, as filters and some blends make it. */
  readonly lerpTies: 'up' | 'even';
  /** Whether blending rounds a product of 8-bit values correctly, and does not take 1/255 to be 257/65536. */
  readonly exactBlendProducts: boolean;
  /** In pixels. */
  readonly maxLineWidth: number;
  readonly maxPointSize: number;
}

export const DEFAULT_RULES: Rules = {
  subpixelBits: 8,
  pointAndLineTies: 'away',
  drawLevelStarts: false,
  horizontalEdge: 'bottom',
  polygonOffsetSteps: 2,
  padPolygonOffset: false,
  floatPolygonOffset: false,
  cutWidePrimitives: true,
  keepOutsidePoints: false,
  lerpTies: 'up',
  exactBlendProducts: false,
  maxLineWidth: 255,
  maxPointSize: 255,
};

/** A canvas has a browser's limits. These are Chromium's on SwiftShader. */
export const CANVAS_RULES: Rules = { ...DEFAULT_RULES, maxLineWidth: 1, maxPointSize: 1023 };

const CHOICES = {
  pointAndLineTies: ['away', 'even'],
  drawLevelStarts: [true, false],
  horizontalEdge: ['bottom', 'top'],
  padPolygonOffset: [true, false],
  floatPolygonOffset: [true, false],
  cutWidePrimitives: [true, false],
  keepOutsidePoints: [true, false],
  lerpTies: ['up', 'even'],
  exactBlendProducts: [true, false],
};

/** The other rules are whole numbers, from the first to the second of these. */
const RANGES: Record<Exclude<keyof Rules, keyof typeof CHOICES>, [number, number]> = {
  subpixelBits: [4, 8],
  polygonOffsetSteps: [1, 2],
  maxLineWidth: [1, 255],
  maxPointSize: [1, 2048],
};

/** The value nearest to `wanted` that the rule can have. */
export function nearestRule(name: keyof typeof RANGES, wanted: number): number {
  const [least, most] = RANGES[name];
  return Math.min(Math.max(Math.round(wanted), least), most);
}

/** Completes the context option `rules`, and throws if it names no rule or gives one a value that it cannot have. */
export function resolveRules(chosen: Partial<Rules> = {}, defaults = DEFAULT_RULES): Rules {
  for (const [name, value] of Object.entries(chosen)) {
    if (!Object.hasOwn(DEFAULT_RULES, name)) {
      throw new TypeError(`There is no rule "${name}". The rules are ${Object.keys(DEFAULT_RULES).join(', ')}.`);
    }
    const choices = (CHOICES as Record<string, unknown[] | undefined>)[name];
    const ranged = name as keyof typeof RANGES;
    if (choices?.includes(value) ?? nearestRule(ranged, Number(value)) === value) continue;
    const advice = choices === undefined ? `a whole number from ${RANGES[ranged].join(' to ')}` : choices.join(' or ');
    throw new RangeError(`The rule "${name}" cannot be ${String(value)}. Use ${advice}.`);
  }
  return { ...defaults, ...chosen };
}
