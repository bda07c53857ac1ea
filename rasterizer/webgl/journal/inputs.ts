// What a draw was given, for someone to read: its shaders, every uniform, and each sampler's texture.
import type { Stage } from '../../compiler/glsl/index.ts';
import type { Fact } from '../../core/descriptions/commands.ts';
import type { ShaderValue } from '../../core/descriptions/shader-run.ts';
import type { Image } from '../../core/layouts/resources.ts';
import { samplerName, uniformElements } from '../../device/debug/uniforms.ts';
import { shaderValueOf } from '../../device/debug/values.ts';
import { contentsIn, type DrawEntry } from './entry.ts';
import { blockUniformsOf } from './facts.ts';
import type { Journal } from './journal.ts';
import { samplerFacts } from './state-facts.ts';

/** One level of a texture, or one face of that level, a renderbuffer, or a part of the drawing buffer. */
export interface ImageInfo {
  /** Images count from 1, in the order in which the scene makes them. */
  number: number;
  width: number;
  height: number;
  /** Of an array or a volume. Otherwise 1. */
  layers: number;
  samples: number;
  format: string;
}

export interface TextureInfo {
  /** The sampler uniform's name and type. */
  name: string;
  type: string;
  unit: number;
  /** Why it is incomplete, and so reads as (0, 0, 0, 1). Null if it is complete. */
  incomplete: string | null;
  sampler: Record<string, Fact>;
  /** From the base level: six faces for a cube map, and otherwise one image. `isDrawn` is for one that the frame drew. */
  levels: (ImageInfo & { isDrawn: boolean })[][];
}

export interface DrawInputs {
  sources: Record<Stage, string>;
  /** A sampler's value is its unit. */
  uniforms: Record<string, ShaderValue>;
  textures: TextureInfo[];
}

export function imageInfo(journal: Journal, image: Image): ImageInfo {
  const { width, height, depth: layers, samples, format } = image;
  return { number: journal.numberOf(image), width, height, layers, samples, format: format.name };
}

/** The journal's context must still be open. */
export function inputsOf(journal: Journal, entry: DrawEntry): DrawInputs {
  const { program, shaders, incomplete } = entry;
  const draw = entry.description();
  const own = uniformElements(program).map(({ name, type, offset }) => [
    name,
    shaderValueOf(type, (at) => draw.uniforms[offset + at]),
  ]);
  const textures = draw.textures.map((binding, slot): TextureInfo => {
    const { type, offset } = program.uniforms.samplers[slot];
    const describe = (image: Image): TextureInfo['levels'][0][0] => ({
      ...imageInfo(journal, image),
      isDrawn: contentsIn(entry, image) === null,
    });
    return {
      ...{
        name: samplerName(program, slot),
        type: type.name,
        unit: draw.uniforms[offset],
        incomplete: incomplete[slot] ?? null,
      },
      sampler: binding === null ? {} : samplerFacts(binding.sampler, binding.target),
      levels: binding?.levels.map((faces) => faces.map(describe)) ?? [],
    };
  });
  return {
    sources: Object.fromEntries(shaders.map(({ stage, source }) => [stage, source])) as DrawInputs['sources'],
    uniforms: Object.fromEntries([...own, ...blockUniformsOf(entry, draw)]),
    textures,
  };
}
