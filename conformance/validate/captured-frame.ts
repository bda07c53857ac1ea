// What validating a captured frame adds. The checker follows a recording from a new context on, so it is given the start
// and the frame as one, and what it says is then numbered within the frame again.
import { flatten, type Flattened, inexactPartOf } from '../../scene/capture/portable.ts';
import type { Draw, Frame } from '../../scene/frame.ts';
import { isDraw } from '../../scene/recording/methods.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import type { History } from '../../scene/scene.ts';
import type { Judgement } from '../checker/index.ts';
import { Unjudged } from '../checker/tolerances.ts';
import { type Comparison, isFailure, type Validation, type Verdict } from './verdict.ts';

function renumbered(text: string, offsets: Flattened): string {
  return text.replace(/\b(call|draw) (\d+)/g, (_, kind: 'call' | 'draw', number: string) => {
    const within = Number(number) - offsets[`${kind}s`];
    return within < 0 ? "the frame's start" : `${kind} ${within}`;
  });
}

/** A frame as if it were of the recording without a start. The draws of the start have no counts. */
function withStart({ draws, observations, ...buffers }: Frame, flat: Flattened): Frame {
  const later = <Entry extends { call: number }>(entry: Entry): Entry => ({ ...entry, call: entry.call + flat.calls });
  const restoring = flat.recording.calls
    .slice(0, flat.calls)
    .flatMap(({ call: method }, call): Draw[] =>
      isDraw(method) ? [{ call, method, samples: null, reason: 'it restores the start' }] : [],
    );
  return { ...buffers, draws: [...restoring, ...draws.map(later)], observations: observations.map(later) };
}

/** Runs `judge` on a recording without a start, and on the two sides' frames of that. */
export async function judgeWithoutStart(
  recording: Recording,
  frames: Frame[],
  judge: (recording: Recording, frames: Frame[]) => Promise<Judgement>,
): Promise<Judgement> {
  if (recording.start === undefined) return judge(recording, frames);
  const flat = flatten(recording);
  const judgement = await judge(
    flat.recording,
    frames.map((frame) => withStart(frame, flat)),
  ).catch((error: unknown) => {
    throw error instanceof Unjudged ? new Unjudged(renumbered(error.message, flat)) : error;
  });
  const within = (draw: number | null): number | null =>
    draw === null || draw < flat.draws ? null : draw - flat.draws;
  const violations = judgement.violations.map(({ draw, text, ...rest }) => {
    if (draw !== null && draw < flat.draws && rest.side !== 'both') throw new Unjudged("the two sides' starts differ");
    return { ...rest, text: renumbered(text, flat), draw: within(draw) };
  });
  const drawDifferences = judgement.drawDifferences.map(({ draw, lastDraw = null, image, ...rest }) => ({
    ...rest,
    image: renumbered(image, flat),
    ...(within(lastDraw) === null ? { draw: within(draw) } : { draw: within(draw) ?? 0, lastDraw: within(lastDraw)! }),
  }));
  const { cause } = judgement;
  return {
    ...judgement,
    violations,
    drawDifferences,
    tooWide: judgement.tooWide.flatMap((one) =>
      one.draw < flat.draws ? [] : [{ ...one, draw: one.draw - flat.draws }],
    ),
    cause:
      cause === undefined || cause.call < flat.calls
        ? undefined
        : { ...cause, draw: within(cause.draw), call: cause.call - flat.calls },
    pictures: () => judgement.pictures().map((pass) => ({ ...pass, image: renumbered(pass.image, flat) })),
  };
}

/** A difference proves nothing if the reference may have begun the frame with other bits, unless the checker has allowed for that. */
export function excuseInexactStart(recording: Recording, comparison: Comparison): void {
  const part = inexactPartOf(recording);
  const isJudged = comparison.verdict === 'wrong' && comparison.violations !== undefined;
  if (part === undefined || isJudged || !isFailure(comparison)) return;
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
