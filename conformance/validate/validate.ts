// Validates a scene: records it while it draws on our context, replays it on the reference, and compares the frames.
// If they differ, the checker says whether the specification allows it, and the first draw that differs is found.
import { resolveRules, type Rules } from '../../rasterizer/core/descriptions/rules.ts';
import createExactContext from '../../rasterizer/index.ts';
import { ReferenceFailure, Unsupported, type Reference } from '../../reference/reference.ts';
import { SceneError } from '../../scene/errors.ts';
import { SceneMonitor } from '../../scene/faults.ts';
import type { Frame } from '../../scene/frame.ts';
import { Observer, statisticsCounter } from '../../scene/observe.ts';
import { record } from '../../scene/recording/record.ts';
import type { Capabilities, Recording } from '../../scene/recording/recording.ts';
import { replay, sceneOf } from '../../scene/recording/replay.ts';
import { render } from '../../scene/render.ts';
import { closeContext, openContext, type CreateContext, type Scene } from '../../scene/scene.ts';
import { check, type Judgement, type Side } from '../checker/index.ts';
import type { Replay } from '../checker/measure/measure.ts';
import { tolerancesOf, Unjudged } from '../checker/tolerances.ts';
import { excuseInexactStart, judgeWithoutStart, verdictOnPage } from './captured-frame.ts';
import { findCause } from './cause.ts';
import { compareFrames, differsInCalls } from './compare.ts';
import { describeViolation, isFailure, RULES, type Comparison, type RuleName, type Validation } from './verdict.ts';

export interface ValidateOptions {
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
  /** Runs the checker even where the two sides agree, and lists what it finds without changing an `exact`. */
  audit?: boolean;
}

interface CallsOptions extends ValidateOptions {
  /** For a page's history: the validation of its frame. */
  frame?: Validation;
}

/** With no frame from the reference nothing is compared, and that is never a pass. */
function withoutReferenceFrame(ours: Frame, driver: string, error: Unsupported | ReferenceFailure): Comparison {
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
async function checkUnobserved(recording: Recording, watched: Frame, createContext: CreateContext): Promise<string[]> {
  const unwatched = await render(sceneOf(recording), createContext);
  const { differingPixels } = compareFrames(unwatched, { ...watched, draws: [], observations: [] });
  if (differingPixels === 0) return [];
  return [`ours differs from itself in ${differingPixels} of its pixels when replayed without counting each draw`];
}

const replayOn =
  (createContext: CreateContext): Replay =>
  async (recording) => {
    let observer: Observer | undefined;
    const draw: Scene['draw'] = (gl) =>
      replay(recording, gl, (observer = new Observer(gl, statisticsCounter(gl), recording.readsOnly)));
    const frame = await render({ ...sceneOf(recording), draw }, createContext);
    return { ...frame, draws: observer!.draws, observations: observer!.observations };
  };

function sizeLimitsOf(recording: Recording, createContext: CreateContext): Capabilities['limits'] {
  const gl = openContext({ ...recording, size: [1, 1] }, createContext);
  const names = ['ALIASED_LINE_WIDTH_RANGE', 'ALIASED_POINT_SIZE_RANGE'] as const;
  const limits = Object.fromEntries(names.map((name) => [name, [...gl.getParameter(gl[name])]]));
  closeContext(gl);
  return limits;
}

/** A further replay that fails takes away an explanation, and never the verdict. */
async function attempt<Result>(work: () => Promise<Result>): Promise<Result | { failure: string }> {
  try {
    return await work();
  } catch (error) {
    if (![Unjudged, Unsupported, ReferenceFailure, SceneError].some((kind) => error instanceof kind)) throw error;
    return { failure: (error as Error).message };
  }
}

function allowedBy(names: RuleName[]): Partial<Comparison> {
  const rules = names.map((name) => ({ name, ...RULES[name] }));
  const reason = rules.map(({ name, section }) => `${name} (${section})`).join('; ');
  return { verdict: 'allowed', rule: names[0], rules, reason };
}

/** Whether nothing differs but the colours at the end, those within the tolerance, and no earlier stage is at fault. */
const isWithin = (tolerance: number, { color, differences, violations = [] }: Comparison): boolean =>
  color !== undefined &&
  color.largest <= tolerance &&
  differences.length === 1 &&
  violations.every(({ side, fault }) => side === 'both' || fault === 'color' || fault === 'texture');

/** What a comparison gains when the checker cannot judge it. An audit of an `exact` one stays `exact`. */
function asUnjudged(unjudged: string, { verdict, reason }: Comparison): Partial<Comparison> {
  return {
    unjudged,
    ...(verdict === 'undecided' && { reason: `${reason}. The checker cannot judge this: ${unjudged}` }),
  };
}

/** What the checker's judgement adds to a comparison. */
function withJudgement(judgement: Judgement, comparison: Comparison, { frame }: CallsOptions): Partial<Comparison> {
  const [{ rules, violations, driverFault, drawDifferences, tooWide, cause }, { verdict, reason }] = [
    judgement,
    comparison,
  ];
  const listed = violations.length > 0 ? { violations } : {};
  if (verdict === 'exact') return listed;
  const warnings = [...comparison.warnings, ...judgement.warnings];
  const found = { ...listed, drawDifferences, ...(tooWide.length > 0 && { tooWide }), warnings };
  const [violation, shared] = [
    violations.find(({ side }) => side !== 'both'),
    violations.find(({ side }) => side === 'both'),
  ];
  if (violation !== undefined && driverFault === undefined) {
    return { ...found, verdict: 'wrong', reason: `${reason}. ${describeViolation(violation)}` };
  }
  if (shared !== undefined)
    return { ...found, ...asUnjudged(describeViolation(shared).replace('Both', 'both'), comparison) };
  if (driverFault !== undefined) return { ...found, verdict: 'skipped', reason: driverFault };
  // A history is spared the pixels that were allowed in its frame.
  if (rules.length === 0 && frame?.comparison.rules !== undefined)
    return allowedBy(frame.comparison.rules.map(({ name }) => name));
  if (rules.length === 0)
    return { ...found, ...asUnjudged('nothing differs when each step is given equal inputs', comparison) };
  return { ...found, ...allowedBy(rules), ...(cause && { cause }) };
}

/** A page's canvas is antialiased by default, where an implementation can do that, and headless-gl cannot. */
async function validateWithoutAntialiasing(
  scene: Scene,
  reference: Reference,
  options: CallsOptions,
): Promise<Validation> {
  const validation = await validateCalls(
    { ...scene, attributes: { ...scene.attributes, antialias: false } },
    reference,
    options,
  );
  if (validation.reference !== null) {
    validation.comparison.warnings.push(
      "the page's canvas is antialiased, which the reference cannot do, so both sides drew without antialiasing",
    );
  }
  return validation;
}

async function validateCalls(scene: Scene, reference: Reference, options: CallsOptions): Promise<Validation> {
  const { createContext: create = createExactContext, rules, tolerance = 0, strict = false } = options;
  const createContext: CreateContext = (width, height, attributes) =>
    create(width, height, { ...attributes, ...(rules && { rules }) });
  const capabilities = reference.capabilities[scene.webgl2 ? 'webgl2' : 'webgl1'];
  const monitor = new SceneMonitor(scene);
  const { recording, frame: ours } = await record(monitor.scene, createContext, { capabilities });
  const [answer, inconsistencies] = await Promise.all([
    // Counting takes most of a long history's time, and two sides that differ in the frame will differ in counts too.
    reference
      .draw(options.frame?.comparison.drawDifferences === undefined ? recording : { ...recording, isUncounted: true })
      .catch((error: unknown) => {
        if (error instanceof Unsupported || error instanceof ReferenceFailure) return error;
        throw error;
      }),
    checkUnobserved(recording, ours, createContext),
  ]);
  const isOfPage = scene.diagnosis !== undefined || scene.capture !== undefined;
  if (answer instanceof Unsupported && isOfPage && recording.attributes.antialias)
    return validateWithoutAntialiasing(scene, reference, options);
  const theirs = answer instanceof Error ? null : answer;
  const comparison =
    answer instanceof Error ? withoutReferenceFrame(ours, reference.driver, answer) : compareFrames(ours, answer);
  Object.assign(comparison, tolerance > 0 && { tolerance }, strict && { strict });
  const { faults } = monitor.diagnose();
  if (faults.length > 0) Object.assign(comparison, { faults, warnings: [...faults, ...comparison.warnings] });
  if (scene.attributes.antialias && !recording.attributes.antialias)
    comparison.warnings.push('the scene asks for antialiasing, which the implementation under test did not give');
  const validation: Validation = { name: scene.name, comparison, recording, ours, reference: theirs };
  if (inconsistencies.length > 0) {
    comparison.differences.push(...inconsistencies);
    Object.assign(comparison, { verdict: 'wrong', reason: inconsistencies[0] });
    return validation;
  }
  if (theirs === null || (comparison.verdict === 'exact' && !options.audit)) return validation;

  const replays: [Replay, Replay] = [replayOn(createContext), (derived) => reference.draw(derived)];
  if (strict) {
    if (comparison.verdict === 'undecided') comparison.verdict = 'wrong';
  } else if (differsInCalls(ours, theirs)) {
    Object.assign(comparison, asUnjudged('it cannot tell which side is right about the outcome of a call', comparison));
  } else {
    const judgement = await attempt(() => {
      const own = ours.driver === 'exact-gl' ? { rules: resolveRules(rules) } : {};
      const measured = { subpixelBits: rules?.subpixelBits };
      const tolerances = [
        tolerancesOf(ours.driver, sizeLimitsOf(recording, createContext), own),
        tolerancesOf(theirs.driver, capabilities.limits, measured),
      ];
      const judged =
        options.frame?.comparison.verdict === 'allowed' ? [options.frame.ours, options.frame.reference!] : undefined;
      return judgeWithoutStart(recording, [ours, theirs], (calls, frames) => {
        const sides = frames.map((frame, at): Side => ({ frame, replay: replays[at], tolerances: tolerances[at] }));
        return check(calls, sides, { tolerance, audit: options.audit, judged });
      });
    });
    if ('failure' in judgement) Object.assign(comparison, asUnjudged(judgement.failure, comparison));
    else {
      Object.assign(comparison, withJudgement(judgement, comparison, options));
      validation.passes = judgement.pictures;
    }
    if (isFailure(comparison) && isWithin(tolerance, comparison)) Object.assign(comparison, allowedBy(['tolerance']));
  }
  excuseInexactStart(recording, comparison);
  if (options.findCause !== false && isFailure(comparison) && ours.draws.length === theirs.draws.length) {
    const cause = await attempt(() => findCause(recording, ours, comparison, replays));
    if (cause !== undefined && 'failure' in cause)
      comparison.warnings.push(`the cause was not found: ${cause.failure}`);
    else if (cause !== undefined) comparison.cause = cause;
  }
  return validation;
}

/** Rejects only if the scene itself throws. Several may run at once on one reference, which keeps both sides busy. */
export async function validate(scene: Scene, reference: Reference, options: ValidateOptions = {}): Promise<Validation> {
  const validation = await validateCalls(scene, reference, options);
  const [{ diagnosis, name }, { verdict }] = [scene, validation.comparison];
  const history = verdict === 'allowed' ? (scene.history?.brief ?? scene.history) : scene.history;
  if (history === undefined || verdict === 'wrong') return validation;
  const earlier = await validateCalls({ ...sceneOf(history.recording), name, diagnosis }, reference, {
    ...options,
    frame: validation,
  });
  return verdictOnPage(validation, earlier, history);
}
