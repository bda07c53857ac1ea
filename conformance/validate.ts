// Validates a scene: records it while it draws on our context, replays it on the reference, and compares the frames.
import createExactContext from '../rasterizer/index.ts';
import type { Rules } from '../rasterizer/state/rules.ts';
import { ReferenceFailure, Unsupported, type Reference } from '../reference/reference.ts';
import type { Frame } from '../scene/frame.ts';
import { record } from '../scene/record.ts';
import type { Recording } from '../scene/recording.ts';
import { render } from '../scene/render.ts';
import { sceneOf } from '../scene/replay.ts';
import type { CreateContext, Scene } from '../scene/scene.ts';
import { compareFrames } from './compare.ts';
import type { Allowance, Comparison, Validation } from './verdict.ts';

export interface ValidateOptions {
  allowance?: Allowance;
  /** The implementation under test; exact-gl by default. */
  createContext?: CreateContext;
  /** The reference's own choices, as probed. They become the context option `rules` of the implementation under test. */
  rules?: Partial<Rules>;
  /** By how many steps of 255 a colour channel may differ for shader and filter precision. */
  tolerance?: number;
  /** Accepts only `exact`: any difference is `wrong`. */
  strict?: boolean;
  /** Whether to look for the first draw that differs, which takes more replays. True by default. */
  findCause?: boolean;
}

/** With no frame from the reference nothing is compared, and that is never a pass. */
function unanswered(ours: Frame, driver: string, error: Unsupported | ReferenceFailure): Comparison {
  const reason = error.message;
  return {
    verdict: error instanceof Unsupported ? 'skipped' : 'wrong',
    reason,
    driver,
    differingPixels: 0,
    draws: ours.draws.map(({ method, samples }, draw) => ({
      draw,
      method,
      samples: { ours: samples, reference: null },
      reason,
    })),
    differences: [],
    warnings: [],
  };
}

/**
 * Counting makes an implementation finish each draw before the next call, which would hide its faults in deferring
 * them. So the recording is drawn once more with nobody watching. Says how that frame differs, if it does.
 */
async function checkUnwatched(recording: Recording, watched: Frame, createContext: CreateContext): Promise<string[]> {
  const unwatched = await render(sceneOf(recording), createContext);
  const { differingPixels } = compareFrames(unwatched, { ...watched, draws: [], observations: [] });
  if (differingPixels === 0) return [];
  return [`ours differs from itself in ${differingPixels} of its pixels when replayed without counting each draw`];
}

/** Rejects only if the scene itself throws. Several may run at once on one reference, which keeps both sides busy. */
export async function validate(
  scene: Scene,
  reference: Reference,
  { allowance, createContext: create = createExactContext, rules }: ValidateOptions = {},
): Promise<Validation> {
  const createContext: CreateContext = (width, height, options) =>
    create(width, height, { ...options, ...(rules && { rules }) });
  const capabilities = reference.capabilities[scene.webgl2 ? 'webgl2' : 'webgl1'];
  const { recording, frame: ours } = await record(scene, createContext, { capabilities });
  const [answer, inconsistencies] = await Promise.all([
    reference.draw(recording).catch((error: unknown) => {
      if (error instanceof Unsupported || error instanceof ReferenceFailure) return error;
      throw error;
    }),
    checkUnwatched(recording, ours, createContext),
  ]);
  const isRefusal = answer instanceof Error;
  const comparison = isRefusal ? unanswered(ours, reference.driver, answer) : compareFrames(ours, answer, allowance);
  if (inconsistencies.length > 0) {
    comparison.differences.push(...inconsistencies);
    comparison.verdict = 'wrong';
    comparison.reason = inconsistencies[0];
    delete comparison.rule;
  }
  return { name: scene.name, comparison, recording, ours, reference: isRefusal ? null : answer };
}
