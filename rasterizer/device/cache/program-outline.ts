// A program's outline is the program without the typed trees of its shaders. It holds all that WebGL reports and that a
// draw needs, so a process that also finds the routines on disk never has to parse the shaders.
import { BUILT_IN_TYPES, type Program, type Type } from '../../compiler/glsl/index.ts';

type Fields = Record<string, unknown>;

/** Stands in an outline for a part of the trees. No name in a program can equal it. */
const LEFT_OUT = '(left out)';

/** Every `type` outside the trees is a built-in one, and every map is by variable. */
export function outlineOf(program: Program): string {
  return JSON.stringify(program, (name, value: unknown) => {
    if (name === 'type') return (value as Type).name;
    const isOfTrees =
      name === 'variable' || value instanceof Map || value === program.vertex || value === program.fragment;
    return isOfTrees ? LEFT_OUT : value;
  });
}

/** For each restored object, how to get the one in the same place of the whole program. */
const originals = new WeakMap<object, () => Fields>();
/** Objects share these. V8 would turn each one that has getters of its own into a slow dictionary. */
const getters = new Map<string, () => unknown>();

function getterOf(name: string): () => unknown {
  if (!getters.has(name)) {
    getters.set(name, function (this: object) {
      return originals.get(this)!()[name];
    });
  }
  return getters.get(name)!;
}

function restore(part: unknown, original: () => unknown): unknown {
  if (typeof part !== 'object' || part === null) return part;
  if (Array.isArray(part)) return part.map((item, at) => restore(item, () => (original() as unknown[])[at]));
  const restored: Fields = {};
  originals.set(restored, original as () => Fields);
  for (const [name, value] of Object.entries(part)) {
    if (value === LEFT_OUT) Object.defineProperty(restored, name, { get: getterOf(name), enumerable: true });
    else if (name === 'type') restored[name] = BUILT_IN_TYPES.get(value);
    else restored[name] = restore(value, () => (original() as Fields)[name]);
  }
  return restored;
}

/** Reading a part that was left out calls `whole`, which must give the same program each time. */
export function programFrom(outline: string, whole: () => Program): Program {
  return restore(JSON.parse(outline), whole) as Program;
}
