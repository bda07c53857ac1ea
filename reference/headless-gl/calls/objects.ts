// WebGL's objects over OpenGL's ids, and the methods that create, take and delete them.
import { raise, type Native } from '../native.ts';

export type Methods = Record<string, (...args: any[]) => unknown>;

export class GLObject {
  readonly kind: string;
  readonly id: number;
  deleted = false;
  /** A program's links so far; each makes its uniform locations stale. */
  links = 0;
  /** A texture's or a renderbuffer's width and height by level, which OpenGL ES 3.0 cannot be asked for. */
  readonly sizes: [number, number][] = [];

  constructor(kind: string, id: number) {
    this.kind = kind;
    this.id = id;
  }
}

/** OpenGL keeps these usable after deletion for as long as they are attached or current. They share one set of ids. */
const outlivesDeletion = (kind: string): boolean => kind === 'Shader' || kind === 'Program';

export class Objects {
  readonly #native: Native;
  readonly #byId = new Map<string, GLObject>();

  constructor(native: Native) {
    this.#native = native;
  }

  add(kind: string, id: number): GLObject | null {
    if (id === 0) return null;
    if (outlivesDeletion(kind)) this.#byId.delete(`${kind === 'Shader' ? 'Program' : 'Shader'} ${id}`);
    const object = new GLObject(kind, id);
    this.#byId.set(`${kind} ${id}`, object);
    return object;
  }

  find(kind: string, id: number): GLObject | null {
    return this.#byId.get(`${kind} ${id}`) ?? null;
  }

  /** False once the object is gone, since OpenGL may have given its id to another. */
  isAlive(object: GLObject): boolean {
    return !object.deleted || (outlivesDeletion(object.kind) && this.find(object.kind, object.id) === object);
  }

  /** The id to pass, or null after raising the error for a deleted object. */
  idOf(object: unknown): number | null {
    if (object === null || object === undefined) return 0;
    if (!(object instanceof GLObject)) throw new TypeError('a WebGL object was expected');
    if (this.isAlive(object)) return object.id;
    return raise(this.#native, this.#native[outlivesDeletion(object.kind) ? 'INVALID_VALUE' : 'INVALID_OPERATION']);
  }

  delete(object: GLObject | null | undefined): void {
    if (object === null || object === undefined || object.deleted) return;
    object.deleted = true;
    if (!outlivesDeletion(object.kind)) this.#byId.delete(`${object.kind} ${object.id}`);
    this.#native[`delete${object.kind}`](object.id);
  }

  deleteAll(): void {
    for (const object of this.#byId.values()) this.delete(object);
  }
}

const KINDS = `
  Buffer Framebuffer Program Query Renderbuffer Sampler Shader Sync Texture TransformFeedback VertexArray
  VertexArrayOES`;

/** The methods that need nothing but ids in place of objects, by the positions of those objects. */
const OBJECT_PARAMETERS: [positions: number[], methods: string][] = [
  [
    [0],
    `bindAttribLocation bindVertexArray bindVertexArrayOES clientWaitSync compileShader getActiveAttrib
    getActiveUniform getActiveUniformBlockName getActiveUniformBlockParameter getActiveUniforms getAttribLocation
    getFragDataLocation getProgramInfoLog getProgramParameter getQueryParameter getSamplerParameter
    getShaderInfoLog getShaderParameter getShaderSource getSyncParameter getTransformFeedbackVarying
    getUniformBlockIndex getUniformIndices linkProgram samplerParameterf samplerParameteri shaderSource
    transformFeedbackVaryings uniformBlockBinding useProgram validateProgram waitSync`,
  ],
  [[0, 1], 'attachShader detachShader'],
  [[1], 'beginQuery bindBuffer bindRenderbuffer bindSampler bindTexture bindTransformFeedback'],
  [[2], 'bindBufferBase bindBufferRange framebufferTextureLayer'],
  [[3], 'framebufferRenderbuffer framebufferTexture2D'],
];

export const words = (list: string): string[] => list.trim().split(/\s+/);

export function objectMethods(native: Native, objects: Objects): Methods {
  const methods: Methods = {};
  for (const kind of words(KINDS)) {
    const create = kind === 'Sync' ? 'fenceSync' : `create${kind}`;
    methods[create] = (...args) => objects.add(kind, native[create](...args));
    methods[`delete${kind}`] = (object) => objects.delete(object);
    methods[`is${kind}`] = (object) =>
      object instanceof GLObject && objects.isAlive(object) && native[`is${kind}`](object.id);
  }
  for (const [positions, names] of OBJECT_PARAMETERS) {
    for (const name of words(names)) {
      methods[name] = (...args) => {
        for (const position of positions) {
          args[position] = objects.idOf(args[position]);
          if (args[position] === null) return null;
        }
        return native[name](...args);
      };
    }
  }
  return methods;
}
