// Shrinks a scene that is wrong to the few draws, primitives and state calls that still make it so.
import type { Reference } from '../../reference/reference.ts';
import { isDraw } from '../../scene/recording/methods.ts';
import { allCallsOf, type Call, type Recording } from '../../scene/recording/recording.ts';
import { sceneOf } from '../../scene/recording/replay.ts';
import { validate, type ValidateOptions } from '../validate/validate.ts';
import type { Validation } from '../validate/verdict.ts';
import { shrinkDraw } from './primitives.ts';
import { DIVISIONS, reduce, without } from './reduce.ts';

/** After this long no more candidates are tried, and the smallest so far is the result. */
const BUDGET_MS = 50_000;

/** The calls that went amiss on either side, by method and outcome. */
function failedCallsOf({ ours, reference }: Validation): string[] {
  return [...ours.observations, ...(reference?.observations ?? [])]
    .filter(({ kind, value }) => kind === 'error' || (kind === 'status' && value === false))
    .map(({ method, value }) => `${method} ${value}`);
}

/** Taking calls away can break a scene in new ways, which are not the fault that is being looked for. */
function failsAlike(original: Validation, candidate: Validation): boolean {
  const known = new Set(failedCallsOf(original));
  return (
    // An undecided scene may become one that the checker can judge, and not the other way round.
    ['wrong', original.comparison.verdict].includes(candidate.comparison.verdict) &&
    (candidate.reference === null) === (original.reference === null) &&
    (candidate.comparison.differingPixels > 0 || original.comparison.differingPixels === 0) &&
    failedCallsOf(candidate).every((failedCall) => known.has(failedCall))
  );
}

/** The calls of a captured frame's start are taken away like any others, and those that stay remain its start. */
async function minimize(original: Recording, fails: (candidate: Recording) => Promise<boolean>): Promise<Recording> {
  const restoring = new Set(original.start);
  const divided = (calls: Call[]): Recording => ({
    ...original,
    start: original.start && calls.filter((call) => restoring.has(call)),
    calls: calls.filter((call) => !restoring.has(call)),
  });
  let best = { ...original, calls: allCallsOf(original) };
  async function attempt(calls: Call[]): Promise<boolean> {
    const isKept = await fails(divided(calls));
    if (isKept) best = { ...original, calls };
    return isKept;
  }

  async function dropParts(divide: (calls: Call[]) => Call[][]): Promise<void> {
    const { calls } = best;
    const parts = divide(calls);
    await reduce(parts, async (kept) => {
      const keptParts = new Set(kept);
      const left = without(calls, new Set(parts.filter((part) => !keptParts.has(part)).flat()));
      // What was left out may have gone already, with an object that it needed.
      return left.length === best.calls.length || attempt(left);
    });
  }

  await dropParts(DIVISIONS.stretches);
  await dropParts(DIVISIONS.draws);
  await dropParts(DIVISIONS.objects);
  for (const draw of best.calls.filter(({ call }) => isDraw(call))) {
    const { calls } = best;
    await shrinkDraw(best, draw, (replacement) => attempt(calls.toSpliced(calls.indexOf(draw), 1, ...replacement)));
  }
  for (let length = Infinity; best.calls.length < length;) {
    length = best.calls.length;
    await dropParts(DIVISIONS.calls);
  }
  return divided(best.calls);
}

/** Returns the verdict on the smallest scene found, or null if the failure does not come back when it is replayed. */
export async function shrink(
  failure: Validation,
  reference: Reference,
  options: ValidateOptions = {},
  budgetMs = BUDGET_MS,
): Promise<Validation | null> {
  const deadline = performance.now() + budgetMs;
  async function judge(recording: Recording, settings: ValidateOptions): Promise<Validation | null> {
    const validation = await validate(sceneOf(recording), reference, settings).catch(() => null);
    return validation !== null && failsAlike(failure, validation) ? validation : null;
  }

  // Asking only whether the sides differ is much quicker than asking whether they may. If that ends on a difference
  // which is allowed, it starts again and asks in full.
  for (const settings of [{ ...options, strict: true, tolerance: 0 }, options]) {
    const fails = async (candidate: Recording): Promise<boolean> =>
      performance.now() < deadline && (await judge(candidate, { ...settings, findCause: false })) !== null;
    const smallest = await judge(await minimize(failure.recording, fails), options);
    if (smallest !== null) return smallest;
  }
  return null;
}
