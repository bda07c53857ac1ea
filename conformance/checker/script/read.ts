// Reads a recording into steps. Nothing is asked of an implementation, which might be wrong about it.
import type { Frame } from '../../../scene/frame.ts';
import { coreName, isDraw, RESIZE } from '../../../scene/recording/methods.ts';
import type { Call, Recording, Value } from '../../../scene/recording/recording.ts';
import { textOf } from '../../../scene/recording/values.ts';
import type { Box } from '../samples/exact.ts';
import { Unjudged } from '../tolerances.ts';
import { float, fraction, integer, numbersOf } from './arguments.ts';
import { Buffers } from './buffers.ts';
import { Changes, wholeOf } from './changes.ts';
import { attributesOf, blocksOf, partsOf, samplersOf } from './draws.ts';
import { checkDrawable } from './formats.ts';
import { Framebuffers, surfacesOf, type Target } from './framebuffers.ts';
import { Programs } from './programs.ts';
import { initialState, stateAfter, type State } from './state.ts';
import type { Bindings, BytesStep, DrawStep, Script, Step, TexelsStep } from './steps.ts';
import { faceOf, TARGETS, Textures } from './textures.ts';

/** Each pattern is for a call's method, followed by those of its arguments that are enums or handles. */
const UNSUPPORTED: [pattern: RegExp, reason: string][] = [
  [/^enable (DEPTH_CLAMP|CLIP_DISTANCE)|^blendFunc.*SRC1|Multiview/, 'uses an extension that it does not know'],
  [/^(multiD|d)raw\w+Base/, 'is a kind of draw that it does not know'],
  [/^(clipControl|polygonMode|polygonOffsetClamp|loseContext)/, 'changes the rules of drawing'],
  [/^(enable|disable|colorMask|blend\w+)i\b/, 'sets the state of one draw buffer'],
  [/^texParameter. \w+ DEPTH_STENCIL_TEXTURE_MODE/, 'chooses between sampling depth and stencil'],
  [/^drawingBuffer(Storage|ColorSpace)/, "changes the drawing buffer's format or colour space"],
  [/^copyTexImage2D \w+ (LUMINANCE|ALPHA)/, 'copies into luminance or alpha'],
];

const EVERYWHERE: Box = [0, 0, 2 ** 16, 2 ** 16];

const boxBetween = ([x0, y0, x1, y1]: number[]): Box => [
  Math.min(x0, x1),
  Math.min(y0, y1),
  Math.abs(x1 - x0),
  Math.abs(y1 - y0),
];

class Reader {
  readonly steps: Step[] = [];
  readonly framebuffers: Framebuffers;
  readonly #recording: Recording;
  readonly #textures: Textures;
  readonly #programs: Programs;
  readonly #buffers: Buffers;
  readonly #changes = new Changes((step) =>
    this.#add<TexelsStep>({ ...step, index: this.#index, bindings: this.#bindings }),
  );
  /** The draws that each occlusion query counts, and those of the one that is active. */
  readonly #queries = new Map<Value, DrawStep[]>();
  #counted: DrawStep[] | undefined;
  /** For each object of transform feedback that is active. */
  readonly #captures = new Map<Value, { draws: DrawStep[]; isPaused: boolean }>();
  #state: State;
  #index = 0;

  constructor(recording: Recording) {
    [this.#recording, this.#state] = [recording, initialState(recording.size)];
    [this.#programs, this.#buffers, this.#textures] = [
      new Programs(recording),
      new Buffers(recording),
      new Textures(recording.webgl2),
    ];
    this.framebuffers = new Framebuffers(this.#textures);
    this.framebuffers.resize(recording.size, recording.attributes);
  }

  /** `draw` is the number of draws before this call. */
  read(given: Call, index: number, draw: number): void {
    const call = { ...given, call: coreName(given.call) };
    const { call: method, args } = call;
    const words = [method, ...args.flat().filter((value) => typeof value === 'string')].join(' ');
    const obstacle = UNSUPPORTED.find(([pattern]) => pattern.test(words))?.[1];
    if (obstacle !== undefined) throw new Unjudged(`call ${index} (${given.call}) ${obstacle}`);
    this.#index = index;
    const state = stateAfter(this.#state, method, args);
    if (state !== undefined) this.#state = state;
    else if (isDraw(method)) this.#draw(call, draw);
    else if (method.startsWith('clear')) this.#clear(call);
    else if (method === 'readPixels') this.#readPixels(args);
    else if (method === 'blitFramebuffer') this.#blit(args);
    else if (method.startsWith('copyTex')) this.#copy(call);
    else if (/^(compressedT|t)ex(Image|SubImage|Storage)/.test(method)) this.#upload(call);
    else if (method === 'generateMipmap') this.#generateMipmap(args[0]);
    else if (/^(begin|end|get)Query/.test(method)) this.#followQueries(call);
    else if (/^(begin|end|pause|resume)TransformFeedback/.test(method)) this.#followFeedback(method);
    else if (method === RESIZE)
      this.framebuffers.resize([integer(args[0]), integer(args[1])], this.#recording.attributes);
    else if (method === 'getExtension') {
      for (const tracker of [this.#programs, this.#textures]) tracker.enable(textOf(args[0]).toLowerCase());
    } else
      for (const tracker of [this.#programs, this.#buffers, this.framebuffers, this.#textures]) tracker.follow(call);
  }

  #add<Added extends Step>(step: Added): Added {
    this.steps.push(step);
    return step;
  }

  get #bindings(): Bindings {
    const [{ drawing, reading }, { vertexArray, bound, feedback }] = [this.framebuffers, this.#buffers];
    return {
      state: this.#state,
      program: this.#programs.current,
      drawing,
      reading,
      vertexArray,
      unit: this.#textures.activeUnit,
      textures: new Map(TARGETS.map((target) => [target, this.#textures.boundTo(target, 0)?.handle ?? null])),
      sampler: this.#textures.samplerAt(0),
      buffers: bound,
      feedback,
      isCapturing: this.#captures.get(feedback)?.isPaused === false,
    };
  }

  #upload(call: Call): void {
    const { call: method, args } = call;
    if (method.includes('Sub')) {
      const image = this.#textures.boundTo(args[0])!.levels[integer(args[1])]!;
      if (method !== 'texSubImage2D') return this.#changes.note(image, 'upload', wholeOf(image));
      // With seven arguments, the last is a picture, which has its own size.
      const size = args.length === 7 ? (args[6] as { image: number[] }).image.slice(0, 2) : args.slice(4, 6);
      const box = [...args.slice(2, 4), ...size].map(integer) as unknown as Box;
      return this.#changes.note(image, 'upload', [{ layer: faceOf(args[0]), box }]);
    }
    for (const image of this.#textures.specify(call)) {
      const isBlank = method.startsWith('texStorage') || (args.at(-1) === null && !this.#changes.isKnown(image));
      this.#changes.note(image, isBlank ? 'blank' : 'upload', wholeOf(image));
    }
  }

  #generateMipmap(target: Value): void {
    const [base, ...levels] = this.#textures.generateMipmap(target);
    checkDrawable(base.format);
    let source = this.#changes.measure(base);
    this.#index++;
    for (const image of levels) source = this.#changes.replace(image, source);
  }

  #followQueries({ call: method, args }: Call): void {
    const isOcclusion = String(args[0]).startsWith('ANY_SAMPLES');
    if (method === 'beginQuery' && isOcclusion) this.#queries.set(args[1], (this.#counted = []));
    else if (method === 'endQuery' && isOcclusion) this.#counted = undefined;
    else if (this.#queries.has(args[0]))
      this.#add({ kind: 'query', index: this.#index, draws: this.#queries.get(args[0])! });
  }

  #followFeedback(method: string): void {
    const { feedback } = this.#buffers;
    const draws = this.#captures.get(feedback)?.draws ?? [];
    if (!method.startsWith('end'))
      return void this.#captures.set(feedback, { draws, isPaused: method.startsWith('pause') });
    this.#captures.delete(feedback);
    draws[0]?.program.captured.forEach((varyings, at) => {
      const { buffer, offset, size } = this.#buffers.indexed('TRANSFORM_FEEDBACK_BUFFER', at)!;
      this.#measureBytes({ buffer, offset, size, draws, varyings });
    });
  }

  /** After the call at hand. A size of 0 is the rest of the buffer. */
  #measureBytes(range: Omit<BytesStep, 'kind' | 'index' | 'bindings'>): BytesStep {
    const contents = this.#buffers.contentsOf(range.buffer);
    const size = Math.min(range.size || Infinity, contents.size - range.offset);
    const step = this.#add<BytesStep>({
      ...range,
      size,
      kind: 'bytes',
      index: this.#index + 1,
      bindings: this.#bindings,
    });
    this.#buffers.write(contents, range.offset, step);
    return step;
  }

  /** `written` is the box that the call may change, if it changes any. */
  #open(target: Target, written?: Box): Target {
    for (const { image, layer } of surfacesOf(target)) {
      checkDrawable(image.format);
      this.#changes.open(image);
      if (written !== undefined) this.#changes.note(image, 'drawing', [{ layer, box: written }]);
    }
    return target;
  }

  #scissored(box: Box): Box {
    return this.#state.enabled.has('SCISSOR_TEST') && this.#state.scissor[2] * this.#state.scissor[3] < box[2] * box[3]
      ? this.#state.scissor
      : box;
  }

  #draw(call: Call, draw: number): void {
    const [{ linked }, state, { type, parts }] = [this.#programs, this.#state, partsOf(call, this.#recording.data)];
    if (linked === undefined || parts.every(({ count, instances }) => count * instances === 0)) return;
    const [program, target, mode] = [linked.program(), this.framebuffers.drawTarget, String(call.args[0])];
    const bindings: DrawStep['bindings'] = new Map();
    for (const [unit, name] of samplersOf(program, linked.uniforms)) {
      const complete = this.#textures.completeAt(unit, name);
      if (complete === undefined) continue;
      bindings.set(`${unit} ${name}`, {
        ...complete,
        levels: complete.levels.map((image) => this.#changes.measure(image)),
      });
    }
    const step: DrawStep = {
      kind: 'draw',
      index: this.#index,
      draw,
      state,
      target,
      program,
      uniforms: linked.uniforms,
      bindings,
      blocks: blocksOf(program, linked.blocks, this.#buffers),
      attributes: attributesOf(program, this.#buffers),
      mode,
      parts,
      indices: type === undefined ? undefined : { type, contents: this.#buffers.contentsAt('ELEMENT_ARRAY_BUFFER') },
      webgl2: this.#recording.webgl2,
    };
    if (this.#bindings.isCapturing) this.#captures.get(this.#buffers.feedback)!.draws.push(step);
    if (state.enabled.has('RASTERIZER_DISCARD')) return;
    if (target.depthStencil !== undefined) this.#changes.testAgainst(target.depthStencil.image);
    this.#open(target, this.#scissored(mode.startsWith('TRIANGLE') ? state.viewport : EVERYWHERE));
    this.#counted?.push(step);
    this.#add(step);
  }

  #clear({ call: method, args }: Call): void {
    const state = this.#state;
    if (state.enabled.has('RASTERIZER_DISCARD')) return;
    const names = (name: string): boolean => String(args[0]).includes(name);
    const values =
      method === 'clearBufferfi'
        ? args.slice(2)
        : numbersOf(args[2], this.#recording.data).slice(integer(args[3] ?? 0));
    const isPlain = method === 'clear';
    const whole = this.framebuffers.drawTarget;
    const colors = whole.colors.map((surface, at) =>
      names('COLOR') && (isPlain || at === integer(args[1])) ? surface : undefined,
    );
    const color = isPlain ? state.clearColor : values.slice(0, 4).map(method === 'clearBufferfv' ? float : Number);
    const depthStencil = names('DEPTH') || names('STENCIL') ? whole.depthStencil : undefined;
    this.#add({
      kind: 'clear',
      index: this.#index,
      state,
      target: this.#open({ ...whole, colors, depthStencil }, this.#scissored(EVERYWHERE)),
      ...(names('COLOR') && { color }),
      ...(names('DEPTH') && { depth: isPlain ? state.clearDepth[0] : fraction(values[0]) }),
      ...(names('STENCIL') && { stencil: isPlain ? state.clearStencil[0] : integer(values[Number(names('DEPTH'))]) }),
    });
  }

  #blit(args: Value[]): void {
    const [from, to] = [0, 4].map((at) => args.slice(at, at + 4).map(integer));
    const [buffers, isLinear] = [String(args[8]), args[9] === 'LINEAR'];
    const [source, target] = [this.framebuffers.readTarget, this.framebuffers.drawTarget].map((whole) => ({
      ...whole,
      colors: buffers.includes('COLOR') ? whole.colors : [],
      depthStencil: /DEPTH|STENCIL/.test(buffers) ? whole.depthStencil : undefined,
    }));
    this.#open(source);
    this.#open(target, boxBetween(to));
    this.#add({ kind: 'copy', index: this.#index, state: this.#state, source, target, from, to, buffers, isLinear });
  }

  #copy(call: Call): void {
    const { call: method, args } = call;
    const source = this.#open({ ...this.framebuffers.readTarget, depthStencil: undefined });
    const isWhole = method === 'copyTexImage2D';
    const [x, y, width, height] = (isWhole ? args.slice(3, 7) : args.slice(-4)).map(integer);
    const [left, bottom] = isWhole ? [0, 0] : args.slice(2, 4).map(integer);
    const image = isWhole
      ? this.#textures.specify(call)[0]
      : this.#textures.boundTo(args[0])!.levels[integer(args[1])]!;
    if (isWhole) this.#changes.note(image, 'blank', wholeOf(image));
    const target: Target = {
      size: [image.size[0], image.size[1]],
      samples: 1,
      colors: [{ image, layer: method.endsWith('3D') ? integer(args[4]) : faceOf(args[0]) }],
      hasDepth: false,
      hasStencil: false,
    };
    this.#open(target, [left, bottom, width, height]);
    this.#add({
      kind: 'copy',
      index: this.#index,
      // No scissor box limits it.
      state: initialState(target.size),
      source,
      target,
      from: [x, y, x + width, y + height],
      to: [left, bottom, left + width, bottom + height],
      buffers: 'COLOR',
      isLinear: false,
    });
  }

  #readPixels(args: Value[]): void {
    const [[x, y, width, height], type, place] = [args.map(integer), args[5], args[6]];
    const isFollowed = /^RGBA(_INTEGER)? (UNSIGNED_BYTE|FLOAT|INT|UNSIGNED_INT)$/.test(`${args[4]} ${type}`);
    const source = this.#open({ ...this.framebuffers.readTarget, depthStencil: undefined });
    const buffer = this.#buffers.bound.get('PIXEL_PACK_BUFFER')!;
    const into =
      typeof place === 'number'
        ? this.#measureBytes({ buffer, offset: place, size: 0, draws: [], varyings: [] })
        : undefined;
    const [state, offset] = [this.#state, integer(args[7] ?? 0)];
    if (isFollowed)
      this.#add({ kind: 'read', index: this.#index, state, source, box: [x, y, width, height], type, offset, into });
  }
}

/** `frame` says which calls raised an error and so did nothing. */
export function readScript(recording: Recording, { observations }: Frame): Script {
  const failed = new Set(
    observations.filter(({ kind, value }) => kind === 'error' || value === false).map(({ call }) => call),
  );
  const reader = new Reader(recording);
  let draws = 0;
  recording.calls.forEach((call, index) => {
    if (!failed.has(index)) reader.read(call, index, draws);
    if (isDraw(call.call)) draws++;
  });
  return { recording, drawingBuffer: reader.framebuffers.drawingBuffer, steps: reader.steps };
}
