// Builds a recording that measures another: it has the scene's buffers and textures, and in place of each draw some
// passes with an instrument, each read back. Any WebGL 2 implementation can replay it.
import type { Frame } from '../../../scene/frame.ts';
import type { Call, Recording, Value } from '../../../scene/recording.ts';
import type { Size } from '../../../scene/scene.ts';
import type { Box } from '../samples/exact.ts';
import { Unjudged } from '../latitude.ts';
import type { Instrument, Program } from '../instruments/shaders.ts';
import type { DrawStep, Script } from '../script/steps.ts';

/** Replays a recording on one side. */
export type Replay = (recording: Recording) => Promise<Frame>;

/** Of all passes together, which is 512 MiB. */
const MOST_WORDS = 2 ** 27;

export class Derivation {
  readonly data: Recording['data'];
  readonly #script: Script;
  readonly #instrument: Instrument;
  readonly #calls: Call[] = [];
  readonly #programs = new Map<Program, string>();
  readonly #receivers = new Map<number, (words: Uint32Array) => void>();
  /** What each call that must succeed was made for. */
  readonly #duties = new Map<number, number>();
  #step: DrawStep | undefined;
  #words = 0;

  constructor(script: Script, instrument: Instrument) {
    [this.#script, this.#instrument, this.data] = [script, instrument, new Map(script.recording.data)];
    this.call('disable', 'DITHER');
  }

  call(call: string, ...args: Value[]): void {
    this.add({ call, args });
  }

  add(call: Call): void {
    if (this.#step !== undefined) this.#duties.set(this.#calls.length, this.#step.draw);
    this.#calls.push(call);
  }

  toggle(capability: string, isOn: boolean): void {
    this.call(isOn ? 'enable' : 'disable', capability);
  }

  uniform(call: string, name: string, ...args: Value[]): void {
    const program = this.#programs.get(this.#step!.program)!;
    this.add({ call: 'getUniformLocation', args: [program, { text: name }], returns: '@exactLocation' });
    this.call(call, '@exactLocation', ...args);
  }

  /** `receive` gets the box's pixels as words, once the recording has been replayed. */
  read([x, y, width, height]: Box, receive: (words: Uint32Array) => void): void {
    this.#words += width * height;
    if (this.#words > MOST_WORDS) throw new Unjudged('the scene has too many fragments');
    this.#receivers.set(this.#calls.length, receive);
    this.call('readPixels', x, y, width, height, 'RGBA', 'UNSIGNED_BYTE', {
      array: 'Uint8Array',
      zeros: 4 * width * height,
    });
  }

  #useInstrument({ program, uniforms }: DrawStep): void {
    const handle = this.#programs.get(program) ?? `@exactProgram${this.#programs.size}`;
    if (!this.#programs.has(program)) {
      this.#programs.set(program, handle);
      this.add({ call: 'createProgram', args: [], returns: handle });
      ['VERTEX_SHADER', 'FRAGMENT_SHADER'].forEach((stage, at) => {
        this.add({ call: 'createShader', args: [stage], returns: '@exactShader' });
        this.call('shaderSource', '@exactShader', { text: program.sources[this.#instrument][at] });
        this.call('compileShader', '@exactShader');
        this.call('attachShader', handle, '@exactShader');
      });
      this.add({ call: 'linkProgram', args: [handle], returns: program.attributes });
    }
    this.call('useProgram', handle);
    for (const [name, { call, args }] of uniforms) {
      if (name === undefined) this.call(call, handle, ...args.slice(1));
      else this.uniform(call, program.nameOf(name), ...args.slice(1));
    }
  }

  /** `measure` adds the passes for one of `draws`. The name tells the recording from the scene's other ones. */
  async run(
    name: string,
    size: Size,
    replay: Replay,
    draws: DrawStep[],
    measure: (step: DrawStep) => void,
  ): Promise<void> {
    if (draws.length === 0) return;
    const wanted = new Set(draws);
    for (const step of this.#script.steps) {
      if (step.kind === 'resource') this.add(step.call);
      if (step.kind !== 'draw' || !wanted.has(step)) continue;
      this.#step = step;
      this.#useInstrument(step);
      measure(step);
      this.#step = undefined;
    }
    const { observations } = await replay({
      name: `${this.#script.recording.name} (${name})`,
      size,
      webgl2: true,
      attributes: { alpha: true, depth: true, stencil: true, antialias: false },
      calls: this.#calls,
      data: this.data,
      readsOnly: true,
    });
    for (const { call, method, kind, value, detail } of observations) {
      if (this.#duties.has(call) && (kind === 'error' || value === false)) {
        throw new Unjudged(
          `measuring draw ${this.#duties.get(call)} failed at ${method}: ${detail?.split('\n')[0] ?? value}`,
        );
      }
      if (value instanceof Uint8Array) this.#receivers.get(call)?.(new Uint32Array(Uint8Array.from(value).buffer));
      if (kind === 'pixels') this.#receivers.delete(call);
    }
    if (this.#receivers.size > 0) throw new Unjudged('a measurement was not read back');
  }
}
