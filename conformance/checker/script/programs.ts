// Follows a scene's shaders, programs and uniforms.
import { compileShader, type Shader, type Stage, type Type } from '../../../rasterizer/compiler/glsl/index.ts';
import type { Call, Recording, Value } from '../../../scene/recording/recording.ts';
import { textOf } from '../../../scene/recording/values.ts';
import { Unjudged } from '../tolerances.ts';
import { flag, handleOf, integer, numbersOf } from './arguments.ts';

export interface Program {
  vertex: Shader;
  fragment: Shader;
  /** Of the attributes, by name. */
  locations: Record<string, number | undefined>;
  /** For each buffer of transform feedback, the varyings that go into it. */
  captured: string[][];
}

/** The flattened value of each variable that has been set. */
export type Uniforms = ReadonlyMap<string, readonly number[]>;

interface Linked {
  program: () => Program;
  uniforms: Uniforms;
  /** The binding of each uniform block, by name. */
  blocks: Map<string, number>;
}

/** The shader extensions that the checker follows, by the names that WebGL and GLSL have for them. */
const KNOWN_EXTENSIONS = {
  oes_standard_derivatives: 'GL_OES_standard_derivatives',
  ext_frag_depth: 'GL_EXT_frag_depth',
  ext_shader_texture_lod: 'GL_EXT_shader_texture_lod',
  webgl_draw_buffers: 'GL_EXT_draw_buffers',
  webgl_multi_draw: 'GL_ANGLE_multi_draw',
};

/** Both sides have compiled the shader, so no limit of theirs need be known. */
const LIMITS = { maxDrawBuffers: 8, minProgramTexelOffset: -32, maxProgramTexelOffset: 31 };

/** Where a name such as `lights[1].color` lies in its variable: the first number, and how many may be set from there. */
function locate(type: Type, path: string[]): { start: number; room: number; isBoolean: boolean } {
  let [start, room] = [0, type.components];
  for (const part of path) {
    const whole = type;
    const field = whole.kind === 'struct' ? whole.fieldsByName.get(part) : undefined;
    type = whole.kind === 'array' ? whole.element : field!.type;
    const offset = field?.offset ?? Number(part) * type.components;
    [start, room] = [start + offset, field === undefined ? whole.components - offset : type.components];
  }
  return { start, room, isBoolean: type.name.startsWith('b') };
}

function valuesOf({ call: method, args }: Call, { data }: Recording): number[] {
  if (!method.endsWith('v')) return args.slice(1).map(Number);
  const [, columns, rows = columns] =
    /Matrix(\d)(?:x(\d))?/.exec(method)?.map((size) => Number(size) || undefined) ?? [];
  const [list, offset = 0, length = 0] = args.slice(columns === undefined ? 1 : 2);
  const values = numbersOf(list, data).slice(
    integer(offset),
    integer(length) > 0 ? integer(offset) + integer(length) : undefined,
  );
  if (columns === undefined || !flag(args[1])) return values;
  return values.map((_, at) => {
    const within = at % (columns * rows!);
    return values[at - within + (within % rows!) * columns + Math.floor(within / rows!)];
  });
}

export class Programs {
  /** What a draw would use. */
  linked: Linked | undefined;
  current: Value = null;
  readonly #recording: Recording;
  readonly #extensions: string[] = [];
  readonly #shaders = new Map<Value, { type: Value; source: string; compiled?: () => Shader }>();
  readonly #compiled = new Map<string, Shader>();
  readonly #unlinked = new Map<Value, { shaders: Set<Value>; captured: string[][] }>();
  readonly #programs = new Map<Value, Linked>();
  readonly #locations = new Map<Value | undefined, string>();

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  /** `extension` is in lower case. */
  enable(extension: string): void {
    if (Object.hasOwn(KNOWN_EXTENSIONS, extension))
      this.#extensions.push(KNOWN_EXTENSIONS[extension as keyof typeof KNOWN_EXTENSIONS]);
  }

  follow(call: Call): void {
    const { call: method, args, returns } = call;
    const [shader, unlinked] = [this.#shaders.get(args[0]), this.#unlinked.get(args[0])];
    if (method === 'createShader') this.#shaders.set(returns!, { type: args[0], source: '' });
    else if (method === 'shaderSource') shader!.source = textOf(args[1]);
    else if (method === 'compileShader')
      shader!.compiled = this.#compiler(shader!.type === 'VERTEX_SHADER' ? 'vertex' : 'fragment', shader!.source);
    else if (method === 'createProgram') this.#unlinked.set(returns!, { shaders: new Set(), captured: [] });
    else if (method === 'attachShader') unlinked!.shaders.add(args[1]);
    else if (method === 'detachShader') unlinked!.shaders.delete(args[1]);
    else if (method === 'linkProgram') this.#link(args[0], returns ?? {});
    else if (method === 'useProgram') [this.current, this.linked] = [handleOf(args[0]), this.#programs.get(args[0])];
    else if (method === 'getUniformLocation') this.#locations.set(returns, textOf(args[1]));
    else if (method === 'transformFeedbackVaryings') {
      const names = (args[1] as Value[]).map(textOf);
      unlinked!.captured = args[2] === 'SEPARATE_ATTRIBS' ? names.map((name) => [name]) : [names];
    } else if (method === 'uniformBlockBinding') {
      this.#programs.get(args[0])?.blocks.set((args[1] as { block: string }).block, integer(args[2]));
    } else if (method.startsWith('uniform') && this.#locations.has(args[0])) this.#setUniform(call);
  }

  /** Only shaders that are used need be compiled. */
  #compiler(stage: Stage, source: string): () => Shader {
    const options = {
      webgl: this.#recording.webgl2 ? (2 as const) : (1 as const),
      extensions: [...this.#extensions],
      limits: LIMITS,
    };
    const key = `${stage} ${options.extensions} ${source}`;
    return () => {
      if (this.#compiled.has(key)) return this.#compiled.get(key)!;
      const { shader, log } = compileShader(stage, source, options);
      if (shader === undefined) throw new Unjudged(`it cannot read a ${stage} shader: ${log.split('\n')[0]}`);
      this.#compiled.set(key, shader);
      return shader;
    };
  }

  #link(handle: Value, locations: Value): void {
    const { shaders, captured } = this.#unlinked.get(handle)!;
    const attached = [...shaders].map((shader) => this.#shaders.get(shader)!);
    const [vertex, fragment] = ['VERTEX_SHADER', 'FRAGMENT_SHADER'].map(
      (stage) => attached.find(({ type }) => type === stage)?.compiled,
    );
    let program: Program | undefined;
    const linked: Linked = {
      program: () =>
        (program ??= {
          vertex: vertex!(),
          fragment: fragment!(),
          locations: locations as Program['locations'],
          captured,
        }),
      uniforms: new Map(),
      blocks: new Map(),
    };
    this.#programs.set(handle, linked);
    if (handle === this.current) this.linked = linked;
  }

  #setUniform(call: Call): void {
    const linked = this.linked!;
    const [name, ...path] = this.#locations
      .get(call.args[0])!
      .split(/[[\].]+/)
      .filter((part) => part !== '');
    const { vertex, fragment } = linked.program();
    const variable = [...vertex.interface, ...fragment.interface].find(
      (one) => one.storage === 'uniform' && one.name === name,
    );
    if (variable === undefined) return;
    const { start, room, isBoolean } = locate(variable.type, path);
    const converted = /uiv?$/.test(call.call)
      ? (value: number) => value >>> 0
      : /iv?$/.test(call.call)
        ? integer
        : Math.fround;
    const values = [...(linked.uniforms.get(name) ?? Array<number>(variable.type.components).fill(0))];
    valuesOf(call, this.#recording)
      .slice(0, room)
      .forEach((given, at) => {
        values[start + at] = isBoolean ? Number(converted(given) !== 0) : converted(given);
      });
    linked.uniforms = new Map(linked.uniforms).set(name, values);
  }
}

const TARGETS = { '2D': 'TEXTURE_2D', '3D': 'TEXTURE_3D', Cube: 'TEXTURE_CUBE_MAP', '2DArray': 'TEXTURE_2D_ARRAY' };

/** For each of a value's scalars, the target of the textures that it looks up, if it is a sampler. */
export function targetsOf(type: Type): (string | undefined)[] {
  if (type.kind === 'sampler') return [TARGETS[type.dimension]];
  if (type.kind === 'struct') return type.fields.flatMap((field) => targetsOf(field.type));
  return type.kind === 'array'
    ? Array(type.length).fill(targetsOf(type.element)).flat()
    : Array(type.components).fill(undefined);
}
