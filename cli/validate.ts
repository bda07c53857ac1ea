// `exact-gl validate`: draws one scene on both sides and compares.
import { writeEvidence } from '../conformance/evidence.ts';
import { validate } from '../conformance/validate.ts';
import type { DrawComparison, Verdict } from '../conformance/verdict.ts';
import { openReference } from '../reference/open.ts';
import { loadScene } from '../scene/load.ts';
import { type Outcome, Status } from './outcome.ts';
import { table } from './table.ts';
import { atMost, COORDINATES, counted } from './words.ts';

/** A scene that the reference cannot run has not passed. */
const STATUS: Record<Verdict, Outcome['status']> = {
  exact: Status.passed,
  allowed: Status.passed,
  wrong: Status.differences,
  skipped: Status.broken,
};

const MOST_LINES = 20;

/** Draws whose counts differ come first, so that a long table never hides them. */
function samplesTable(draws: DrawComparison[]): string[] {
  const differs = ({ samples: { ours, reference } }: DrawComparison): number =>
    Number(reference !== null && ours !== reference);
  const shown = draws.toSorted((a, b) => differs(b) - differs(a)).slice(0, MOST_LINES);
  const rows = shown.map((entry) => {
    const { draw, method, samples, reason } = entry;
    return [
      draw,
      method,
      samples.ours ?? '-',
      samples.reference ?? '-',
      differs(entry) === 1 ? 'DIFFERS' : (reason ?? ''),
    ];
  });
  return [
    `\nSamples passed, in ${shown.length < draws.length ? `${shown.length} of ` : ''}${counted(draws.length, 'draw')}:`,
    table(['draw', 'call', 'ours', 'reference', ''], rows),
  ];
}

export async function run({ out }: { out: string }, sceneFile: string): Promise<Outcome> {
  const scene = await loadScene(sceneFile);
  const reference = await openReference();
  const validation = await validate(scene, reference).finally(() => reference.close());
  const files = await writeEvidence(out, validation);
  const { name, comparison } = validation;
  const { verdict, driver, reason, differingPixels, differences, draws, warnings } = comparison;
  const compared = validation.reference !== null;
  const details = differences.length === 0 && reason !== undefined ? [reason] : differences;
  const text = [
    `${name}: ${verdict}${compared ? `, ${differingPixels} of ${scene.size[0] * scene.size[1]} pixels differ` : ''}`,
    `Reference: ${driver}`,
    ...atMost(MOST_LINES, details).map((line) => `  ${line}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(compared && draws.length > 0 ? samplesTable(draws) : []),
    ...(files.length > 0 ? [`\n${COORDINATES}`, ...files.map((file) => `Wrote ${file}`)] : []),
  ].join('\n');
  return { status: STATUS[verdict], json: { name, ...comparison, files }, text };
}
