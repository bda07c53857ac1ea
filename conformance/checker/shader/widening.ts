// Finds the line at which one lane's bounds became too wide to mean anything.
import { highAt, type Lanes, lowAt } from './lanes.ts';

/** Over a share of 1, which is the range of a colour, or of the number's own size if that is more. */
export const isTooWide = (low: number, high: number, share = 1 / 4): boolean =>
  !(high - low <= Math.max(1, Math.min(Math.abs(low), Math.abs(high))) * share) && low !== high;

export class Widening {
  /** The line behind the last operand that was too wide, within the expression at hand. */
  inherited: number | undefined;
  readonly #lane: number;
  readonly #share: number | undefined;
  readonly #lines = new WeakMap<Lanes, number>();

  constructor(lane: number, share?: number) {
    [this.#lane, this.#share] = [lane, share];
  }

  /** If the value is too wide, that is put down to what made an operand so, or else to this line. */
  note(value: Lanes[], line: number): void {
    const origin = this.inherited ?? line;
    this.inherited = undefined;
    for (const lanes of value) {
      if (!isTooWide(lowAt(lanes, this.#lane), highAt(lanes, this.#lane), this.#share)) continue;
      if (!this.#lines.has(lanes)) this.#lines.set(lanes, origin);
      this.inherited = this.#lines.get(lanes);
    }
  }

  /** Nothing unless the value is too wide. */
  lineOf(value: Lanes[]): number | undefined {
    return value.map((lanes) => this.#lines.get(lanes)).find((line) => line !== undefined);
  }
}
