// A linked program as batches see it. It tells their caches when its interface is no longer valid.
import { contextOf, discard, type Context, type GL } from '../context.ts';
import { BatchError } from '../errors.ts';
import { isSameInterface, readInterface, type Input } from './shader-interface.ts';

export interface ShaderSources {
  vertex: string;
  fragment: string;
}

/** The key by which this layer reaches a shader's link. It is not public. */
export const LINK = Symbol('link');

export class Link {
  inputs: Input[] | undefined;
  /** Whether the application has the program, and so may relink or delete it unannounced. */
  isExposed = false;
  /** The caches that hold a vertex array for `inputs`. */
  readonly dependants = new Set<{ drop(link: Link): void }>();

  constructor(
    readonly context: Context,
    readonly program: WebGLProgram,
  ) {
    this.inputs = readInterface(context.gl, program);
  }

  /** WebGL announces neither relinking nor deletion, so the only way to know is to ask again. */
  refresh(): void {
    if (!this.isExposed) return;
    const inputs = readInterface(this.context.gl, this.program);
    if (!isSameInterface(inputs, this.inputs)) this.invalidate(inputs);
  }

  invalidate(inputs?: Input[]): void {
    this.inputs = inputs;
    for (const cache of this.dependants) cache.drop(this);
  }
}

function linkProgram(gl: GL, sources: ShaderSources): WebGLProgram {
  const program = gl.createProgram();
  const problems: string[] = [];
  const shaders = (['vertex', 'fragment'] as const).map((stage) => {
    const shader = gl.createShader(stage === 'vertex' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)!;
    gl.shaderSource(shader, sources[stage]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    if (gl.getShaderParameter(shader, gl.COMPILE_STATUS) !== true) {
      problems.push(`The ${stage} shader did not compile:\n${gl.getShaderInfoLog(shader)}`);
    }
    return shader;
  });
  if (problems.length === 0) {
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS) !== true) {
      problems.push(`The shaders did not link:\n${gl.getProgramInfoLog(program)}`);
    }
  }
  for (const shader of shaders) gl.deleteShader(shader);
  if (problems.length === 0) return program;
  gl.deleteProgram(program);
  throw new BatchError(problems.join('\n'));
}

/** So that wrapping a program each frame does not make a vertex array each frame. */
const links = new WeakMap<WebGLProgram, Link>();

export class Shader {
  readonly gl: GL;
  #link: Link;
  /** Undefined for a wrapped program. */
  #sources: ShaderSources | undefined;
  #isReleased = false;

  /** Compiles and links two sources, or wraps a linked program, which it then never deletes. */
  constructor(gl: GL, from: ShaderSources | WebGLProgram) {
    const context = contextOf(gl);
    this.gl = gl;
    if (typeof (from as ShaderSources).vertex === 'string') {
      this.#sources = { ...(from as ShaderSources) };
      this.#link = this.#build(this.#sources);
    } else {
      const known = links.get(from);
      this.#link = known?.context === context ? known : new Link(context, from);
      this.#link.isExposed = true;
      links.set(from, this.#link);
    }
  }

  /** The link, checked. A shader made from sources is built again once a lost context is restored. */
  get [LINK](): Link {
    if (this.#isReleased) throw new BatchError('Cannot use the shader: it has been released.');
    if (this.gl.isContextLost()) return this.#link;
    if (this.#sources !== undefined && this.#link.context !== contextOf(this.gl)) this.#replace(this.#sources);
    this.#link.refresh();
    if (this.#link.inputs === undefined) {
      throw new BatchError('Cannot use the shader: its program is deleted, not linked, or of another context.');
    }
    return this.#link;
  }

  /** Once this has been read, every draw checks whether the program was relinked or deleted. */
  get program(): WebGLProgram {
    const link = this[LINK];
    link.isExposed = true;
    return link.program;
  }

  /** Makes the program current, as each draw does. */
  use(): this {
    this.gl.useProgram(this[LINK].program);
    return this;
  }

  /** Makes the program current, and gives the location to pass to `gl.uniform*`. */
  uniform(name: string): WebGLUniformLocation | null {
    return this.gl.getUniformLocation(this.use().#link.program, name);
  }

  /** Replaces the program with one built from other sources. If they are wrong, the old one stays. */
  relink(sources: Partial<ShaderSources>): this {
    void this[LINK];
    if (this.#sources === undefined) throw new BatchError('Relink a wrapped program with gl.linkProgram.');
    this.#replace({ ...this.#sources, ...sources });
    return this;
  }

  /** Deletes the program, unless it is wrapped, and the vertex arrays that batches hold for it. */
  release(): void {
    if (this.#isReleased) throw new BatchError('Cannot release the shader: it has been released.');
    this.#isReleased = true;
    this.#retire();
  }

  #build(sources: ShaderSources): Link {
    const link = new Link(contextOf(this.gl), linkProgram(this.gl, sources));
    links.set(link.program, link);
    return link;
  }

  #replace(sources: ShaderSources): void {
    const link = this.#build(sources);
    this.#retire();
    this.#link = link;
    this.#sources = sources;
  }

  #retire(): void {
    const { context, program } = this.#link;
    this.#link.invalidate();
    if (this.#sources !== undefined) discard(context, (gl) => gl.deleteProgram(program));
  }
}
