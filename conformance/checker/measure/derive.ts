// Builds a recording that measures another. It has the scene's objects, and at some of its steps passes of an
// instrumented program, each drawn into a framebuffer of its own and read back. Any WebGL 2 can replay it.
import type { Frame } from '../../../scene/frame.ts';
import type { Call, Recording, Value } from '../../../scene/recording/recording.ts';
import type { Size } from '../../../scene/scene.ts';
import type { Variant, Sources } from '../instrumentation/shaders.ts';
import type { Box } from '../samples/exact.ts';
import { callsBetween, initialState, type State } from '../script/state.ts';
import type { DrawStep, TexelsStep, Script, Step } from '../script/steps.ts';
import { Unjudged } from '../tolerances.ts';

/** Replays a recording on one side. */
export type Replay = (recording: Recording) => Promise<Frame>;

/** Of all passes together, which is 512 MiB. */
const MOST_WORDS = 2 ** 27;

const ABOUT_IMAGES = /tex(?:ture|Image|Sub|Storage|Param)|sampler|mipmap|(?:frame|render|draw|read)buffer|^resize$/i;

/** Every WebGL 2 implementation can draw this wide, and has this many texture units. */
const [LARGEST_SIDE, UNITS] = [2048, 32];

/** The side of the smallest square with that many pixels, as a power of two, whose pixel centres are exact in floats. */
export function squareFor(pixels: number): number {
  let side = 2;
  while (side * side < pixels) side *= 2;
  if (side > LARGEST_SIDE) throw new Unjudged('there are too many vertices, fragments or texels');
  return side;
}

export function spareUnit({ recording }: Script): number {
  const used = new Set(recording.calls.filter(({ call }) => call === 'activeTexture').map(({ args }) => args[0]));
  const unit = Array.from({ length: UNITS }, (_, at) => at).findLast((at) => at > 0 && !used.has(`TEXTURE${at}`));
  if (unit === undefined) throw new Unjudged('the scene leaves no texture unit free');
  return unit;
}

export class Derivation {
  readonly data: Recording['data'];
  readonly #script: Script;
  /** These make the derivation's own objects, before the scene has bound anything. */
  readonly #prelude: Call[] = [];
  readonly #calls: Call[] = [];
  readonly #objects = new Map<unknown, string>();
  readonly #receivers = new Map<Call, (words: Uint32Array) => void>();
  /** What each call that must succeed was made for. */
  readonly #duties = new Map<Call, string>();
  #duty: string | undefined;
  #list = this.#calls;
  #state: State;
  #program = '';
  #framebuffer = { size: [0, 0] as Size, samples: 1 };
  #words = 0;

  constructor(script: Script) {
    [this.#script, this.data] = [script, new Map(script.recording.data)];
    this.#state = initialState(script.recording.size);
  }

  call(call: string, ...args: Value[]): void {
    this.add({ call, args });
  }

  add(given: Call): void {
    const call = { ...given };
    if (this.#duty !== undefined) this.#duties.set(call, this.#duty);
    this.#list.push(call);
  }

  /** Makes one object for each key, and returns its handle. `setUp` must leave nothing bound that the scene relies on. */
  object(key: unknown, create: string, setUp?: (handle: string) => void): string {
    if (this.#objects.has(key)) return this.#objects.get(key)!;
    const [handle, list] = [`@exact${this.#objects.size}`, this.#list];
    this.#objects.set(key, handle);
    this.#list = this.#prelude;
    this.add({ call: create, args: [], returns: handle });
    setUp?.(handle);
    this.#list = list;
    return handle;
  }

  /** Changes the settings that are given, and keeps the others. */
  set(changes: Partial<State>): void {
    const state = { ...this.#state, ...changes };
    for (const call of callsBetween(this.#state, state)) this.add(call);
    this.#state = state;
  }

  useProgram(sources: Sources, attributes: Value = {}): void {
    this.#program = this.object(sources, 'createProgram', (handle) => {
      ['VERTEX_SHADER', 'FRAGMENT_SHADER'].forEach((stage, at) => {
        this.add({ call: 'createShader', args: [stage], returns: '@exactShader' });
        this.call('shaderSource', '@exactShader', { text: sources[at] });
        this.call('compileShader', '@exactShader');
        this.call('attachShader', handle, '@exactShader');
      });
      this.add({ call: 'linkProgram', args: [handle], returns: attributes });
    });
    this.call('useProgram', this.#program);
  }

  /** With the uniforms that the draw has. */
  useVariant({ program, uniforms }: DrawStep, variant: Variant): void {
    this.useProgram(program.sources[variant], program.attributes);
    for (const [name, { call, args }] of uniforms) {
      if (name === undefined) this.call(call, this.#program, ...args.slice(1));
      else this.uniform(call, program.nameOf(name), ...args.slice(1));
    }
  }

  uniform(call: string, name: string, ...args: Value[]): void {
    this.add({ call: 'getUniformLocation', args: [this.#program, { text: name }], returns: '@exactLocation' });
    this.call(call, '@exactLocation', ...args);
  }

  #bindFramebuffer(target: string, size: Size, samples: number): void {
    const framebuffer = this.object(`${size} ${samples}`, 'createFramebuffer', (handle) => {
      this.call('bindFramebuffer', 'FRAMEBUFFER', handle);
      for (const [point, format] of [
        ['COLOR_ATTACHMENT0', 'RGBA8'],
        ['DEPTH_STENCIL_ATTACHMENT', 'DEPTH24_STENCIL8'],
      ]) {
        const renderbuffer = this.object(handle + point, 'createRenderbuffer');
        this.call('bindRenderbuffer', 'RENDERBUFFER', renderbuffer);
        this.call('renderbufferStorageMultisample', 'RENDERBUFFER', samples > 1 ? samples : 0, format, ...size);
        this.call('framebufferRenderbuffer', 'FRAMEBUFFER', point, 'RENDERBUFFER', renderbuffer);
      }
      this.call('bindFramebuffer', 'FRAMEBUFFER', null);
    });
    this.call('bindFramebuffer', target, framebuffer);
  }

  /** Starts to draw into a framebuffer of bytes, depth and stencil, with nothing enabled. */
  enter(size: Size, samples = 1): void {
    this.#framebuffer = { size, samples };
    this.#bindFramebuffer('FRAMEBUFFER', size, samples);
    this.set({ ...initialState(size), enabled: new Set() });
  }

  /** `receive` gets the box's pixels as words, resolved, once the recording has been replayed. */
  read([x, y, width, height]: Box, receive: (words: Uint32Array) => void): void {
    const { size, samples } = this.#framebuffer;
    this.#words += width * height;
    if (this.#words > MOST_WORDS) throw new Unjudged('the scene has too many fragments');
    if (samples > 1) {
      this.#bindFramebuffer('DRAW_FRAMEBUFFER', size, 1);
      this.call('blitFramebuffer', 0, 0, ...size, 0, 0, ...size, 'COLOR_BUFFER_BIT', 'NEAREST');
      this.#bindFramebuffer('READ_FRAMEBUFFER', size, 1);
    }
    const bytes = { array: 'Uint8Array', zeros: 4 * width * height };
    this.call('readPixels', x, y, width, height, 'RGBA', 'UNSIGNED_BYTE', bytes);
    this.#receivers.set(this.#calls.at(-1)!, receive);
    if (samples > 1) this.#bindFramebuffer('FRAMEBUFFER', size, samples);
  }

  /** Does what the scene did, for the sake of the textures that come of it. */
  #perform(step: Step): void {
    if (step.kind !== 'draw' && step.kind !== 'clear' && step.kind !== 'copy') return;
    this.set(step.state);
    if (step.kind === 'draw') this.useVariant(step, 'scene');
    this.add(step.call);
  }

  /**
   * `measure` adds the passes for each of the `wanted` steps. The name tells the recording from the scene's other ones.
   * Unless it `needsTextures`, only the scene's buffers are made.
   */
  async run<Wanted extends DrawStep | TexelsStep>(
    name: string,
    replay: Replay,
    { wanted, needsTextures }: { wanted: Wanted[]; needsTextures: boolean },
    measure: (step: Wanted) => void,
  ): Promise<void> {
    const { recording, steps, texelsSteps } = this.#script;
    const left = new Set<Step>(wanted);
    const performs = needsTextures && texelsSteps.some(({ origin }) => origin === 'drawing');
    for (const step of steps) {
      if (left.size === 0) break;
      if (step.kind === 'resource' && (needsTextures || !ABOUT_IMAGES.test(step.call.call))) this.add(step.call);
      if (left.delete(step)) {
        this.#duty = step.kind === 'draw' ? `draw ${step.draw}` : 'a texture';
        measure(step as Wanted);
        if (needsTextures) for (const call of (step as Wanted).rebinding) this.add(call);
        this.#duty = undefined;
      }
      if (performs || (needsTextures && step.kind === 'copy' && step.call.call !== 'blitFramebuffer'))
        this.#perform(step);
    }
    if (this.#receivers.size === 0) return;
    const calls = [...this.#prelude, ...this.#calls];
    const derived = { ...recording, name: `${recording.name} (${name})`, webgl2: true, calls, data: this.data };
    const { observations } = await replay({ ...derived, readsOnly: true });
    for (const { call: index, method, kind, value, detail } of observations) {
      const call = calls[index];
      if (this.#duties.has(call) && (kind === 'error' || value === false)) {
        const why = detail?.split('\n')[0] ?? value;
        throw new Unjudged(`measuring ${this.#duties.get(call)} failed at ${method}: ${why}`);
      }
      if (value instanceof Uint8Array) this.#receivers.get(call)?.(new Uint32Array(Uint8Array.from(value).buffer));
      if (kind === 'pixels') this.#receivers.delete(call);
    }
    if (this.#receivers.size > 0) throw new Unjudged('a measurement was not read back');
  }
}
