// Reads the log that a shader's probes have written, and gives each entry the meaning of its site.
import type { Program } from '../../compiler/index.ts';
import { MOST_COMPONENTS, type Site } from '../../compiler/probes/index.ts';
import type { DrawDescription, TextureBinding } from '../../core/descriptions/draw.ts';
import type {
  EventKind,
  Lookup,
  ShaderEvent,
  ShaderLog,
  ShaderValue,
  Texel,
} from '../../core/descriptions/shader-run.ts';
import { GL } from '../../core/formats/enums.ts';
import { sampledFormat } from '../../core/formats/formats.ts';
import { readTexel } from '../../core/formats/texels.ts';
import type { HeapViews } from '../../core/layouts/layout.ts';
import { float32Value } from '../../core/numbers/small-floats.ts';
import { ENTRY, LOOKUP_ENTRIES } from '../../stages/common/shader-probes.ts';
import { addressOf } from '../trace/attachments.ts';
import type { RawLog } from '../trace/probe-block.ts';
import { samplerName } from './uniforms.ts';
import { isNonFinite, shaderValueOf } from './values.ts';

const ALL_LANES = 0b1111;
const DIVERGED = 'other pixels of its quad do not take this path, and it needs their values';

interface Entry {
  readonly site: number;
  readonly runningLanes: number;
  /** Four lanes for each scalar. */
  readonly vectors: Int32Array;
}

/** What the log is read with. The draw's textures must still be as it saw them. */
export interface LogContext {
  readonly sites: readonly Site[];
  readonly program: Program;
  readonly draw: DrawDescription;
  readonly views: HeapViews;
}

/** Each entry of a site, with those that its lookup has added. */
function splitLog(words: Int32Array): Entry[][] {
  const groups: Entry[][] = [];
  for (let at = 0; at < words.length;) {
    const [site, values, runningLanes] = [ENTRY.site, ENTRY.values, ENTRY.runningLanes].map(
      (field) => words[at + (field >> 2)],
    );
    const start = at + (ENTRY.size >> 2);
    const entry = { site, runningLanes, vectors: words.subarray(start, (at = start + 4 * values)) };
    if (site >= 0) groups.push([entry]);
    else groups.at(-1)!.push(entry);
  }
  return groups;
}

function valuesIn({ types }: Site, { vectors }: Entry, lane: number): ShaderValue[] {
  let end = 0;
  return types.map((type) => {
    const first = end;
    end += Math.min(type.components, MOST_COMPONENTS);
    return shaderValueOf(type, (at) => vectors[4 * (first + at) + lane], MOST_COMPONENTS);
  });
}

function texelValue(views: HeapViews, binding: TextureBinding, { level, x, y, layer }: Omit<Texel, 'value'>): number[] {
  const isCube = binding.target === GL.TEXTURE_CUBE_MAP;
  const image = binding.levels[level][isCube ? layer : 0];
  const format = sampledFormat(image.format, binding.readsStencil);
  const color = readTexel(format, views.u8, addressOf({ image, layer: isCube ? 0 : layer }, x, y, 0));
  return color.slice(0, Math.max(format.channels.length, 1));
}

/** A texel that the filter has used more than once is listed once. */
function texelsOf(parts: readonly Entry[], lane: number): Omit<Texel, 'value'>[] {
  const levels = [{ share: 1, texels: [] as Omit<Texel, 'value'>[] }];
  for (const { site, vectors } of parts) {
    const [first, level, x, y, layer = 0] = vectors.filter((_, at) => at % 4 === lane);
    const weight = float32Value(first);
    if (site === LOOKUP_ENTRIES.texel && weight > 0) levels.at(-1)!.texels.push({ level, x, y, layer, weight });
    if (site !== LOOKUP_ENTRIES.nextLevel) continue;
    levels[0].share = 1 - weight;
    levels.push({ share: weight, texels: [] });
  }
  const merged = new Map<string, Omit<Texel, 'value'>>();
  for (const { share, texels } of levels.filter(({ share }) => share > 0)) {
    const total = texels.reduce((sum, { weight }) => sum + weight, 0);
    for (const { weight, ...place } of texels) {
      const key = Object.values(place).join();
      merged.set(key, { ...place, weight: (merged.get(key)?.weight ?? 0) + (share * weight) / total });
    }
  }
  return [...merged.values()];
}

function lookupOf(
  name: string,
  values: ShaderValue[],
  parts: readonly Entry[],
  lane: number,
  context: LogContext,
): Lookup {
  const [value, slot, coordinates, ...rest] = values;
  const binding = context.draw.textures[slot as number];
  const lambda = parts.find(({ site }) => site === LOOKUP_ENTRIES.lambda);
  const usesLambda = binding !== null && binding.sampler.minFilter !== binding.sampler.magFilter;
  return {
    kind: 'lookup',
    name,
    sampler: samplerName(context.program, slot as number),
    coordinates,
    arguments: rest,
    lambda: lambda !== undefined && usesLambda ? float32Value(lambda.vectors[lane]) : null,
    texels: texelsOf(parts, lane).map((texel) => ({ ...texel, value: texelValue(context.views, binding!, texel) })),
    value,
  };
}

function kindOf(site: Site, [entry, ...parts]: readonly Entry[], lane: number, context: LogContext): EventKind {
  const values = valuesIn(site, entry, lane);
  const [value, ...rest] = values;
  switch (site.kind) {
    case 'assignment': {
      const name = site.path.map((part) => part ?? rest.shift()).join('');
      const { swizzle: components, isGlobal } = site;
      return {
        kind: site.kind,
        name,
        ...(components !== undefined && { components }),
        ...(isGlobal && { isGlobal }),
        value,
      };
    }
    case 'branch':
      return { kind: site.kind, keyword: site.keyword, value };
    case 'loop':
      return { kind: site.kind };
    case 'jump':
      return { kind: site.kind, keyword: site.keyword };
    case 'call': {
      const named = values.map((given, at) =>
        site.types[at].kind === 'sampler' ? [] : [[site.parameters[at], given] as const],
      );
      return { kind: site.kind, name: site.name, arguments: Object.fromEntries(named.flat()) };
    }
    case 'return':
      return { kind: site.kind, value };
    case 'derivative':
      return {
        kind: site.kind,
        name: site.name,
        quad: [0, 1, 2, 3].map((other) => valuesIn(site, entry, other)[1]),
        value,
      };
    case 'lookup':
      return lookupOf(site.name, values, parts, lane, context);
    case 'operation':
      return { kind: site.kind, name: site.name, operands: rest.slice(0, -1), value };
  }
}

/** GLSL ES 3.00, section 8.9: a derivative is undefined where the pixels of a quad have gone separate ways. */
function whyUndefined(site: Site, event: EventKind, entry: Entry, lane: number): string | undefined {
  if (site.kind === 'operation') return valuesIn(site, entry, lane).at(-1) === true ? site.where : undefined;
  const isImplicit = site.kind === 'lookup' && site.usesDerivatives && (event as Lookup).lambda !== null;
  return (site.kind === 'derivative' || isImplicit) && entry.runningLanes !== ALL_LANES ? DIVERGED : undefined;
}

export function readLog({ words, lane, fired }: RawLog, context: LogContext): ShaderLog {
  const events = splitLog(words).map((group): ShaderEvent => {
    const site = context.sites[group[0].site];
    const event = kindOf(site, group, lane, context);
    const made = event.kind === 'call' ? Object.values(event.arguments) : 'value' in event ? [event.value] : [];
    const why = whyUndefined(site, event, group[0], lane);
    return {
      line: site.line,
      ...event,
      function: site.function,
      depth: site.depth,
      ...(made.some(isNonFinite) && { isNonFinite: true }),
      ...(why !== undefined && { undefined: why }),
    };
  });
  return { events, eventsRun: fired };
}
