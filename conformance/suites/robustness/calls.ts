// Random sequences of WebGL calls. Blind calls would seldom get past validation, so each sequence starts as a case of
// the catalogue with some arguments mutated, and goes on with random calls on the objects that the case has made.
import { createHash } from 'node:crypto';
import { GL } from '../../../rasterizer/core/formats/enums.ts';
import type { Observer } from '../../../scene/observe.ts';
import { readColor } from '../../../scene/read-color.ts';
import { isDraw, type Method } from '../../../scene/recording/methods.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import { replay } from '../../../scene/recording/replay.ts';
import { bytesOf } from '../../../scene/recording/values.ts';
import { closeContext } from '../../../scene/scene.ts';
import { Random, times } from '../kit/random.ts';
import { Guards, HOSTILE_NUMBERS, isRefusedArgument, open, type Trial } from './trial.ts';

type Step = [method: string, args: unknown[]];

const ENUMS = Object.values(GL).toSorted((a, b) => a - b);
const RANDOM_CALLS = 80;
/** The extensions whose methods set state. No case of the catalogue uses them, so their calls are made from scratch. */
const EXTENSIONS = [
  'EXT_clip_control',
  'EXT_depth_clamp',
  'EXT_polygon_offset_clamp',
  'OES_draw_buffers_indexed',
  'OVR_multiview2',
  'WEBGL_blend_func_extended',
  'WEBGL_polygon_mode',
];
/** Mutating these would leave the rest of a sequence with no program. */
const BUILDS_PROGRAM = /Shader|shader|Program|Location|Extension/;
const ALLOCATES = /Data$|Image|Storage|Mipmap/;
/** Arguments of these types are those of WebGL's own objects. */
const HANDLE = /^WebGL(\w+)$/;

class Sequence {
  /** Of everything that the context gives back. */
  readonly digest = createHash('sha256');
  private readonly past: Step[] = [];
  private readonly objects: object[] = [];
  private readonly methods: Record<string, Method>;
  private readonly names: string[] = [];

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly random: Random,
    private readonly guards: Guards,
  ) {
    this.methods = gl as unknown as Record<string, Method>;
    for (const name in gl) if (typeof this.methods[name] === 'function') this.names.push(name);
  }

  replay(recording: Recording): void {
    const rate = this.random.pick([0, 1, 2, 6]) / recording.calls.length;
    const watch: Observer['watch'] = (_, method, args, invoke) => {
      if (!BUILDS_PROGRAM.test(method) && this.random.chance(rate)) this.mutate(args);
      if (typeof this.methods[method] === 'function') this.past.push([method, args]);
      return this.run([method, args], invoke);
    };
    replay(recording, this.gl, { watch } as Observer);
  }

  callAtRandom(): void {
    const step = this.choose();
    if (step !== undefined) this.run(step, () => this.methods[step[0]](...step[1]));
  }

  /** Its enums and its methods come from the extension's own object. Arguments that are valid together are likely. */
  private callExtension(): undefined {
    const { random, gl } = this;
    const extension = gl.getExtension(random.pick(EXTENSIONS)) as Record<string, Method | number> | null;
    const members = Object.entries(extension ?? {});
    const enums = members.flatMap(([, value]) => (typeof value === 'number' ? value : []));
    const methods = members.filter(([, value]) => typeof value === 'function').map(([name]) => name);
    const likely = [...enums, ...enums, GL.FRONT_AND_BACK, GL.BLEND, GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, 0, 1];
    for (const method of [...methods, ...methods, ...methods, 'enable', 'blendFunc']) {
      const args = times(6, () => (random.chance(0.8) ? random.pick(likely) : this.arbitraryValue()));
      const holder = methods.includes(method) ? (extension as Record<string, Method>) : this.methods;
      this.run([method, args], () => holder[method](...args));
    }
  }

  private choose(): Step | undefined {
    const { random, past, gl } = this;
    const earlier = (steps: Step[]): Step | undefined => (steps.length > 0 ? random.pick(steps) : undefined);
    const kind = random.weighted({
      mutated: 20,
      draw: 8,
      again: 4,
      blind: 12,
      state: 6,
      extension: 4,
      remove: 1,
      resize: 1,
    });
    if (kind === 'extension') return this.callExtension();
    if (kind === 'again') return earlier(past);
    if (kind === 'draw') return earlier(past.filter(([method]) => isDraw(method)));
    if (kind === 'blind') return [random.pick(this.names), times(12, () => this.arbitraryValue())];
    if (kind === 'state') return [random.pick(['enable', 'disable']), [random.pick(CAPABILITIES)]];
    if (kind === 'mutated') {
      const step = earlier(past.filter(([method]) => !BUILDS_PROGRAM.test(method)));
      return step && [step[0], this.mutate([...step[1]])];
    }
    if (kind === 'resize') {
      gl.canvas[random.pick(['width', 'height'])] = random.pick([0, 1, 3, 64, 65, 130]);
      return undefined;
    }
    const object: object | undefined = random.pick(this.objects);
    const method = `delete${HANDLE.exec(object?.constructor.name ?? '')?.[1].replace('Object', '')}`;
    return method in this.methods ? [method, [object]] : undefined;
  }

  private run([method, args]: Step, invoke: () => unknown): unknown {
    try {
      const result = invoke();
      if (result instanceof Object && HANDLE.test(result.constructor.name)) this.objects.push(result);
      if (/^readPixels|^getBufferSubData/.test(method)) {
        for (const array of args.filter(ArrayBuffer.isView)) this.digest.update(bytesOf(array));
      }
      if (ALLOCATES.test(method) && !this.gl.isContextLost()) this.guards.add();
      return result;
    } catch (cause) {
      if (isRefusedArgument(cause)) return undefined;
      const shown = args.map((value) => (value instanceof Object ? value.constructor.name : String(value)));
      throw new Error(`${method}(${shown.join(', ').slice(0, 300)}) threw.`, { cause });
    }
  }

  private mutate(args: unknown[]): unknown[] {
    do {
      const at = this.random.integer(0, args.length - 1);
      args[at] = this.random.chance(0.05) ? this.arbitraryValue() : this.similarValue(args[at]);
    } while (this.random.chance(0.3));
    return args;
  }

  /** A value of the same kind, which has a chance of being accepted. */
  private similarValue(value: unknown): unknown {
    const { random } = this;
    if (typeof value === 'boolean') return !value;
    if (typeof value === 'number') {
      // Enums of one kind have neighbouring values.
      if (value > 0xff && ENUMS.includes(value as never)) {
        return ENUMS.at((ENUMS.indexOf(value as never) + random.integer(-8, 8)) % ENUMS.length);
      }
      return random.chance(0.3) ? value + random.integer(-4, 4) : random.pick(HOSTILE_NUMBERS);
    }
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
      const whole = value as number[];
      const list = whole.slice(0, random.chance(0.2) ? random.integer(0, whole.length) : undefined);
      times(random.pick([1, 4, 32]), () => (list[random.integer(0, list.length - 1)] = random.pick(HOSTILE_NUMBERS)));
      return list;
    }
    const alike = this.objects.filter((object) => object.constructor === (value as object | null)?.constructor);
    return random.pick([null, ...alike]);
  }

  private arbitraryValue(): unknown {
    const { random } = this;
    const kind = random.weighted({ small: 4, hostile: 3, enum: 2, used: 6, object: 2, array: 1, other: 1 });
    if (kind === 'small') return random.integer(0, 4);
    if (kind === 'hostile') return random.pick(HOSTILE_NUMBERS);
    if (kind === 'enum') return random.pick(ENUMS);
    if (kind === 'object') return random.pick(this.objects);
    if (kind === 'used' && this.past.length > 0) return random.pick(random.pick(this.past)[1]);
    if (kind === 'array') return new (random.pick([Uint8Array, Float32Array, Int32Array]))(random.pick([0, 4, 4096]));
    return random.pick([null, undefined, true, '', 'color', [], {}]);
  }
}

const CAPABILITIES = [
  ...[GL.BLEND, GL.CULL_FACE, GL.DEPTH_TEST, GL.STENCIL_TEST, GL.SCISSOR_TEST],
  ...[GL.POLYGON_OFFSET_FILL, GL.SAMPLE_COVERAGE, GL.SAMPLE_ALPHA_TO_COVERAGE],
];

function runSequence(seed: number, recording: Recording, byte: number): string {
  const gl = open(recording);
  const guards = new Guards(gl, byte);
  const sequence = new Sequence(gl, new Random(seed), guards);
  sequence.replay(recording);
  times(RANDOM_CALLS, () => sequence.callAtRandom());
  gl.finish();
  if (!gl.isContextLost()) sequence.digest.update(readColor(gl));
  guards.check();
  closeContext(gl);
  return sequence.digest.digest('hex');
}

export const callsTrial: Trial = (random, original) => {
  const seed = random.integer(0, 0xffffffff);
  if (runSequence(seed, original, 0xa5) !== runSequence(seed, original, 0x3c)) {
    throw new Error('What was read back depends on memory outside the resources.');
  }
  return 'ran';
};
