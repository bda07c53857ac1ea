// Reads a recording into steps. Nothing is asked of an implementation, which might be wrong about it.
import type { Frame } from '../../../scene/frame.ts';
import { coreName, isDraw, RESIZE } from '../../../scene/recording/methods.ts';
import type { Call, Recording, Value } from '../../../scene/recording/recording.ts';
import { textOf } from '../../../scene/recording/values.ts';
import { Unjudged } from '../tolerances.ts';
import { arrayOf, float, fraction, integer } from './arguments.ts';
import { checkDrawable } from './formats.ts';
import { Framebuffers, surfacesOf, type Target } from './framebuffers.ts';
import { Indices } from './indices.ts';
import { Programs } from './programs.ts';
import { initialState, stateAfter, type State } from './state.ts';
import type { TexelsStep, Rebinding, Script, Step } from './steps.ts';
import { faceOf, TARGETS, Textures, type Image } from './textures.ts';

/** Each pattern is for a call's method, followed by those of its arguments that are enums or handles. */
const UNSUPPORTED: [pattern: RegExp, reason: string][] = [
  [/^enable (DEPTH_CLAMP|CLIP_DISTANCE)|^blendFunc.*SRC1|Multiview/, 'uses an extension that it does not know'],
  [/^beginTransformFeedback/, 'uses transform feedback'],
  [/^multiDraw|^draw\w+Base/, 'is a kind of draw that it does not know'],
  [/^(clipControl|polygonMode|polygonOffsetClamp|loseContext)/, 'changes the rules of drawing'],
  [/^(enable|disable|colorMask|blend\w+)i\b/, 'sets the state of one draw buffer'],
  [/^texParameter. \w+ DEPTH_STENCIL_TEXTURE_MODE/, 'chooses between sampling depth and stencil'],
  [/^drawingBuffer(Storage|ColorSpace)/, "changes the drawing buffer's format or colour space"],
  [/^copyTexImage2D \w+ (LUMINANCE|ALPHA)/, 'copies into luminance or alpha'],
];

/** The extensions of WebGL 1 whose calls and enums WebGL 2 has under the same names, less the suffix. */
const PROMOTED =
  /instanced_arrays|vertex_array_object|element_index_uint|standard_derivatives|frag_depth|shader_texture_lod|blend_minmax/i;

/** Calls that neither change an image nor feed a draw. */
const WITHOUT_EFFECT =
  /^(finish|flush|getBufferSubData|queryCounter|checkFramebufferStatus|invalidate\w+)$|Shader$|Program$|Sync$|Query$|^bindAttribLocation$|^transformFeedbackVaryings$/;

/** A draw of more vertices than this would take minutes. */
const MOST_VERTICES = 2 ** 21;

class Reader {
  readonly steps: Step[] = [];
  readonly #textures = new Textures();
  readonly framebuffers = new Framebuffers(this.#textures);
  #state: State;
  #query: number[] | undefined;
  readonly #recording: Recording;
  readonly #programs: Programs;
  readonly #indices: Indices;
  readonly #queries = new Map<Value, number[]>();
  readonly #promoted = new Set<Value | undefined>();
  /** The levels that have changed since they were last looked at. */
  readonly #changed = new Map<Image, TexelsStep['origin']>();

  constructor(recording: Recording) {
    this.#recording = recording;
    this.#state = initialState(recording.size);
    this.#programs = new Programs(recording.data);
    this.#indices = new Indices(recording);
    this.framebuffers.resize(recording.size, recording.attributes);
  }

  /** `draw` is the number of draws before this call. */
  read(given: Call, index: number, draw: number): void {
    const method = coreName(given.call);
    const call = this.#promoted.has(given.on) ? { call: method, args: given.args, returns: given.returns } : given;
    const { args } = call;
    const words = [method, ...args.flat().filter((value) => typeof value === 'string')].join(' ');
    const obstacle = UNSUPPORTED.find(([pattern]) => pattern.test(words))?.[1];
    if (obstacle !== undefined) throw new Unjudged(`call ${index} (${given.call}) ${obstacle}`);
    const state = stateAfter(this.#state, method, args);
    if (state !== undefined) this.#state = state;
    else if (isDraw(method)) this.#draw(call, draw);
    else if (method.startsWith('clear')) this.#clear(call);
    else if (method === 'readPixels') this.#readPixels(args, index);
    else if (method === 'blitFramebuffer') this.#blit(call);
    else if (method.startsWith('copyTex')) this.#copy(call);
    else if (method === 'generateMipmap') this.#generateMipmap(call);
    else if (method === 'getExtension' && PROMOTED.test(textOf(args[0]))) this.#promoted.add(call.returns);
    else if (!this.#programs.follow(call) && !this.#followQueries(call, index) && !WITHOUT_EFFECT.test(method)) {
      this.#resource(call);
    }
  }

  #resource(call: Call): void {
    const { call: method, args } = call;
    if (method === RESIZE) this.framebuffers.resize([integer(args[0]), integer(args[1])], this.#recording.attributes);
    else if (method === 'getExtension') this.#textures.filtersFloats ||= /float_linear/i.test(textOf(args[0]));
    else if (/^(compressedT|t)ex(Image|SubImage|Storage)/.test(method)) {
      const old = this.#textures.boundTo(args[0])!.levels[integer(args[1])];
      // What was drawn must be checked before part of it is replaced.
      if (old !== undefined && this.#changed.get(old) === 'drawing') this.#look(old);
      for (const image of method.includes('Sub') ? [old!] : this.#textures.specify(call)) {
        this.#changed.set(image, 'upload');
      }
    }
    for (const tracker of [this.#indices, this.framebuffers, this.#textures]) tracker.follow(call);
    this.steps.push({ kind: 'resource', call });
  }

  #followQueries({ call: method, args }: Call, index: number): boolean {
    if (method === 'beginQuery' && String(args[0]).startsWith('ANY_SAMPLES'))
      this.#queries.set(args[1], (this.#query = []));
    else if (method === 'endQuery' && String(args[0]).startsWith('ANY_SAMPLES')) this.#query = undefined;
    else if (!method.startsWith('getQuery')) return false;
    else if (this.#queries.has(args[0])) this.steps.push({ kind: 'query', index, draws: this.#queries.get(args[0])! });
    return true;
  }

  get #rebinding(): Rebinding {
    return [
      { call: 'bindFramebuffer', args: ['DRAW_FRAMEBUFFER', this.framebuffers.drawing] },
      { call: 'bindFramebuffer', args: ['READ_FRAMEBUFFER', this.framebuffers.reading] },
      { call: 'bindVertexArray', args: [this.#indices.vertexArray] },
      { call: 'activeTexture', args: [`TEXTURE${this.#textures.unit}`] },
    ];
  }

  #look(image: Image): void {
    const origin = this.#changed.get(image);
    if (origin === undefined || image.size.includes(0)) return;
    this.#changed.delete(image);
    const { parameters } = image.level!.texture;
    this.steps.push({ kind: 'texels', image, origin, parameters, rebinding: this.#rebinding });
  }

  /** The checker must know what a framebuffer's textures hold before it can follow what is done with them. */
  #open(target: Target, isWritten: boolean): Target {
    for (const { image } of surfacesOf(target)) {
      checkDrawable(image.format);
      if (this.#changed.get(image) !== 'drawing') this.#look(image);
      if (isWritten && image.level !== undefined) this.#changed.set(image, 'drawing');
    }
    return target;
  }

  #generateMipmap(call: Call): void {
    const [base, ...levels] = this.#textures.generateMipmap(call.args[0]);
    checkDrawable(base.format);
    this.#look(base);
    this.steps.push({ kind: 'resource', call });
    levels.forEach((image, at) => {
      this.#changed.set(image, levels[at - 1] ?? base);
      this.#look(image);
    });
  }

  #draw(call: Call, draw: number): void {
    const { call: method, args } = call;
    const instances = method.endsWith('Instanced') ? integer(args.at(-1)!) : 1;
    const isIndexed = method.includes('Elements');
    const indexArgs = args.slice(method === 'drawRangeElements' ? 3 : 1);
    const count = integer(isIndexed ? indexArgs[0] : args[2]);
    const { linked } = this.#programs;
    this.#query?.push(draw);
    if (count * instances === 0 || linked === undefined || this.#state.enabled.has('RASTERIZER_DISCARD')) return;
    if (count * instances > MOST_VERTICES) throw new Unjudged(`draw ${draw} has more than ${MOST_VERTICES} vertices`);
    const [program, target] = [linked.program(), this.framebuffers.drawTarget];
    const units = program.uses.textures || program.uses.vertexTextures ? this.#programs.units : [];
    const written = surfacesOf(target).map(({ image }) => image);
    const bindings = units
      .flatMap((unit) => TARGETS.flatMap((name) => this.#textures.bindingAt(unit, name) ?? []))
      // To look up an image that is drawn into is an error, so this draw does not.
      .filter(({ levels }) => !levels.some((image) => written.includes(image)));
    for (const image of bindings.flatMap(({ levels }) => levels)) this.#look(image);
    this.#open(target, true);
    this.steps.push({
      kind: 'draw',
      draw,
      call,
      state: this.#state,
      target,
      program,
      uniforms: [...linked.uniforms.values()],
      bindings,
      mode: String(args[0]),
      runs: isIndexed
        ? this.#indices.runs(indexArgs, draw)
        : [Array.from({ length: count }, (_, n) => integer(args[1]) + n)],
      instances,
      rebinding: this.#rebinding,
    });
  }

  #clear(call: Call): void {
    const [{ call: method, args }, state] = [call, this.#state];
    if (state.enabled.has('RASTERIZER_DISCARD')) return;
    const names = (name: string): boolean => String(args[0]).includes(name);
    const array = method === 'clearBufferfi' ? args.slice(2) : (arrayOf(args[2], this.#recording.data) ?? []);
    const values = [...array].slice(method === 'clearBufferfi' ? 0 : integer(args[3] ?? 0));
    const isPlain = method === 'clear';
    const target = this.#open(this.framebuffers.drawTarget, true);
    const colors = target.colors.map((surface, at) => (isPlain || at === integer(args[1]) ? surface : undefined));
    const color = isPlain ? state.clearColor : values.map(method === 'clearBufferfv' ? float : Number);
    this.steps.push({
      kind: 'clear',
      call,
      state,
      target: { ...target, colors },
      ...(names('COLOR') && { color }),
      ...(names('DEPTH') && { depth: isPlain ? state.clearDepth[0] : fraction(values[0]) }),
      ...(names('STENCIL') && { stencil: isPlain ? state.clearStencil[0] : integer(values[Number(names('DEPTH'))]) }),
    });
  }

  #blit(call: Call): void {
    const { args } = call;
    const source = this.#open(this.framebuffers.readTarget, false);
    const target = this.#open(this.framebuffers.drawTarget, true);
    const [from, to] = [0, 4].map((at) => args.slice(at, at + 4).map(integer));
    const [buffers, isLinear] = [String(args[8]), args[9] === 'LINEAR'];
    this.steps.push({ kind: 'copy', call, state: this.#state, source, target, from, to, buffers, isLinear });
  }

  #copy(call: Call): void {
    const { call: method, args } = call;
    const source = this.#open(this.framebuffers.readTarget, false);
    const isWhole = method === 'copyTexImage2D';
    const [x, y, width, height] = (isWhole ? args.slice(3, 7) : args.slice(-4)).map(integer);
    const [left, bottom] = isWhole ? [0, 0] : args.slice(2, 4).map(integer);
    const image = isWhole
      ? this.#textures.specify(call)[0]
      : this.#textures.boundTo(args[0])!.levels[integer(args[1])]!;
    const target: Target = {
      size: [image.size[0], image.size[1]],
      samples: 1,
      colors: [{ image, layer: method.endsWith('3D') ? integer(args[4]) : faceOf(args[0]) }],
      hasDepth: false,
      hasStencil: false,
      isDrawingBuffer: false,
    };
    this.steps.push({
      kind: 'copy',
      call,
      // No scissor box limits it.
      state: initialState(target.size),
      source,
      target: this.#open(target, true),
      from: [x, y, x + width, y + height],
      to: [left, bottom, left + width, bottom + height],
      buffers: 'COLOR',
      isLinear: false,
    });
  }

  #readPixels(args: Value[], index: number): void {
    if (typeof args[6] === 'number') throw new Unjudged(`call ${index} reads pixels into a buffer`);
    if (!/^RGBA(_INTEGER)? (UNSIGNED_BYTE|FLOAT|INT|UNSIGNED_INT)$/.test(`${args[4]} ${args[5]}`)) return;
    const [x, y, width, height] = args.map(integer);
    const source = this.#open(this.framebuffers.readTarget, false);
    const [state, type, offset] = [this.#state, args[5], integer(args[7] ?? 0)];
    this.steps.push({ kind: 'read', index, state, source, box: [x, y, width, height], type, offset });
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
  const { steps, framebuffers } = reader;
  return {
    recording,
    drawingBuffer: framebuffers.drawingBuffer,
    steps,
    draws: steps.filter((step) => step.kind === 'draw'),
    texelsSteps: steps.filter((step) => step.kind === 'texels'),
  };
}
