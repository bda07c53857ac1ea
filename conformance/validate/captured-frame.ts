// What validating a captured frame adds. The checker follows a recording from a new context on, so it is given the start
// and the frame as one, and what it says is then numbered within the frame again.
import { flatten, type Flattened, inexactPartOf } from '../../scene/capture/portable.ts';
import type { Frame } from '../../scene/frame.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import type { History } from '../../scene/scene.ts';
import type { Judgement } from '../checker/index.ts';
import type { Replay } from '../checker/measure/derive.ts';
import { Unjudged } from '../checker/tolerances.ts';
import { compareFrames } from './compare.ts';
import type { Comparison, Validation, Verdict } from './verdict.ts';

function renumbered(text: string, offsets: Flattened): string {
  return text.replace(/\b(call|draw) (\d+)/g, (_, kind: 'call' | 'draw', number: string) => {
    const within = Number(number) - offsets[`${kind}s`];
    return within < 0 ? "the frame's start" : `${kind} ${within}`;
  });
}

/** Runs `judge` on a recording without a start, and on the two sides' frames of that. */
export async function judgeWithoutStart<Result extends Judgement | boolean>(
  recording: Recording,
  frames: Frame[],
  replays: Replay[],
  judge: (recording: Recording, frames: Frame[]) => Promise<Result>,
): Promise<Result> {
  if (recording.start === undefined) return judge(recording, frames);
  const flat = flatten(recording);
  const redrawn = await Promise.all(replays.map((replay) => replay(flat.recording)));
  if (
    redrawn.some((frame, side) => compareFrames(frame, { ...frames[side], draws: frame.draws }).differingPixels > 0)
  ) {
    throw new Unjudged("the frame's start does not come out the same when it is drawn");
  }
  const result = await judge(flat.recording, redrawn).catch((error: unknown) => {
    throw error instanceof Unjudged ? new Unjudged(renumbered(error.message, flat)) : error;
  });
  if (typeof result === 'boolean') return result;
  const judgement: Judgement = result;
  const violations = judgement.violations.map(({ draw, text, ...rest }) => {
    if (draw !== null && draw < flat.draws && rest.side !== 'both') throw new Unjudged("the two sides' starts differ");
    return {
      ...rest,
      text: renumbered(text, flat),
      draw: draw === null || draw < flat.draws ? null : draw - flat.draws,
    };
  });
  return { ...judgement, violations } as Result;
}

/** A difference proves nothing if the reference may have begun the frame with other bits. */
export function excuseInexactStart(recording: Recording, comparison: Comparison): void {
  const part = inexactPartOf(recording);
  if (part === undefined || (comparison.verdict !== 'wrong' && comparison.verdict !== 'undecided')) return;
  comparison.verdict = 'skipped';
  comparison.reason =
    `the frame starts with ${part}, which the reference cannot be given to the bit, ` +
    `so the difference may come from there: ${comparison.reason}`;
}

const SEVERITY: Verdict[] = ['exact', 'allowed', 'skipped', 'undecided', 'wrong'];

/**
 * A page has passed only if its frame has, and the calls that led up to it too. Returns the validation of one of the two.
 * A whole history draws the same picture from nothing, so it can also settle what the frame alone leaves open.
 */
export function verdictOnPage(frame: Validation, earlier: Validation, { isWhole, isBuiltOn }: History): Validation {
  const [ofFrame, ofEarlier] = [frame, earlier].map(({ comparison }) => comparison.verdict);
  const { warnings } = frame.comparison;
  if (ofEarlier === 'skipped' && !isBuiltOn) {
    warnings.push(`the calls before the frame were not compared: ${earlier.comparison.reason}`);
    return frame;
  }
  const isOpen = ofFrame === 'skipped' || ofFrame === 'undecided';
  const settles = isWhole && isOpen && ofEarlier !== ofFrame && ofEarlier !== 'skipped';
  if (settles || SEVERITY.indexOf(ofEarlier) > SEVERITY.indexOf(ofFrame)) {
    earlier.comparison.warnings.push(
      `this is of the page's calls from its beginning up to ${isWhole ? 'its picture' : 'an earlier frame'}, and draws ` +
        `count from there. The frame of the picture alone, given the textures that exact-gl had by then, is ${ofFrame}`,
    );
    return earlier;
  }
  if (!isWhole) {
    warnings.push(
      'the page makes too many calls before this frame to compare them all. Its first frames were compared, and this ' +
        'one starts from the textures and buffers that exact-gl had by then',
    );
  }
  return frame;
}
