// A query object.
import { WebGLObject } from './object.ts';

export class WebGLQuery extends WebGLObject {
  /** Fixed by the first `beginQuery`; 0 before it. */
  target = 0;
  /** The counter's running total when the query began. */
  start = 0;
  /** Each run of the query has its own, so a late result cannot land in a later run. */
  result = { available: false, value: 0 };
}
