// A program object, the result of linking it, and the handles that describe that result.
import { FLOAT, INT } from '../../compiler/glsl/index.ts';
import type {
  ActiveUniform,
  Attribute,
  BaseType,
  DefaultUniform,
  LinkOptions,
  Program,
  Stage,
} from '../../compiler/glsl/index.ts';
import type { BufferRange, TextureBinding } from '../../core/descriptions/draw.ts';
import { MAX_DRAW_BUFFERS, MAX_VERTEX_ATTRIBS } from '../../core/layouts/limits.ts';
import type { Device } from '../../device/index.ts';
import { ObjectState, requireInternalArgument } from '../bindings/handles.ts';
import type { BuildFailure } from '../context/errors.ts';
import { WebGLObject } from './object.ts';
import type { ShaderInput, WebGLShader } from './shader.ts';
import { Words } from './words.ts';

const DEPTH_RANGE = ['near', 'far', 'diff'].map((field) => ({
  name: `gl_DepthRange.${field}`,
  type: FLOAT,
  size: 1,
  isArray: false,
}));

/** One successful link, with the values of its uniforms. */
export class Executable {
  readonly values: Words;
  /** By location; null where the vertex shader reads nothing. */
  readonly attributeBases = new Array<BaseType | null>(MAX_VERTEX_ATTRIBS).fill(null);
  /** By location; empty where the fragment shader writes nothing. */
  readonly outputBases: (BaseType | undefined)[] = [];
  /** As `getActiveAttrib` lists them: with the built-in ones, which have no location. */
  readonly activeAttributes: readonly Pick<Attribute, 'name' | 'type'>[];
  /** As `getActiveUniform` lists them: the default block's, those of the named blocks, then the built-in ones. */
  readonly activeUniforms: readonly ActiveUniform[];
  /** By sampler slot, looked up at each draw. */
  readonly textures: (TextureBinding | null)[];
  /** By uniform block: its binding point, and the range that is looked up there at each draw. */
  readonly blockBindings: number[];
  readonly blockRanges: BufferRange[] = [];

  constructor(readonly linked: Program) {
    this.blockBindings = linked.uniformBlocks.blocks.map(() => 0);
    const builtIns = Object.entries({
      gl_VertexID: linked.flags.readsVertexID,
      gl_InstanceID: linked.flags.readsInstanceID,
    });
    this.activeAttributes = [
      ...linked.attributes,
      ...builtIns.flatMap(([name, read]) => (read ? { name, type: INT } : [])),
    ];
    this.activeUniforms = [
      ...linked.uniforms.active,
      ...linked.uniformBlocks.uniforms,
      ...(linked.flags.readsDepthRange ? DEPTH_RANGE : []),
    ];
    this.values = new Words(linked.uniforms.words);
    this.textures = linked.uniforms.samplers.map(() => null);
    for (const { type, location } of linked.attributes) {
      this.attributeBases.fill(type.base, location, location + type.columns);
    }
    for (const { type, location, size, broadcast } of linked.outputs) {
      const count = broadcast ? MAX_DRAW_BUFFERS : size;
      for (let element = 0; element < count; element++) this.outputBases[location + element] = type.base;
    }
  }
}

/** What a link was made from. */
export interface ProgramInput {
  readonly shaders: readonly ShaderInput[];
  readonly transformFeedback: LinkOptions['transformFeedback'];
}

export class WebGLProgram extends WebGLObject {
  readonly shaders = new Map<Stage, WebGLShader>();
  readonly attributeBindings = new Map<string, number>();
  /** What the next link captures. */
  transformFeedback: LinkOptions['transformFeedback'];
  /** Of the last link. The shaders may have been changed, detached or deleted since. */
  linkedFrom: ProgramInput | undefined;
  log = '';
  validated = false;
  /** Null unless the last link succeeded. */
  executable: Executable | null = null;
  /** Empty unless the last link failed. */
  failure: readonly BuildFailure[] = [];

  protected override dispose(device: Device): void {
    for (const shader of this.shaders.values()) shader.release(device);
    this.shaders.clear();
    this.executable = null;
  }
}

export class WebGLUniformLocation extends ObjectState {
  /** The first word of the element. */
  readonly offset: number;

  constructor(
    readonly executable: Executable,
    readonly uniform: DefaultUniform,
    readonly element: number,
  ) {
    super();
    this.offset = uniform.offset + element * uniform.type.components;
  }
}

export class WebGLActiveInfo {
  constructor(
    readonly name: string,
    readonly type: number,
    readonly size: number,
  ) {
    requireInternalArgument(name);
  }
}
