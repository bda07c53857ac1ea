// Finds which of the draws behind a pixel took it out of bounds. The last one there need not be it: it may only have
// blended with the fault. So the side draws the pass again with fewer and fewer of them.
import { Inputs } from '../measure/inputs.ts';
import { measure, type Plan } from '../measure/measure.ts';
import { PixelSet } from '../samples/pixel-set.ts';
import type { Step } from '../script/steps.ts';
import type { Breach } from './findings.ts';
import { drawsIn, stepsBefore, type Trial } from './images.ts';
import { historyBehind, judgePixels } from './pixels.ts';

/** Changes the breach's draw. `plan` is how its side was measured. */
export async function findCulprit(breach: Breach, { script, sides, tolerance }: Trial, plan: Plan): Promise<void> {
  const { result, pixel, fault } = breach;
  if (result === undefined || fault === 'coverage') return;
  const side = sides.find(({ name }) => name === breach.side)!;
  const [pixels, steps] = [
    new PixelSet([pixel![1] * result.size[0] + pixel![0]], result.size[0]),
    stepsBefore(script, result),
  ];
  const draws = drawsIn(historyBehind(result, result.valuesOn(side), pixels, steps, side));

  const fitsWith = async (count: number): Promise<boolean> => {
    const without = new Set<Step>(draws.slice(count));
    const measurement = await measure(script, side.replay, {
      ...plan,
      isWhole: result.step === undefined && fault !== 'color',
      without,
      last: result.step,
    });
    const again = { ...side, measurement, inputs: new Inputs(measurement, script.recording.webgl2) };
    const values = result.valuesOn(again);
    const history = historyBehind(
      result,
      values,
      pixels,
      steps.filter((step) => !without.has(step)),
      again,
    );
    return judgePixels(result, values, pixels, history, again, tolerance).pixels[0].fitting.length > 0;
  };

  // With `good` draws the pixel is within bounds, and with `bad` it is not. With none, a clear or a copy may be at fault.
  let [good, bad] = [-1, draws.length];
  const likely = draws.findIndex(({ draw }) => draw === breach.draw);
  const guesses = likely < 0 ? [] : [likely, likely + 1];
  while (bad - good > 1) {
    const count = guesses.find((guess) => guess > good && guess < bad) ?? (good + bad) >> 1;
    if (await fitsWith(count)) good = count;
    else bad = count;
  }
  breach.draw = draws[bad - 1]?.draw ?? null;
}
