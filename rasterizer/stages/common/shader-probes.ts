// The code behind the probes that compiler/probes/ puts into a shader. It either logs every step of one invocation, or
// keeps one value for each pixel of a draw.
import type { ShaderEnvironment } from '../../compiler/environment.ts';
import { Float4, Int, Int4, Pointer, type Vector, when } from '../../compiler/wasm/index.ts';
import { layout } from '../../core/layouts/layout.ts';
import type { LookupProbe } from '../texture/index.ts';
import type { Quad } from './quad.ts';

/** For each pixel, `variable` keeps the last value that any probe saw, and `non-finite` the first line that had one such. */
export type ShaderProbeMode = 'steps' | 'variable' | 'non-finite';

/** Past this many entries only what is amiss is logged, so that a long loop cannot hide a NaN. */
export const MOST_ENTRIES = 20_000;
const RESERVE = { alarm: 64, nonFinite: 128 };

/** A quad's entry in a map of values. `reached` is a mask. */
export const VALUE_QUAD = layout({ values: 64, reached: 16 });

export const SHADER_PROBE = layout({
  /** Where the log starts, where its next entry goes, and where it ends. Past the end there is room for one more. */
  start: 4,
  next: 4,
  end: 4,
  /** How many entries there were for probes, and how many probes fired. */
  entries: 4,
  fired: 4,
  /** Which sample's run is watched, if the shader runs for each. */
  watched: 4,
  /** The address of a map of values, and its bytes for each row of quads. */
  map: 4,
  mapPitch: 4,
  /** A float that is kept beside each line, to tell the draws of one map apart. */
  draw: 4,
  /** The values of the quad that is being shaded. */
  quad: VALUE_QUAD.size,
});

/** The head of an entry of the log, which a vector for each of its values follows. */
export const ENTRY = layout({ site: 4, values: 4, runningLanes: 4, unused: 4 });

/** In place of a site, for the entries that follow that of a lookup. A texel has its weight, level, x, y and layer. */
export const LOOKUP_ENTRIES = { lambda: -1, nextLevel: -2, texel: -3 } as const;

type Probe = NonNullable<ShaderEnvironment['probe']>;
export type ProbedSampler = (slot: number, probe: LookupProbe) => ReturnType<ShaderEnvironment['sampler']>;

/** The lanes in which any result is a NaN, or with `orInfinity` that too. */
function notFinite(results: readonly boolean[], values: readonly Int4[], orInfinity: boolean): Int4 {
  const floats = values.filter((_, at) => results[at]).map((value) => value.asFloat4());
  return floats
    .reduce((good, value) => good.and(orInfinity ? value.abs().lt(Infinity) : value.eq(value)), Int4.of(-1))
    .not();
}

/**
 * The entry is always written, and counts only if `isWanted`. With a branch for each probe, the engine would take
 * gigabytes to compile a long shader.
 */
function append(
  block: Pointer,
  site: number,
  values: readonly Vector[],
  isWanted = Int.of(1),
  running = Int.of(0),
): void {
  const start = block.at(SHADER_PROBE.next).loadInt();
  const entry = Pointer.to(start);
  entry.store(Int4.of(site, values.length, 0, 0).withLane(2, running));
  values.forEach((value, at) => entry.at(ENTRY.size + 16 * at).store(value));
  const counts = isWanted.and(start.lt(block.at(SHADER_PROBE.end).loadInt()));
  block.at(SHADER_PROBE.next).store(start.add(counts.mul(ENTRY.size + 16 * values.length)));
}

function lookupProbe(block: Pointer): LookupProbe {
  return {
    lambda: (value) => append(block, LOOKUP_ENTRIES.lambda, [value]),
    nextLevel: (share) => append(block, LOOKUP_ENTRIES.nextLevel, [share]),
    texel: ({ index }, texel, weight) =>
      append(block, LOOKUP_ENTRIES.texel, [weight, index instanceof Int ? index.splat() : index, ...texel]),
  };
}

/** Starts the log again if `watched`, a mask, holds a lane, and gives the probe that logs that lane's steps. */
export function logSteps(block: Pointer, watched: Int4, sampler: ProbedSampler): Probe {
  const [entries, fired] = [SHADER_PROBE.entries, SHADER_PROBE.fired].map((field) => block.at(field));
  when(watched.any(), () => {
    block.at(SHADER_PROBE.next).store(block.at(SHADER_PROBE.start).loadInt());
    for (const count of [entries, fired]) count.store(Int.of(0));
  });
  return ({ site, results, isAlarm }, { running, alive }, values, repeat) => {
    const fires = running.and(alive).and(watched).any();
    const logged = entries.loadInt();
    const isAmiss = notFinite(results, values, isAlarm).and(watched).any();
    const isWanted = fires.and(
      logged.lt(isAmiss.select(RESERVE.nonFinite, isAlarm ? RESERVE.alarm : 0).add(MOST_ENTRIES)),
    );
    fired.store(fired.loadInt().add(fires));
    entries.store(logged.add(isWanted));
    append(block, site, values, isWanted, running.signBits());
    if (repeat !== undefined) when(isWanted, () => repeat((slot) => sampler(slot, lookupProbe(block))));
  };
}

/** Forgets the last quad's values, and gives the probe that keeps this one's. */
export function keepValues(block: Pointer, mode: Exclude<ShaderProbeMode, 'steps'>): Probe {
  const quad = block.at(SHADER_PROBE.quad);
  const reached = quad.at(VALUE_QUAD.reached);
  reached.store(Int4.of(0));
  const keep = (lanes: Int4, values: readonly Int4[]): void => {
    values.forEach((value, at) => quad.at(16 * at).store(lanes.select(value, quad.at(16 * at).loadVector())));
    reached.store(reached.loadVector().or(lanes));
  };
  return ({ line, results, isAlarm }, { running, alive }, values) => {
    const lanes = running.and(alive);
    if (mode === 'variable') keep(lanes, values);
    // An infinity counts only where an operation makes it, since libraries pass one on purpose, as for a light's range.
    else if (results.includes(true))
      keep(lanes.and(notFinite(results, values, isAlarm)).andNot(reached.loadVector()), [
        Float4.of(line).asInt4(),
        block.at(SHADER_PROBE.draw).loadSplat(),
      ]);
  };
}

/** Copies the values to the map, for the pixels that have passed the tests. With `adds`, only where there is a value. */
export function commitValues(block: Pointer, { x, y, mask }: Quad, adds: boolean): void {
  const row = y.shr(1).mul(block.at(SHADER_PROBE.mapPitch).loadInt());
  const entry = Pointer.to(block.at(SHADER_PROBE.map).loadInt()).at(row).at(x.shr(1).mul(VALUE_QUAD.size));
  const quad = block.at(SHADER_PROBE.quad);
  const lanes = adds ? mask.and(quad.at(VALUE_QUAD.reached).loadVector()) : mask;
  for (let at = 0; at < VALUE_QUAD.size; at += 16) {
    entry.at(at).store(lanes.select(quad.at(at).loadVector(), entry.at(at).loadVector()));
  }
}
