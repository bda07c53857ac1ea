// Puts a shader's run into words, for the terminal and for the page.
import type { ImageInfo, TextureInfo } from '../../rasterizer/journal.ts';
import type { Lookup, ShaderEvent, ShaderValue, Texel } from '../../rasterizer/trace.ts';
import { number } from '../history/wording.ts';
import type { ShaderRun } from './run.ts';

const FACES = ['+X', '-X', '+Y', '-Y', '+Z', '-Z'];
const MOST_QUOTED = 100;

export function valueText(value: ShaderValue): string {
  const partText = (part: number | boolean): string => (typeof part === 'boolean' ? String(part) : number(part));
  return Array.isArray(value) ? `(${value.map(partText).join(', ')})` : partText(value);
}

export function quoted(line: string): string {
  const text = line.trim();
  return text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text;
}

export function imageName({ number: which, width, height, layers, format }: ImageInfo): string {
  return `image ${which} (${width}x${height}${layers > 1 ? `x${layers}` : ''} ${format})`;
}

export const faceName = (face: number): string => FACES[face];

/** `type` is the sampler's. */
export function texelName({ x, y, level, layer }: Texel, type: string): string {
  const slice = /Cube/.test(type) ? `, face ${faceName(layer)}` : /3D|Array/.test(type) ? `, layer ${layer}` : '';
  return `${x},${y} of level ${level}${slice}`;
}

function lookupText({ name, sampler, coordinates, arguments: rest, lambda, value }: Lookup): string {
  const level = lambda === null ? '' : `, at level of detail ${number(lambda, 4)}`;
  return `${name}(${[sampler, ...[coordinates, ...rest].map(valueText)].join(', ')}) gives ${valueText(value)}${level}`;
}

function operationText({ name, operands, value }: Extract<ShaderEvent, { kind: 'operation' }>): string {
  const texts = operands.map(valueText);
  if (name === '[]') return `index ${texts[0]} is taken as ${valueText(value)}`;
  return `${/^\w/.test(name) ? `${name}(${texts.join(', ')})` : texts.join(` ${name} `)} gives ${valueText(value)}`;
}

export function eventText(event: ShaderEvent): string {
  switch (event.kind) {
    case 'assignment':
      return `${event.name} = ${valueText(event.value)}`;
    case 'branch':
      if (event.keyword === 'loop') return event.value === true ? 'the loop goes on' : 'the loop ends';
      return `${event.keyword === 'switch' ? 'the selector' : 'the condition'} is ${valueText(event.value)}`;
    case 'loop':
      return 'a loop begins';
    case 'jump':
      return event.keyword;
    case 'call':
      return `${event.name}(${Object.entries(event.arguments)
        .map(([name, value]) => `${name} = ${valueText(value)}`)
        .join(', ')})`;
    case 'return':
      return `return ${valueText(event.value)}`;
    case 'derivative':
      return `${event.name} gives ${valueText(event.value)}, from ${event.quad.map(valueText).join(', ')} in the quad`;
    case 'lookup':
      return lookupText(event);
    case 'operation':
      return operationText(event);
  }
}

/** A texture that is stored with one level is complete, whatever its filter, and shimmers where it is far away. */
function lackOfMipmaps({ events, textures }: ShaderRun): string[] {
  return textures.flatMap(({ name, levels, sampler }) => {
    if (levels.length !== 1 || levels[0][0].width === 1 || !String(sampler.minFilter).includes('MIPMAP')) return [];
    const lookup = events.find(
      (event) => event.kind === 'lookup' && event.sampler === name && (event.lambda ?? 0) >= 1,
    );
    if (lookup?.kind !== 'lookup') return [];
    return `The texture of ${name} has no mipmaps, though line ${lookup.line} wants level ${number(lookup.lambda!, 3)}.`;
  });
}

/** A sentence for each thing that is amiss. */
export function findingsOf(run: ShaderRun): string[] {
  const { stage, events, textures, firstNonFinite, firstUndefined, vertexRun, inputs, uniforms } = run;
  const at = (line: number): string => `line ${line} of the ${stage} shader`;
  const given = Object.entries({ ...inputs, ...uniforms }).filter(([, value]) => [value].flat().some(Number.isNaN));
  const looksUp = (sampler: string): boolean =>
    events.some((event) => event.kind === 'lookup' && event.sampler === sampler);
  return [
    ...(vertexRun === undefined
      ? []
      : findingsOf(vertexRun).map(
          (text) => `For vertex ${vertexRun.vertex}: ${text[0].toLowerCase()}${text.slice(1)}`,
        )),
    ...given.slice(0, 3).map(([name, value]) => `The ${stage} shader is given ${name} = ${valueText(value)}.`),
    ...(firstNonFinite === null
      ? []
      : [`The first NaN or infinity is at ${at(firstNonFinite.line)}: ${eventText(events[firstNonFinite.event])}.`]),
    ...(firstUndefined === null
      ? []
      : [
          `The first undefined result is at ${at(firstUndefined.line)}: ${eventText(events[firstUndefined.event])}, ` +
            `where ${events[firstUndefined.event].undefined}.`,
        ]),
    ...textures
      .filter(({ name, incomplete }) => incomplete !== null && looksUp(name))
      .map(({ name, incomplete }) => `The texture of ${name} is incomplete, so it reads as black: ${incomplete}.`),
    ...lackOfMipmaps(run),
  ];
}

export function titleOfRun({ stage, draw, part, instance, primitive, pixel, vertex, outcome }: ShaderRun): string {
  const within = `draw ${draw}${part > 0 ? `, part ${part}` : ''}${instance > 0 ? `, instance ${instance}` : ''}`;
  if (stage === 'vertex') return `the vertex shader of ${within}, for vertex ${vertex}`;
  return `the fragment shader of ${within}, primitive ${primitive}, at pixel ${pixel!.join()} (${outcome})`;
}

/** The image that a texel of a lookup is in. */
export function imageOfTexel(
  { levels }: TextureInfo,
  { level, layer }: Texel,
): TextureInfo['levels'][0][0] & { layer: number } {
  const isCube = levels[level].length > 1;
  return { ...levels[level][isCube ? layer : 0], layer: isCube ? 0 : layer };
}
