// `exact-gl fuzz`: validates seeded random scenes.
import { fuzzScene } from '../conformance/fuzz/index.ts';
import { type CaseResult, runCases } from '../conformance/run.ts';
import { tally } from '../conformance/summary.ts';
import { openReference } from '../reference/open.ts';
import type { Scene } from '../scene/scene.ts';
import { closingLine, remarks, statusOf, withProgress } from './many.ts';
import type { Outcome } from './outcome.ts';

interface Options {
  count: number;
  seed: number;
  out: string;
}

function* scenes({ count, seed }: Options): Generator<Scene> {
  for (let index = 0; index < count; index++) yield fuzzScene(seed + index);
}

export async function run(options: Options): Promise<Outcome> {
  const { count, seed: firstSeed, out } = options;
  const reference = await openReference();
  // Exact scenes are only counted, so that a long run holds on to little.
  const cases: (CaseResult & { seed: number })[] = [];
  let [seed, exactWithWarnings] = [firstSeed, 0];
  try {
    for await (const result of withProgress(runCases(scenes(options), reference, { out }), count)) {
      if (result.verdict !== 'exact') cases.push({ seed, ...result });
      else if (result.warnings.length > 0) exactWithWarnings++;
      seed++;
    }
  } finally {
    await reference.close();
  }

  const { driver } = reference;
  const summary = { ...tally(cases), total: count, exact: count - cases.length };
  const differingSeeds = cases.filter(({ verdict }) => verdict !== 'skipped').map((result) => result.seed);
  const text = [
    ...remarks(cases, out),
    ...(differingSeeds.length > 0
      ? [
          `Seeds that differ: ${differingSeeds.join(' ')}`,
          `To run one again: exact-gl fuzz --count 1 --seed ${differingSeeds[0]}`,
        ]
      : []),
    ...(exactWithWarnings > 0 ? [`Exact, but with a warning such as a blank picture: ${exactWithWarnings}`] : []),
    `Reference: ${driver}`,
    `Seeds ${firstSeed} to ${seed - 1}, ${closingLine(summary, 'scene')}`,
  ].join('\n');
  const json = { driver, seed: firstSeed, summary, exactWithWarnings, differingSeeds, cases };
  return { status: statusOf(summary), json, text };
}
