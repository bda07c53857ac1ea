// Collects what judging finds, and sums it up by draw.
import {
  type Cause,
  type DrawDifference,
  RULES,
  type RuleName,
  type TooWide,
  type Violation,
} from '../../validate/verdict.ts';
import type { Result } from './results.ts';

export interface Breach extends Violation {
  /** The known fault of the reference's driver that accounts for it. */
  driverFault?: string;
  /** Where it was seen, if that was at a pixel of an image. */
  result?: Result;
}

export class Findings {
  /** The first of each kind in each draw. */
  readonly breaches: Breach[] = [];
  readonly differences: DrawDifference[] = [];
  readonly tooWide: TooWide[] = [];
  readonly warnings: string[] = [];
  /** The first call that differs. */
  cause: Cause | undefined;
  readonly #rules = new Set<RuleName>();
  readonly #rows = new Map<string, DrawDifference>();
  readonly #kinds = new Set<string>();

  /** In the order of the pipeline. */
  get rules(): RuleName[] {
    return (Object.keys(RULES) as RuleName[]).filter((name) => this.#rules.has(name));
  }

  allow(rule: RuleName): void {
    this.#rules.add(rule);
  }

  blame(breach: Breach): void {
    const kind = `${breach.side} ${breach.draw} ${breach.fault} ${breach.driverFault}`;
    if (!this.#kinds.has(kind)) this.breaches.push(breach);
    this.#kinds.add(kind);
  }

  /** Adds to the row for the same draws, image and verdict. */
  count(difference: DrawDifference): void {
    const { draw, lastDraw, image, rule, side, pixels } = difference;
    const key = `${draw} ${lastDraw} ${image} ${rule} ${side}`;
    if (rule !== undefined) this.allow(rule);
    const row = this.#rows.get(key);
    if (row !== undefined) return void (row.pixels += pixels);
    this.#rows.set(key, difference);
    this.differences.push(difference);
  }

  /** Keeps the earliest. */
  suspect(cause: Cause): void {
    if (this.cause === undefined || cause.call < this.cause.call) this.cause = cause;
  }
}
