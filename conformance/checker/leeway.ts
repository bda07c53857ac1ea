// How much a side is granted when its colours are bounded. Most results fit a bound that grants little, which is also the
// one that says most, so the checker tries those first. The first that fits names the rule.
import type { RuleName } from '../validate/verdict.ts';
import { type Accuracy, HIGHP } from './shader/lanes.ts';
import { LEAST_PRECISION, OWN_PRECISION, type Tolerances } from './tolerances.ts';

/** How far from a pixel's centre its varyings may be taken: by rounding alone, by snapping, or at any of its samples. */
export type Reach = 'rounding' | 'subpixel' | 'pixel';

export interface Leeway {
  /** What it grants beyond the one before. */
  rule?: RuleName;
  /** Whether lookups must be as exact-gl says that it makes them. */
  isOwn: boolean;
  accuracy: Accuracy;
  /** The relative error of interpolation, and of a shader's result. */
  precision: number;
  reach: Reach;
  /** Grants `mediump` its lesser precision, and lets quads start at odd pixels. */
  isUtmost: boolean;
}

const NARROW: Leeway = { isOwn: false, accuracy: HIGHP, precision: OWN_PRECISION, reach: 'rounding', isUtmost: false };
const SNAPPED: Leeway = { ...NARROW, rule: 'interpolation', precision: LEAST_PRECISION, reach: 'subpixel' };
const SAMPLED: Leeway = { ...SNAPPED, rule: 'multisampling', reach: 'pixel' };
const UTMOST: Leeway = { ...SAMPLED, rule: 'shader-precision', isUtmost: true };
const OWN: Leeway = { ...NARROW, isOwn: true, accuracy: { ...HIGHP, trigonometry: 2 ** -20 } };

/** The last decides. */
export const leewaysOf = ({ rules }: Tolerances): Leeway[] =>
  rules === undefined ? [NARROW, SNAPPED, SAMPLED, UTMOST] : [OWN];
