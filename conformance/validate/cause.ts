// Finds the first draw or clear after which the two sides differ, by replaying beginnings of the recording, and then
// the stage at fault, by replaying that draw with its tests turned off one after the other.
import type { Frame } from '../../scene/frame.ts';
import { pixelWriteOf } from '../../scene/recording/methods.ts';
import type { Call, Recording } from '../../scene/recording/recording.ts';
import type { Replay } from '../checker/measure/measure.ts';
import { compareFrames, sampleCountsDiffer } from './compare.ts';
import type { Cause, Comparison } from './verdict.ts';

/** So many are tried in turn. After them the search halves, and can miss a difference that a later call paints over. */
const TRIED_IN_TURN = 32;

/** A colour that a draw is unlikely to have. */
const BACKGROUND = [41, 203, 97, 255];

const changesPixels = ({ call }: Call): boolean => pixelWriteOf(call) !== null;

const countsDiffer = ({ draws }: Comparison): boolean => draws.some(sampleCountsDiffer);
const differs = (comparison: Comparison): boolean => comparison.differingPixels > 0 || countsDiffer(comparison);

/** The recording up to and including a call, before which some capabilities are disabled. */
function prefixOf(recording: Recording, call: number, disabled: string[] = []): Recording {
  const { name, calls } = recording;
  const disabling = disabled.map((capability): Call => ({ call: 'disable', args: [capability] }));
  return {
    ...recording,
    name: `${name} (${[`to call ${call}`, ...disabled].join(' without ')})`,
    calls: [...calls.slice(0, call), ...disabling, calls[call]],
  };
}

/** The same with the call made on a cleared buffer, and with nothing in the way of its colours. */
function alone(recording: Recording, call: number): Recording {
  const prefix = prefixOf(recording, call, ['STENCIL_TEST', 'DEPTH_TEST', 'BLEND']);
  const clearing: Call[] = [
    { call: 'colorMask', args: [true, true, true, true] },
    { call: 'clearColor', args: BACKGROUND.map((byte) => byte / 255) },
    { call: 'clear', args: ['COLOR_BUFFER_BIT'] },
  ];
  return {
    ...prefix,
    name: `${recording.name} (call ${call} alone)`,
    calls: prefix.calls.toSpliced(-1, 0, ...clearing),
  };
}

/** Whether the last draw covers other pixels on the two sides. */
function coverageDiffers([ours, theirs]: Frame[]): boolean {
  const isDrawn = ({ color }: Frame, first: number): boolean =>
    BACKGROUND.slice(0, 3).some((byte, at) => color[first + at] !== byte);
  return ours.color.some((_, at) => at % 4 === 0 && isDrawn(ours, at) !== isDrawn(theirs, at));
}

/** Returns nothing if no pixel and no count differs. */
export async function findCause(
  recording: Recording,
  ours: Frame,
  whole: Comparison,
  replays: [ours: Replay, reference: Replay],
): Promise<Cause | undefined> {
  const compareTo = async (call: number, disabled?: string[]): Promise<Comparison> => {
    const prefix = prefixOf(recording, call, disabled);
    const [our, their] = await Promise.all(replays.map((replay) => replay(prefix)));
    return compareFrames(our, their);
  };
  const miscounted = whole.draws.find(sampleCountsDiffer);
  const last = miscounted === undefined ? Infinity : ours.draws[miscounted.draw].call;
  const suspects = [...recording.calls.keys()].filter((call) => call <= last && changesPixels(recording.calls[call]));
  if (!differs(whole) || suspects.length === 0) return undefined;

  // Where the checker has blamed a draw, an earlier difference is an allowed one.
  const blamed = ours.draws.at(whole.violations?.find(({ side }) => side !== 'both')?.draw ?? Infinity)?.call;
  if (blamed !== undefined) suspects.splice(0, Infinity, blamed);
  let [low, high] = [0, suspects.length - 1];
  let found: Comparison | undefined;
  while (low < high) {
    const tried = low < TRIED_IN_TURN ? low : (low + high) >> 1;
    const comparison = await compareTo(suspects[tried]);
    if (differs(comparison)) [high, found] = [tried, comparison];
    else low = tried + 1;
  }
  const call = suspects[high];
  found ??= await compareTo(call);
  const draw = ours.draws.findIndex((one) => one.call === call);
  const blame = (fault: Cause['fault']): Cause => ({
    draw: draw < 0 ? null : draw,
    call,
    method: recording.calls[call].call,
    fault,
  });
  if (draw < 0) return blame(found.stencil ? 'stencil' : found.depth ? 'depth' : 'color');

  if (coverageDiffers(await Promise.all(replays.map((replay) => replay(alone(recording, call))))))
    return blame('coverage');
  const untested = await compareTo(call, ['STENCIL_TEST', 'DEPTH_TEST']);
  if (countsDiffer(untested)) return blame('coverage');
  const depthTested = await compareTo(call, ['STENCIL_TEST']);
  if (depthTested.depth || countsDiffer(depthTested) || (differs(depthTested) && !differs(untested)))
    return blame('depth');
  return blame(found.stencil || countsDiffer(found) || !differs(depthTested) ? 'stencil' : 'color');
}
