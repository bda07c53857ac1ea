// The trail of a pixel back through the passes: from each draw to the texels that it read, and on to what drew those.
import type { Entry, ImageInfo } from '../../rasterizer/journal.ts';
import type { Texel } from '../../rasterizer/trace.ts';
import { type Changes, TooLargeToDebug } from '../replay/playback.ts';
import type { Place, Survey } from '../replay/survey.ts';
import { lastWriter, type Writer } from './last-writer.ts';
import type { ShaderRun } from './run.ts';
import { findingsOf, imageOfTexel } from './wording.ts';

/** Each stop takes a replay or two. The nearest are followed first. */
const MOST_STOPS = 12;

/** How the writer of one stop came to depend on another. */
export type Link =
  | { kind: 'lookup'; sampler: string; line: number; value: number[] }
  /** It copied that pixel, or it was blended with what the same pixel held before. */
  | { kind: 'copy' | 'blend' };

export interface TrailStop {
  /** The index of the stop that leads here, and how. Null for the first, which is the pixel that was asked about. */
  from: number | null;
  link: Link | null;
  image: ImageInfo;
  layer: number;
  pixel: [x: number, y: number];
  /** The call that reads it. Null for the end of the frame. */
  before: number | null;
  /** What last wrote it. Null if nothing in the frame did, or if the trail was too long to follow this far. */
  writer: {
    kind: Entry['kind'];
    call: number;
    method: string;
    draw?: number;
    instance?: number;
    primitive?: number;
  } | null;
  isFollowed: boolean;
  /** What is amiss in the writer's shader: a NaN, an undefined result, an incomplete texture. */
  findings: string[];
}

type Lead = Pick<TrailStop, 'from' | 'link'> & { place: Place };

/** The texel that stands for a sampler's lookups: one that is not finite, or else the nearest to their weighted middle. */
function chiefOf<Read extends { texel: Texel }>(reads: Read[]): Read | undefined {
  const total = reads.reduce((sum, { texel }) => sum + texel.weight, 0);
  const placeOf = ({ x, y, level }: Texel): number[] => [x, y].map((place) => (place + 0.5) * 2 ** level);
  const [middleX, middleY] = [0, 1].map((axis) =>
    reads.reduce((sum, { texel }) => sum + (texel.weight * placeOf(texel)[axis]) / total, 0),
  );
  const distance = ({ texel }: Read): number => Math.hypot(placeOf(texel)[0] - middleX, placeOf(texel)[1] - middleY);
  return (
    reads.find(({ texel }) => !texel.value.every(Number.isFinite)) ??
    reads.toSorted((a, b) => distance(a) - distance(b)).at(0)
  );
}

/** One for each sampler whose texels were drawn in this frame. */
function lookupLeads(survey: Survey, { events, textures, call }: ShaderRun): Omit<Lead, 'from'>[] {
  return textures.flatMap((texture) => {
    const reads = events.flatMap((event) =>
      event.kind === 'lookup' && event.sampler === texture.name
        ? event.texels.map((texel) => ({ texel, line: event.line }))
        : [],
    );
    const chief = chiefOf(reads.filter(({ texel }) => imageOfTexel(texture, texel).isDrawn));
    if (chief === undefined) return [];
    const { texel, line } = chief;
    const { number, layer } = imageOfTexel(texture, texel);
    const place = { image: survey.imageOf(number), layer, pixel: [texel.x, texel.y] as const, before: call };
    return { place, link: { kind: 'lookup', sampler: texture.name, line, value: texel.value } };
  });
}

function leadsOf(survey: Survey, place: Place, writer: Writer): Omit<Lead, 'from'>[] {
  if (writer.kind !== 'draw') return writer.source === null ? [] : [{ place: writer.source, link: { kind: 'copy' } }];
  const { entry, run } = writer;
  const lookups = lookupLeads(survey, run);
  // A pass that is laid over a picture leaves that picture to be explained. The history lists all other blending.
  const isLaidOver = lookups.length > 0 && entry.kind === 'draw' && entry.description().fragment.blend.enabled;
  return [
    ...(isLaidOver ? [{ place: { ...place, before: run.call }, link: { kind: 'blend' } as const }] : []),
    ...lookups,
  ];
}

function describeWriter(survey: Survey, writer: Writer): TrailStop['writer'] {
  const call = survey.callOf(writer.entry);
  const common = { kind: writer.kind, call, method: survey.recording.calls[call].call };
  if (writer.kind !== 'draw') return common;
  const { draw, instance, primitive } = writer.run;
  return { ...common, draw, instance, primitive };
}

type Followed = Pick<TrailStop, 'isFollowed' | 'findings'> & { writer: Writer | null };

const UNFOLLOWED: Followed = { writer: null, isFollowed: false, findings: [] };

function follow(survey: Survey, place: Place, changes?: Changes): Followed {
  try {
    const writer = lastWriter(survey, place, changes);
    return { writer, isFollowed: true, findings: writer?.kind === 'draw' ? findingsOf(writer.run) : [] };
  } catch (error) {
    if (error instanceof TooLargeToDebug) return { ...UNFOLLOWED, findings: [error.message] };
    throw error;
  }
}

const isNonFinite = ({ link }: Lead): boolean => link?.kind === 'lookup' && !link.value.every(Number.isFinite);

export function trailOf(survey: Survey, start: Place, changes?: Changes): TrailStop[] {
  const stops: TrailStop[] = [];
  const leads: Lead[] = [{ place: start, from: null, link: null }];
  // Passes often read one picture several times over. It is followed once.
  const seen = new Set<string>();
  for (let lead; (lead = leads.shift()) !== undefined;) {
    const { place, from, link } = lead;
    const [image, last] = [survey.infoOf(place.image), survey.writersOf(place).at(-1)];
    const key = [image.number, place.layer, last && survey.callOf(last)].join();
    if (seen.has(key)) continue;
    seen.add(key);
    const { writer, isFollowed, findings } = stops.length < MOST_STOPS ? follow(survey, place, changes) : UNFOLLOWED;
    const next = (writer === null ? [] : leadsOf(survey, place, writer)).map((one) => ({ ...one, from: stops.length }));
    leads.unshift(...next.filter(isNonFinite));
    leads.push(...next.filter((one) => !isNonFinite(one)));
    stops.push({
      ...{ from, link, image, layer: place.layer, pixel: [...place.pixel] as [number, number] },
      before: Number.isFinite(place.before) ? place.before : null,
      writer: writer && describeWriter(survey, writer),
      isFollowed,
      findings,
    });
  }
  return stops;
}
