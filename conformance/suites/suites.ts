// The three kinds of run, each from options to a report: one scene, a list of cases, and the fuzzer.
import { pendingSceneFrom, type SceneSource } from '../../scene/loading/load.ts';
import type { PageOptions } from '../../page/options.ts';
import { checkNoPageOptions, isPage } from '../../scene/page/options.ts';
import type { Scene } from '../../scene/scene.ts';
import { fuzzTotals, type Tally, tally, tallyByGroup } from '../report/summary.ts';
import { type Options, type Setup, withSession } from '../validate/session.ts';
import { validate } from '../validate/validate.ts';
import type { Validation } from '../validate/verdict.ts';
import { catalogue } from './catalogue/index.ts';
import { fuzzScene, imageScene } from './fuzz/index.ts';
import { type CaseResult, resultOf, runCases } from './run.ts';
import { type Shard, shardOf } from './shard.ts';

export interface ValidateSceneOptions extends Options, PageOptions {}

interface SuiteOptions extends Options {
  /** Runs only this part. `exact-gl merge` joins the reports of all parts. */
  shard?: Shard;
  /** Called with each result as it comes, in order. */
  onResult?(result: CaseResult, total: number): void;
}

export interface ConformanceOptions extends SuiteOptions, PageOptions {
  /** The catalogue by default. A case named `group/case` is counted in that group. */
  cases?: readonly SceneSource[];
  filter?: RegExp;
}

export interface FuzzOptions extends SuiteOptions {
  /** 100 by default. */
  count?: number;
  /** That of the first scene, 1 by default; the others count up from it. */
  seed?: number;
  /** Draws from the family with textures of every kind, framebuffer objects and multisampling. */
  images?: boolean;
}

export interface ConformanceReport extends Setup {
  filter?: string;
  shard?: Shard;
  /** With a filter or a shard, the names of the cases that were left out. */
  notRun?: string[];
  summary: Tally;
  groups: (Tally & { group: string })[];
  cases: CaseResult[];
}

export interface FuzzReport extends ConformanceReport {
  seed: number;
  count: number;
  images?: true;
  exactWithWarnings: number;
  differingSeeds: number[];
  /** Exact scenes are only counted, so that a long run holds on to little. */
  cases: (CaseResult & { seed: number })[];
}

/** `validateScene`, which also gives the scene as it was loaded, and all that was compared. */
export async function validateWithScene(
  source: SceneSource,
  options: ValidateSceneOptions,
): Promise<{ scene: Scene; validation: Validation; result: Setup & CaseResult }> {
  if (!isPage(source)) checkNoPageOptions(options, 'this scene is not one');
  const pending = await pendingSceneFrom(source, 'scene', options);
  return withSession(options, async ({ reference, setup, options: given }) => {
    const scene = await pending.load(reference.capabilities);
    const validation = await validate(scene, reference, given);
    return { scene, validation, result: { ...setup, ...(await resultOf(validation, reference, given)) } };
  });
}

/** Draws one scene on both sides and compares. Rejects if the scene throws or the reference cannot start. */
export async function validateScene(
  source: SceneSource,
  options: ValidateSceneOptions = {},
): Promise<Setup & CaseResult> {
  return (await validateWithScene(source, options)).result;
}

/** Validates the catalogue, or the given cases. A case that throws is `wrong`, and the run goes on. */
export async function runConformance(options: ConformanceOptions = {}): Promise<ConformanceReport> {
  const { cases: sources = catalogue, filter, shard, onResult } = options;
  const scenes = await Promise.all(sources.map((source, index) => pendingSceneFrom(source, `case-${index}`, options)));
  if (scenes.length === 0) throw new RangeError('There are no cases to run.');
  const names = new Set<string>();
  for (const { name } of scenes) {
    if (names.has(name)) throw new RangeError(`Two cases are named "${name}". Give each a name of its own.`);
    names.add(name);
  }
  const matching = scenes.filter(({ name }) => filter === undefined || name.search(filter) >= 0);
  if (matching.length === 0) throw new RangeError(`No case matches ${filter}. Names look like "${scenes[0].name}".`);
  const selected = shardOf(matching, shard);
  for (const { name } of selected) names.delete(name);

  return withSession(options, async (session) => {
    const cases: CaseResult[] = [];
    const loaded: Scene[] = [];
    for (const scene of selected) loaded.push(await scene.load(session.reference.capabilities));
    for await (const result of runCases(loaded, session.reference, session.options)) {
      cases.push(result);
      onResult?.(result, selected.length);
    }
    return {
      ...session.setup,
      filter: filter?.source,
      shard,
      ...((filter ?? shard) !== undefined && { notRun: [...names] }),
      summary: tally(cases),
      groups: tallyByGroup(cases),
      cases,
    };
  });
}

const MOST_SCENES = 2 ** 24;

/** Validates seeded random scenes. */
export async function runFuzz(options: FuzzOptions = {}): Promise<FuzzReport> {
  const { count = 100, seed: firstSeed = 1, images, shard, onResult } = options;
  if (!(Number.isInteger(count) && count >= 1 && count <= MOST_SCENES)) {
    throw new RangeError(`The count must be a whole number from 1 to ${MOST_SCENES}, not ${count}.`);
  }
  if (!(Number.isSafeInteger(firstSeed) && firstSeed >= 0)) {
    throw new RangeError(`The seed must be a whole number from 0 up, not ${firstSeed}.`);
  }
  const seeds = shardOf(
    Array.from({ length: count }, (_, index) => firstSeed + index),
    shard,
  );
  function* scenes(): Generator<Scene> {
    for (const seed of seeds) yield images ? imageScene(seed) : fuzzScene(seed);
  }

  return withSession({ ...options, shrink: options.shrink ?? true }, async (session) => {
    const cases: FuzzReport['cases'] = [];
    let [done, exactWithWarnings] = [0, 0];
    for await (const result of runCases(scenes(), session.reference, session.options)) {
      const seed = seeds[done++];
      if (result.verdict !== 'exact') cases.push({ seed, ...result });
      else if (result.warnings.length > 0) exactWithWarnings++;
      onResult?.(result, seeds.length);
    }
    return {
      ...session.setup,
      shard,
      seed: firstSeed,
      count,
      ...(images && { images }),
      ...fuzzTotals(cases, done),
      exactWithWarnings,
      cases,
    };
  });
}
