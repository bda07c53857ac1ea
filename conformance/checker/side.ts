// One of the two implementations, as the checker works on it.
import type { Frame } from '../../scene/frame.ts';
import type { Inputs } from './measure/inputs.ts';
import type { Measurement, Replay } from './measure/measure.ts';
import { type Tolerances, Unjudged } from './tolerances.ts';

export interface Side {
  frame: Frame;
  replay: Replay;
  tolerances: Tolerances;
}

/** A unit is about one operation on one end of a range. Two cores take about a minute and a half for this many. */
const MOST_WORK = 2 ** 33;

/** Work is counted, and not timed, so that a scene gets the same verdict on every machine. */
export class Budget {
  spent = 0;

  spend(work: number): void {
    this.spent += work;
    if (this.spent > MOST_WORK) throw new Unjudged('too many pixels differ for shaders of this length');
  }
}

export interface MeasuredSide extends Side {
  name: 'ours' | 'reference';
  measurement: Measurement;
  inputs: Inputs;
  budget: Budget;
}
