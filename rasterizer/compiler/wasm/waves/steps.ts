// A scheduled region as one list of the floating values and the statements that it runs, in their order.
import { Node, type Region, type Slot, type Statement } from '../ir.ts';

export type Step = Node | Statement;

const NO_REGIONS: readonly Region[] = [];

export const regionsOf = (step: Step): readonly Region[] =>
  step instanceof Node || step.action.kind !== 'nest' ? NO_REGIONS : step.action.regions;

/** The variable that a step reads or writes. */
export const slotOf = (step: Step): Slot | undefined =>
  step instanceof Node || !('slot' in step.action) ? undefined : step.action.slot;

export function resultsOf(step: Step): readonly Node[] {
  if (step instanceof Node) return [step];
  const { action } = step;
  return action.kind === 'call' ? action.results : 'value' in action ? [action.value] : [];
}

export const isLaneOf = (step: Step): step is Node =>
  step instanceof Node && step.instruction?.name === 'i32x4.extract_lane';

const listed = new WeakMap<Region, Step[]>();

/** Constants are left out. */
export function stepsOf(region: Region): readonly Step[] {
  let steps = listed.get(region);
  if (steps !== undefined) return steps;
  listed.set(region, (steps = []));
  const add = (step: Step): void => {
    for (const operand of step.operands) if (operand.nesting > 0 && operand.constant === null) add(operand);
    steps.push(step);
  };
  for (const statement of region.statements) {
    if (!statement.live) continue;
    for (const node of statement.prelude?.toReversed() ?? []) if (node.constant === null) add(node);
    add(statement);
  }
  return steps;
}

/** Visits a step, and then all that are nested in it. */
export function forEachStep(step: Step, visit: (step: Step) => void): void {
  visit(step);
  for (const region of regionsOf(step)) for (const inner of stepsOf(region)) forEachStep(inner, visit);
}

/** The branch that ends a loop's body and starts it again, if that is how the loop repeats. */
export function backEdgeOf(region: Region): Statement | undefined {
  const last = stepsOf(region).at(-1);
  const isBackEdge = !(last instanceof Node) && last?.action.kind === 'branch' && last.action.target === region;
  return isBackEdge && region.kind === 'loop' ? last : undefined;
}

/** Whether `inner` is `outer`, or lies in it. */
export function isWithin(inner: Region, outer: Region): boolean {
  while (inner.depth > outer.depth) inner = inner.parent as Region;
  return inner === outer;
}
