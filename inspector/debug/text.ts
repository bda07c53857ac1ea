// A shader's run, and a pixel's trail, as text.
import type { Lookup, ShaderEvent, ShaderValue } from '../../rasterizer/trace.ts';
import { linesOf } from '../../support/glsl-rewrite/lines.ts';
import { number, vector } from '../history/wording.ts';
import type { ShaderRun } from './run.ts';
import type { TrailStop } from './trail.ts';
import { eventText, findingsOf, imageName, imageOfTexel, quoted, texelName, titleOfRun, valueText } from './wording.ts';

/** Of a longer run, the text has half as many from each end. */
const MOST_EVENTS = 1000;
const MOST_TEXELS = 8;
const MOST_VALUES = 100;
const MARGIN = ' '.repeat(8);

function texelLines({ sampler, texels }: Lookup, { textures, call }: ShaderRun): string[] {
  const texture = textures.find(({ name }) => name === sampler)!;
  if (texture.incomplete !== null) return [`the texture is incomplete: ${texture.incomplete}`];
  const heaviest = texels.toSorted((a, b) => b.weight - a.weight);
  const lines = heaviest
    .slice(0, MOST_TEXELS)
    .map(
      (texel) =>
        `${number(texel.weight, 3).padEnd(7)} x ${vector(texel.value)} from texel ${texelName(texel, texture.type)}`,
    );
  if (texels.length > MOST_TEXELS) lines.push(`and ${texels.length - MOST_TEXELS} more texels`);
  const image = heaviest.length === 0 ? undefined : imageOfTexel(texture, heaviest[0]);
  if (image?.isDrawn) {
    const layer = image.layer > 0 ? ` --layer ${image.layer}` : '';
    lines.push(
      `the first was drawn: --image ${image.number}${layer} --pixel ${heaviest[0].x},${heaviest[0].y} --before ${call}`,
    );
  }
  return lines;
}

function eventLines(events: readonly ShaderEvent[], run: ShaderRun): string[] {
  const source = linesOf(run.source);
  return events.flatMap((event, at) => {
    const indent = '  '.repeat(event.depth);
    const isNewLine = at === 0 || events[at - 1].line !== event.line || events[at - 1].depth !== event.depth;
    const details = [
      ...(event.undefined === undefined ? [] : [`undefined: ${event.undefined}`]),
      ...(event.kind === 'lookup' ? texelLines(event, run) : []),
    ];
    return [
      ...(isNewLine ? [`${String(event.line).padStart(5)} | ${indent}${quoted(source[event.line - 1] ?? '')}`] : []),
      `${MARGIN}${indent}  ${eventText(event)}`,
      ...details.map((text) => `${MARGIN}${indent}    ${text}`),
    ];
  });
}

function valueLines(heading: string, values: Record<string, ShaderValue>): string[] {
  const lines = Object.entries(values).map(
    ([name, value]) => `  ${name} = ${valueText(Array.isArray(value) && value.length === 1 ? value[0] : value)}`,
  );
  const more = lines.length > MOST_VALUES ? [`  and ${lines.length - MOST_VALUES} more; the JSON has them all`] : [];
  return lines.length === 0 ? [] : ['', heading, ...lines.slice(0, MOST_VALUES), ...more];
}

function textureLines({ textures }: ShaderRun): string[] {
  const lines = textures.map(({ name, incomplete, levels, sampler }) => {
    if (incomplete !== null) return `  ${name}: incomplete: ${incomplete}`;
    const state = [sampler.minFilter, sampler.magFilter, ...new Set([sampler.wrap].flat()), sampler.compareFunc ?? []];
    return `  ${name}: ${imageName(levels[0][0])}, ${levels.length > 1 ? `${levels.length} levels, ` : ''}${state.flat().join(', ')}`;
  });
  return lines.length === 0 ? [] : ['', 'Textures', ...lines];
}

export function formatRun(run: ShaderRun): string {
  const { name, stage, events, inputs, uniforms, outputs, cut } = run;
  const half = MOST_EVENTS / 2;
  const steps =
    events.length <= MOST_EVENTS
      ? eventLines(events, run)
      : [
          ...eventLines(events.slice(0, half), run),
          `${MARGIN}... ${events.length - MOST_EVENTS} events are left out here; the JSON has them`,
          ...eventLines(events.slice(-half), run),
        ];
  const findings = findingsOf(run);
  return [
    `${name}: ${titleOfRun(run)}.`,
    ...valueLines(stage === 'vertex' ? 'Attributes' : 'Varyings', inputs),
    ...valueLines('Uniforms', uniforms),
    ...textureLines(run),
    '',
    ...steps,
    ...(cut === null ? [] : ['', cut]),
    ...valueLines('Outputs', outputs),
    '',
    ...(findings.length > 0 ? findings : ['No step has a NaN, an infinity or an undefined result.']),
  ].join('\n');
}

/** What leads to a stop, and what wrote it. */
export function describeStop({
  link,
  image,
  layer,
  pixel,
  writer,
  isFollowed,
}: TrailStop): [lead: string, writer: string] {
  const place = `${pixel.join()} of ${layer > 0 ? `layer ${layer} of ` : ''}${imageName(image)}`;
  const lead =
    link?.kind === 'lookup'
      ? `line ${link.line} reads ${vector(link.value)} from ${link.sampler}, at ${place}`
      : link === null
        ? `pixel ${place}`
        : link.kind === 'copy'
          ? `it copies ${place}`
          : 'it is blended with what the pixel held';
  if (writer === null) return [lead, isFollowed ? 'not written in this frame' : 'not followed further'];
  const { draw, primitive, method, call } = writer;
  return [
    lead,
    `written by ${draw === undefined ? `${method} (call ${call})` : `draw ${draw}, primitive ${primitive}`}`,
  ];
}

/** Each stop is under the one that leads to it. */
export function trailLines(stops: readonly TrailStop[], from: number | null = null): string[] {
  return stops.flatMap((stop, index) => {
    if (stop.from !== from) return [];
    const { writer, pixel, image, layer, before, isFollowed, findings } = stop;
    const [lead, by] = describeStop(stop);
    const options = `--image ${image.number}${layer > 0 ? ` --layer ${layer}` : ''} --pixel ${pixel.join()} --before ${before}`;
    const next = !isFollowed
      ? ` (explain ${options})`
      : writer?.draw === undefined
        ? ''
        : ` (debug --draw ${writer.draw} --pixel ${pixel.join()})`;
    return [lead, ...[by + next, ...findings, ...trailLines(stops, index)].map((line) => `  ${line}`)];
  });
}
