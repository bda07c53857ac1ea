// Judges the numbers of samples that draws pass, and the results of occlusion queries, where the two sides differ.
import { counted } from '../../../support/messages.ts';
import { driverFaultBehind } from '../driver-faults.ts';
import { historyOf } from '../outcome/history.ts';
import { testsDepth, testsStencil } from '../outcome/operations.ts';
import { simulate } from '../outcome/simulate.ts';
import { PixelSet } from '../samples/pixel-set.ts';
import type { DrawStep, QueryStep } from '../script/steps.ts';
import type { MeasuredSide } from '../side.ts';
import { type Interval, isWithin, spelled, Unjudged } from '../tolerances.ts';
import { batchesOf, POSITION_SIZE, tableOf } from '../vertices/table.ts';
import type { RuleName } from '../../validate/verdict.ts';
import type { Trial } from './images.ts';

/** A count comes from every pixel of a draw. Past this many for all the draws, counts are judged only if nothing else differs. */
const MOST_PIXELS = 2 ** 18;
const BATCH = 2 ** 12;

interface Bounds {
  passed: Interval;
  /** Of a sample that is in doubt. */
  rule?: RuleName;
}

function boundsOf(draws: DrawStep[], { script }: Trial, side: MeasuredSide): Map<DrawStep, Bounds> {
  const bounds = new Map(draws.map((step): [DrawStep, Bounds] => [step, { passed: [0, 0] }]));
  for (const size of new Set(draws.map(({ target }) => String(target.size)))) {
    const alike = draws.filter(({ target }) => String(target.size) === size);
    const [width, height] = alike[0].target.size;
    for (const batch of batchesOf([...Array(width * height).keys()], BATCH)) {
      const pixels = new PixelSet(batch, width);
      const asked = new Map(alike.map((step) => [step, pixels]));
      const history = historyOf({
        needs: [],
        steps: script.steps,
        counted: asked,
        wasHanded: (step) => side.inputs.wasHanded(step),
      });
      for (const { step, passed, coverageMaps } of simulate(history, side).draws.filter((drawn) =>
        asked.has(drawn.step),
      )) {
        const found = bounds.get(step)!;
        found.passed = [found.passed[0] + passed[0], found.passed[1] + passed[1]];
        found.rule ??= [...coverageMaps[0].candidates.values()].flat().find(({ rule }) => rule !== undefined)?.rule;
      }
    }
  }
  return bounds;
}

const faultOf = (step: DrawStep): 'depth' | 'stencil' | 'coverage' =>
  testsDepth(step) ? 'depth' : testsStencil(step) ? 'stencil' : 'coverage';

/** `misfits` has what each side did wrong, if anything. */
function settle(
  step: DrawStep,
  misfits: (string | undefined)[],
  { rule = 'interpolation' }: Bounds,
  { sides, findings, script }: Trial,
): void {
  const [fault, { draw }] = [faultOf(step), step];
  const at = misfits.findIndex((text) => text !== undefined);
  if (at >= 0) {
    const side = misfits.includes(undefined) ? sides[at].name : 'both';
    const ws = [...tableOf(step, sides[1]).positions.filter((_, at) => at % POSITION_SIZE === 6)];
    const driverFault = side === 'reference' ? driverFaultBehind(fault, [{ step, ws }], sides[1].frame) : undefined;
    return findings.blame({ side, draw, fault, text: misfits[at]!, driverFault });
  }
  if (findings.differences.some((row) => row.draw === draw)) return;
  findings.allow(step.target.samples > 1 ? 'multisampling' : rule);
  findings.suspect({
    draw,
    call: step.index,
    method: script.recording.calls[step.index].call,
    fault: rule === 'interpolation' ? fault : 'coverage',
  });
}

export function judgeCounts(trial: Trial): void {
  const { script, sides, findings, audit } = trial;
  const countsOf = (draw: number): (number | null)[] =>
    sides.map(({ measurement }) => measurement.frame.draws[draw].samples);
  const differs = (draw: number): boolean =>
    !countsOf(draw).includes(null) && (audit || countsOf(draw)[0] !== countsOf(draw)[1]);
  const steps = new Map(script.steps.flatMap((step) => (step.kind === 'draw' ? [[step.draw, step]] : [])));
  const miscounted = [...sides[0].measurement.frame.draws.keys()].filter(differs).flatMap((draw) => {
    if (!steps.has(draw) && countsOf(draw).some((count) => count !== 0))
      throw new Unjudged(`the counts of draw ${draw} differ, though it draws nothing`);
    return steps.get(draw) ?? [];
  });
  const pixels = miscounted.reduce((sum, { target: { size } }) => sum + size[0] * size[1], 0);
  const judged = findings.differences.length === 0 || pixels <= MOST_PIXELS ? miscounted : [];
  const bounds = sides.map((side) => boundsOf(judged, trial, side));
  for (const step of judged) {
    const misfits = countsOf(step.draw).map((count, side) => {
      const { passed } = bounds[side].get(step)!;
      return isWithin(count!, passed) ? undefined : `${count} samples pass, where it must be ${spelled([passed])}`;
    });
    settle(step, misfits, bounds[1].get(step)!, trial);
  }
  const left = miscounted.length - judged.length;
  if (left > 0)
    findings.warnings.push(
      `the counts of ${counted(left, 'draw')} differ and were not judged, as that would take all of their pixels`,
    );
}

export function judgeQuery({ index, draws }: QueryStep, trial: Trial): void {
  const results = trial.sides.map(({ frame }) => frame.observations.find(({ call }) => call === index)?.value);
  if (results.includes(undefined) || results[0] === results[1]) return;
  const bounds = trial.sides.map((side) => [...boundsOf(draws, trial, side).values()]);
  const misfits = results.map((result, side) => {
    const [certain, possible] = [0, 1].map((end) => bounds[side].some(({ passed }) => passed[end] > 0));
    if (result === 1 ? possible : !certain) return undefined;
    return `call ${index} gives the result ${result} for a query in which ${certain ? 'a sample must' : 'no sample can'} pass`;
  });
  if (draws.length > 0) return settle(draws.at(-1)!, misfits, bounds[1].at(-1)!, trial);
  const at = misfits.findIndex((text) => text !== undefined);
  trial.findings.blame({ side: trial.sides[at].name, draw: null, fault: 'coverage', text: misfits[at]! });
}
