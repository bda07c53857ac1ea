// Where each lane may be in a shader. A condition that is in doubt sends a lane down both branches, and where the
// branches meet, each variable gets a range around the two values.
import type { Variable } from '../../../rasterizer/compiler/glsl/index.ts';
import { join, type Lanes, type Mask, type Value } from './lanes.ts';

/** Some lanes at one place in the shader. What the variables hold for the other lanes means nothing. */
export interface Flow {
  mask: Mask;
  variables: Map<Variable | string, Value>;
}

/** A place that lanes go to by a jump, or wait at while others take another branch. */
export interface Waiting {
  flow?: Flow;
}

export const isEmpty = (mask: Mask): boolean => !mask.includes(1);

/** The same variables, for some of the lanes. Nothing if there are none. */
export const branchOf = ({ variables }: Flow, mask: Mask): Flow | undefined =>
  isEmpty(mask) ? undefined : { mask, variables: new Map(variables) };

/** It reuses `a`. `onJoin` is told of each new range, with the two that it came from. */
export function merged(
  a: Flow | undefined,
  b: Flow | undefined,
  onJoin?: (joined: Lanes, ...from: Lanes[]) => void,
): Flow | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  for (const [variable, value] of a.variables) {
    const other = b.variables.get(variable);
    // A variable that only one has is out of scope here, or belongs to a case of a switch that the other skipped.
    if (other === undefined || other === value) continue;
    const joined = value.map((lanes, at) => join(lanes, a.mask, other[at], b.mask));
    if (onJoin !== undefined) joined.forEach((lanes, at) => onJoin(lanes, value[at], other[at]));
    a.variables.set(variable, joined);
  }
  for (const [variable, value] of b.variables) if (!a.variables.has(variable)) a.variables.set(variable, value);
  return { mask: a.mask.map((isIn, lane) => isIn | b.mask[lane]), variables: a.variables };
}
