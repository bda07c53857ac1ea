// Reads a recording as a list of steps: the calls that fill buffers and textures, and the clears, draws and reads of
// the drawing buffer, each with the state that it was made in.
import type { Frame } from '../../../scene/frame.ts';
import { coreName, isDraw, RESIZE } from '../../../scene/methods.ts';
import type { Call, Recording, Value } from '../../../scene/recording.ts';
import type { Size } from '../../../scene/scene.ts';
import { bytesOf, decode, type TypedArray } from '../../../scene/values.ts';
import type { Box } from '../samples/exact.ts';
import { Unjudged } from '../latitude.ts';
import { readProgram, type Program } from '../instruments/shaders.ts';
import { fraction, initialState, integer, stateAfter, type State } from './state.ts';

export interface DrawStep {
  kind: 'draw';
  /** Its number among the draws. */
  draw: number;
  call: Call;
  state: State;
  program: Program;
  /** The latest call for each of the program's uniforms, by name, and those that bind its blocks. */
  uniforms: [name: string | undefined, call: Call][];
  mode: string;
  /** The vertices' numbers, split where a primitive restarts. */
  runs: number[][];
  instances: number;
}

export interface ClearStep {
  kind: 'clear';
  state: State;
  color?: number[];
  depth?: number;
  stencil?: number;
}

export interface ReadStep {
  kind: 'read';
  index: number;
  state: State;
  box: Box;
  offset: number;
}

type Step =
  | DrawStep
  | ClearStep
  | ReadStep
  | { kind: 'query'; index: number; draws: number[] }
  | { kind: 'resource'; call: Call };

export interface Script {
  recording: Recording;
  /** Of the drawing buffer at the end. Draws before its last change are not among the steps. */
  size: Size;
  steps: Step[];
  draws: DrawStep[];
}

/** Each pattern is for a call's method, followed by those of its arguments that are enums or handles. */
const BEYOND_THE_CHECKER: [pattern: RegExp, reason: string][] = [
  [/^bindFramebuffer \w+ @/, 'binds a framebuffer object'],
  [/^(tex|sampler)Parameter.*ANISOTROPY/, 'asks for anisotropic filtering, which has no bounds'],
  [/^drawBuffers(?! BACK$)/, 'turns the colour buffer off'],
  [/^enable (DEPTH_CLAMP|CLIP_DISTANCE)|^blendFunc.*SRC1/, 'uses an extension that it does not know'],
  [/^(blitFramebuffer|copyTex)/, 'copies pixels out of a framebuffer'],
  [/^beginTransformFeedback/, 'uses transform feedback'],
  [/^multiDraw|^draw\w+Base/, 'is a kind of draw that it does not know'],
  [/^(provokingVertex|clipControl|polygonMode|polygonOffsetClamp|loseContext)/, 'changes the rules of drawing'],
  [/^(enable|disable|colorMask|blend\w+)i\b/, 'sets the state of one draw buffer'],
];

/** The extensions of WebGL 1 whose calls and enums WebGL 2 has under the same names, less the suffix. */
const PROMOTED =
  /instanced_arrays|vertex_array_object|element_index_uint|standard_derivatives|frag_depth|shader_texture_lod|blend_minmax/i;

/** Calls that neither change the drawing buffer nor feed a draw. */
const WITHOUT_EFFECT =
  /^(finish|flush|drawBuffers|readBuffer|sampleCoverage|getBufferSubData|queryCounter|invalidate\w+)$|Shader$|Program$|Sync$|Framebuffer|Query$|^bindAttribLocation$|^transformFeedbackVaryings$/;

const INDEX_ARRAYS = { UNSIGNED_BYTE: Uint8Array, UNSIGNED_SHORT: Uint16Array, UNSIGNED_INT: Uint32Array };

/** A draw of more vertices than this would take minutes. */
const MOST_VERTICES = 2 ** 21;

const textOf = (value: Value): string => (value as { text: string }).text;

interface Linked {
  program: () => Program;
  uniforms: Map<unknown, DrawStep['uniforms'][number]>;
}

class Reader {
  size: Size;
  steps: Step[] = [];
  #state: State;
  #linked: Linked | undefined;
  #current: Value = null;
  #vertexArray: Value = null;
  #query: number[] | undefined;
  readonly #recording: Recording;
  readonly #shaders = new Map<Value, { type: Value; source: string; compiled: string }>();
  readonly #attached = new Map<Value, Set<Value>>();
  readonly #programs = new Map<Value, Linked>();
  readonly #locations = new Map<Value | undefined, string>();
  readonly #queries = new Map<Value, number[]>();
  /** The index buffer of each vertex array, and each index buffer's bytes, if they are known. */
  readonly #indexBuffers = new Map<Value, Value>();
  readonly #indices = new Map<Value | undefined, Uint8Array>();
  readonly #promoted = new Set<Value | undefined>();

  constructor(recording: Recording) {
    this.#recording = recording;
    this.size = recording.size;
    this.#state = initialState(recording.size);
  }

  /** `draw` is the number of draws before this call. */
  read(given: Call, index: number, draw: number): void {
    const method = coreName(given.call);
    const call = this.#promoted.has(given.on) ? { call: method, args: given.args, returns: given.returns } : given;
    const { args } = call;
    const words = [method, ...args.flat().filter((value) => typeof value === 'string')].join(' ');
    const obstacle = BEYOND_THE_CHECKER.find(([pattern]) => pattern.test(words))?.[1];
    if (obstacle !== undefined) throw new Unjudged(`call ${index} (${given.call}) ${obstacle}`);
    const state = stateAfter(this.#state, method, args);
    if (state !== undefined) this.#state = state;
    else if (isDraw(method)) this.#draw(call, draw);
    else if (method.startsWith('clear')) this.#clear(call);
    else if (method === 'readPixels') this.#readPixels(args, index);
    else if (method === RESIZE) {
      this.size = [integer(args[0]), integer(args[1])];
      this.steps = this.steps.filter(({ kind }) => kind === 'resource');
    } else if (method === 'getExtension' && PROMOTED.test(textOf(args[0]))) this.#promoted.add(call.returns);
    else if (!this.#followPrograms(call) && !this.#followQueries(call, index) && !WITHOUT_EFFECT.test(method)) {
      this.#followIndices(call);
      this.steps.push({ kind: 'resource', call });
    }
  }

  #followPrograms(call: Call): boolean {
    const { call: method, args, returns } = call;
    const shader = this.#shaders.get(args[0]);
    if (method === 'createShader') this.#shaders.set(returns!, { type: args[0], source: '', compiled: '' });
    else if (method === 'shaderSource') shader!.source = textOf(args[1]);
    else if (method === 'compileShader') shader!.compiled = shader!.source;
    else if (method === 'createProgram') this.#attached.set(returns!, new Set());
    else if (method === 'attachShader') this.#attached.get(args[0])!.add(args[1]);
    else if (method === 'detachShader') this.#attached.get(args[0])!.delete(args[1]);
    else if (method === 'linkProgram') this.#link(args[0], returns ?? {});
    else if (method === 'useProgram') [this.#current, this.#linked] = [args[0], this.#programs.get(args[0])];
    else if (method === 'getUniformLocation') this.#locations.set(returns, textOf(args[1]));
    else if (method === 'uniformBlockBinding') {
      this.#programs.get(args[0])?.uniforms.set(JSON.stringify(args[1]), [undefined, call]);
    } else if (!method.startsWith('uniform')) return false;
    else if (args[0] !== null && args[0] !== 'undefined') {
      // A call may set part of an array, so only one of the same length replaces an earlier one.
      const name = this.#locations.get(args[0]);
      const key = `${name} ${method.endsWith('v') ? args.slice(1).map((value) => this.#array(value)?.length ?? value) : ''}`;
      this.#linked?.uniforms.delete(key);
      this.#linked?.uniforms.set(key, [name, call]);
    }
    return true;
  }

  #link(handle: Value, attributes: Value): void {
    const shaders = [...this.#attached.get(handle)!].map((shader) => this.#shaders.get(shader)!);
    const [vertex, fragment] = ['VERTEX_SHADER', 'FRAGMENT_SHADER'].map(
      (stage) => shaders.find(({ type }) => type === stage)?.compiled ?? '',
    );
    let program: Program | undefined;
    const linked = { program: () => (program ??= readProgram(vertex, fragment, attributes)), uniforms: new Map() };
    this.#programs.set(handle, linked);
    if (handle === this.#current) this.#linked = linked;
  }

  #followQueries({ call: method, args }: Call, index: number): boolean {
    if (method === 'beginQuery' && String(args[0]).startsWith('ANY_SAMPLES'))
      this.#queries.set(args[1], (this.#query = []));
    else if (method === 'endQuery' && String(args[0]).startsWith('ANY_SAMPLES')) this.#query = undefined;
    else if (!method.startsWith('getQuery')) return false;
    else if (this.#queries.has(args[0])) this.steps.push({ kind: 'query', index, draws: this.#queries.get(args[0])! });
    return true;
  }

  #array(value: Value): TypedArray | Uint8Array | undefined {
    if (typeof value !== 'object' || value === null) return undefined;
    const array = decode(value, { handles: new Map(), data: this.#recording.data, constant: Number });
    return array instanceof ArrayBuffer || array instanceof DataView ? bytesOf(array) : (array as TypedArray);
  }

  #followIndices({ call: method, args }: Call): void {
    if (method === 'bindVertexArray') this.#vertexArray = args[0];
    // An index buffer can also be filled through the copy targets, which are not followed.
    if (method === 'copyBufferSubData' || (/^buffer(Sub)?Data$/.test(method) && String(args[0]).startsWith('COPY_'))) {
      this.#indices.clear();
    }
    if (args[0] !== 'ELEMENT_ARRAY_BUFFER') return;
    const buffer = this.#indexBuffers.get(this.#vertexArray);
    const bytesAt = (at: number): Uint8Array => {
      const [array, start, length] = [this.#array(args[at]), integer(args[3] ?? 0), integer(args[4] ?? 0)];
      return array === undefined
        ? new Uint8Array(integer(args[at]))
        : bytesOf(array.subarray(start, length > 0 ? start + length : undefined));
    };
    if (method === 'bindBuffer') this.#indexBuffers.set(this.#vertexArray, args[1]);
    else if (method === 'bufferData') this.#indices.set(buffer, bytesAt(1));
    else if (method === 'bufferSubData') this.#indices.get(buffer)?.set(bytesAt(2), integer(args[1]));
  }

  #indexRuns([count, type, offset]: Value[], draw: number): number[][] {
    const Indices = INDEX_ARRAYS[type as keyof typeof INDEX_ARRAYS];
    const bytes = this.#indices.get(this.#indexBuffers.get(this.#vertexArray));
    if (bytes === undefined) throw new Unjudged(`the indices of draw ${draw} were copied from another buffer`);
    const restart = this.#recording.webgl2 ? 256 ** Indices.BYTES_PER_ELEMENT - 1 : undefined;
    const runs: number[][] = [[]];
    const start = integer(offset);
    for (const index of new Indices(bytes.slice(start, start + integer(count) * Indices.BYTES_PER_ELEMENT).buffer)) {
      if (index === restart) runs.push([]);
      else runs.at(-1)!.push(index);
    }
    return runs;
  }

  #draw(call: Call, draw: number): void {
    const { call: method, args } = call;
    const instances = method.endsWith('Instanced') ? integer(args.at(-1)!) : 1;
    const isIndexed = method.includes('Elements');
    const indexArgs = args.slice(method === 'drawRangeElements' ? 3 : 1);
    const count = integer(isIndexed ? indexArgs[0] : args[2]);
    this.#query?.push(draw);
    if (count * instances === 0 || this.#linked === undefined || this.#state.enabled.has('RASTERIZER_DISCARD')) return;
    if (count * instances > MOST_VERTICES) throw new Unjudged(`draw ${draw} has more than ${MOST_VERTICES} vertices`);
    this.steps.push({
      kind: 'draw',
      draw,
      call,
      state: this.#state,
      program: this.#linked.program(),
      uniforms: [...this.#linked.uniforms.values()],
      mode: String(args[0]),
      runs: isIndexed
        ? this.#indexRuns(indexArgs, draw)
        : [Array.from({ length: count }, (_, n) => integer(args[1]) + n)],
      instances,
    });
  }

  #clear({ call: method, args }: Call): void {
    const state = this.#state;
    if (state.enabled.has('RASTERIZER_DISCARD')) return;
    const names = (name: string): boolean => String(args[0]).includes(name);
    const values =
      method === 'clearBufferfi' ? args.slice(2) : [...(this.#array(args[2]) ?? [])].slice(integer(args[3] ?? 0));
    const isPlain = method === 'clear';
    this.steps.push({
      kind: 'clear',
      state,
      ...(names('COLOR') && { color: isPlain ? state.clearColor : values.map(fraction) }),
      ...(names('DEPTH') && { depth: isPlain ? state.clearDepth[0] : fraction(values[0]) }),
      ...(names('STENCIL') && { stencil: isPlain ? state.clearStencil[0] : integer(values[Number(names('DEPTH'))]) }),
    });
  }

  #readPixels(args: Value[], index: number): void {
    if (typeof args[6] === 'number') throw new Unjudged(`call ${index} reads pixels into a buffer`);
    if (args[4] !== 'RGBA' || args[5] !== 'UNSIGNED_BYTE') return;
    const [x, y, width, height] = args.map(integer);
    this.steps.push({
      kind: 'read',
      index,
      state: this.#state,
      box: [x, y, width, height],
      offset: integer(args[7] ?? 0),
    });
  }
}

/** `frame` says which calls raised an error and so did nothing. */
export function readScript(recording: Recording, { observations }: Frame): Script {
  if (recording.attributes.antialias) throw new Unjudged('the drawing buffer is multisampled');
  const failed = new Set(observations.filter(({ kind }) => kind === 'error').map(({ call }) => call));
  const reader = new Reader(recording);
  let draws = 0;
  recording.calls.forEach((call, index) => {
    if (!failed.has(index)) reader.read(call, index, draws);
    if (isDraw(call.call)) draws++;
  });
  const { size, steps } = reader;
  return { recording, size, steps, draws: steps.filter((step) => step.kind === 'draw') };
}
