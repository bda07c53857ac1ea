// Validates a scene: records it while it draws on our context, replays it on the reference, and compares the frames.
import createExactContext from '../rasterizer/index.ts';
import { ReferenceFailure, Unsupported, type Reference } from '../reference/reference.ts';
import type { Frame } from '../scene/frame.ts';
import { record } from '../scene/record.ts';
import type { CreateContext, Scene } from '../scene/scene.ts';
import { compareFrames } from './compare.ts';
import type { Allowance, Comparison, Validation } from './verdict.ts';

export interface ValidateOptions {
  allowance?: Allowance;
  /** The implementation under test; exact-gl by default. */
  createContext?: CreateContext;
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

/** Rejects only if the scene itself throws. Several may run at once on one reference, which keeps both sides busy. */
export async function validate(
  scene: Scene,
  reference: Reference,
  { allowance, createContext = createExactContext }: ValidateOptions = {},
): Promise<Validation> {
  const capabilities = reference.capabilities[scene.webgl2 ? 'webgl2' : 'webgl1'];
  const { recording, frame: ours } = await record(scene, createContext, { capabilities });
  const drawn = { name: scene.name, recording, ours };
  try {
    const frame = await reference.draw(recording);
    return { ...drawn, reference: frame, comparison: compareFrames(ours, frame, allowance) };
  } catch (error) {
    if (!(error instanceof Unsupported || error instanceof ReferenceFailure)) throw error;
    return { ...drawn, reference: null, comparison: unanswered(ours, reference.driver, error) };
  }
}
