// What a draw call asks for, and what its program takes from the context.
import { elementType } from '../../../rasterizer/compiler/glsl/index.ts';
import type { Call } from '../../../scene/recording/recording.ts';
import { type Data, integer, numbersOf } from './arguments.ts';
import type { Buffers } from './buffers.ts';
import { type Program, targetsOf, type Uniforms } from './programs.ts';
import type { DrawStep, Part } from './steps.ts';

/** The type of its indices, if it has any, and its parts. */
export function partsOf({ call: method, args }: Call, data: Data): { type?: string; parts: Part[] } {
  const [isIndexed, isInstanced] = ['Elements', 'Instanced'].map((name) => method.includes(name));
  if (!method.startsWith('multi')) {
    const [count, type, first] = isIndexed
      ? args.slice(method === 'drawRangeElements' ? 3 : 1)
      : [args[2], null, args[1]];
    const part = { first: integer(first), count: integer(count), instances: isInstanced ? integer(args.at(-1)!) : 1 };
    return { type: isIndexed ? String(type) : undefined, parts: [part] };
  }
  // Each list is followed by the place in it of the first draw's number.
  const listAt = (at: number): number[] => numbersOf(args[at], data).slice(integer(args[at + 1]));
  const [firsts, counts] = isIndexed ? [listAt(4), listAt(1)] : [listAt(1), listAt(3)];
  const instances = isInstanced ? listAt(isIndexed ? 6 : 5) : [];
  return {
    type: isIndexed ? String(args[3]) : undefined,
    parts: counts
      .slice(0, integer(args.at(-1)!))
      .map((count, at) => ({ first: firsts[at], count, instances: instances[at] ?? 1 })),
  };
}

const activeIn = ({ vertex, fragment }: Program): Program['vertex']['interface'] => [
  ...vertex.active,
  ...fragment.active,
];

/** The unit and the target of each sampler. */
export function samplersOf(program: Program, uniforms: Uniforms): [unit: number, target: string][] {
  return activeIn(program)
    .filter(({ type }) => type.samplers > 0)
    .flatMap(({ name, type }) =>
      targetsOf(type).flatMap((target, at): [number, string][] =>
        target === undefined ? [] : [[uniforms.get(name)?.[at] ?? 0, target]],
      ),
    );
}

export function blocksOf(program: Program, bindings: Map<string, number>, buffers: Buffers): DrawStep['blocks'] {
  const names = activeIn(program)
    .filter(({ storage }) => storage === 'block')
    .flatMap(({ type }) =>
      type.kind === 'array'
        ? Array.from({ length: type.length }, (_, at) => `${elementType(type).name}[${at}]`)
        : [type.name],
    );
  return new Map(
    names.map((name) => {
      const bound = buffers.indexed('UNIFORM_BUFFER', bindings.get(name) ?? 0);
      return [name, bound && { contents: buffers.contentsOf(bound.buffer), offset: bound.offset }];
    }),
  );
}

export function attributesOf({ vertex, locations }: Program, buffers: Buffers): DrawStep['attributes'] {
  const attributes: DrawStep['attributes'] = [];
  for (const { name, storage, builtIn, type, location = locations[name] } of vertex.active) {
    if (storage !== 'in' || builtIn || location === undefined || type.kind !== 'numeric') continue;
    for (let at = location; at < location + type.columns; at++) attributes[at] = buffers.attributeAt(at);
  }
  return attributes;
}
