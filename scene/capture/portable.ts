// The start of a captured frame, in WebGL's own calls alone. exact-gl writes renderbuffers, depth, stencil and the drawing
// buffer directly. Any other implementation has to draw them, from a texture, with a triangle that fills the image.
import { StartError } from '../errors.ts';
import { isDraw, isRestoring, type RestoringMethod } from '../recording/methods.ts';
import type { Call, Recording, Value } from '../recording/recording.ts';
import { type ArrayValue, bytesOf, decode, type TypedArray } from '../recording/values.ts';

/** A texture's internal format, format and type. */
type Layout = [Value, Value, Value];

interface Pass {
  /** Statements that have the pixel's `texel`, and may set `color`. */
  body: string;
  /** What `vec4` and `sampler2D` start with for the image's format. */
  prefix?: string;
  /** Makes the draws, when all is bound. */
  draw?(program: string): void;
}

const TRIANGLE = { array: 'Float32Array', values: [-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1] };

function shaderSources(webgl2: boolean, [width, height]: number[], { body, prefix = '' }: Pass): string[] {
  const vertex = 'vec4 position; void main() { gl_Position = position; }';
  const head = `precision highp float; uniform highp ${prefix}sampler2D image; uniform float bit;`;
  if (!webgl2) {
    const texel = `texture2D(image, gl_FragCoord.xy / vec2(${width}, ${height}))`;
    return [
      `attribute ${vertex}`,
      `${head} void main() { vec4 color, texel = ${texel}; ${body} gl_FragColor = color; }`,
    ];
  }
  const texel = `highp ${prefix}vec4 texel = texelFetch(image, ivec2(gl_FragCoord.xy), 0);`;
  return [
    `#version 300 es\nin ${vertex}`,
    `#version 300 es\n${head} out highp ${prefix}vec4 color; void main() { ${texel} ${body} }`,
  ];
}

/** Each of its methods finds all state as in a new context, but for the framebuffer, and leaves it so. */
class Painter implements Record<RestoringMethod, (args: Value[]) => void> {
  readonly calls: Call[] = [];
  readonly data: Recording['data'];
  #count = 0;

  constructor(private readonly recording: Recording) {
    this.data = new Map(recording.data);
  }

  writeColor([width, height, samples, id, format, type, texels]: Value[]): void {
    const isInteger = String(format).endsWith('_INTEGER');
    const prefix = !isInteger ? '' : String(type).startsWith('UNSIGNED') ? 'u' : 'i';
    const layout: Layout = [this.recording.webgl2 ? id : format, format, type];
    this.#call('disable', 'DITHER');
    this.#paint([width, height, samples], layout, this.#elementsOf(texels), { body: 'color = texel;', prefix });
    this.#call('enable', 'DITHER');
  }

  writeDepth([width, height, samples, bits, values]: Value[]): void {
    if (!this.recording.webgl2) this.#refuse('it starts with depths, which WebGL 1 cannot write');
    const stored = this.#elementsOf(values);
    const depths =
      bits === 32
        ? new Float32Array(stored.buffer)
        : Float32Array.from(stored, (value) => value / (2 ** (bits as number) - 1));
    this.#withoutColor(() => {
      this.#call('enable', 'DEPTH_TEST');
      this.#call('depthFunc', 'ALWAYS');
      const body = 'gl_FragDepth = texel.r; color = texel;';
      this.#paint([width, height, samples], ['R32F', 'RED', 'FLOAT'], depths, { body });
      this.#call('depthFunc', 'LESS');
      this.#call('disable', 'DEPTH_TEST');
    });
  }

  /** A shader cannot write the stencil, so each bit is set by a draw that discards the pixels which lack it. */
  writeStencil([width, height, samples, values]: Value[]): void {
    const layout: Layout = this.recording.webgl2
      ? ['R8', 'RED', 'UNSIGNED_BYTE']
      : ['LUMINANCE', 'LUMINANCE', 'UNSIGNED_BYTE'];
    const body = 'if (bit > 0.0 && mod(floor(floor(texel.r * 255.0 + 0.5) / bit), 2.0) < 0.5) discard; color = texel;';
    const draw = (program: string): void => {
      const location = this.#make('getUniformLocation', program, { text: 'bit' });
      // The first draw wipes out what was written for the later samples of the pixel.
      for (const bit of [0, 1, 2, 4, 8, 16, 32, 64, 128]) {
        this.#call('stencilFunc', 'ALWAYS', bit, 0xff);
        this.#call('stencilMask', bit === 0 ? 0xff : bit);
        this.#call('uniform1f', location, bit);
        this.#call('drawArrays', 'TRIANGLES', 0, 3);
      }
    };
    this.#withoutColor(() => {
      this.#call('enable', 'STENCIL_TEST');
      this.#call('stencilOp', 'KEEP', 'KEEP', 'REPLACE');
      this.#paint([width, height, samples], layout, this.#elementsOf(values), { body, draw });
      this.#call('stencilOp', 'KEEP', 'KEEP', 'KEEP');
      this.#call('stencilFunc', 'ALWAYS', 0, 0xffffffff);
      this.#call('stencilMask', 0xffffffff);
      this.#call('disable', 'STENCIL_TEST');
    });
  }

  addToQuery([target]: Value[]): void {
    if (!String(target).startsWith('ANY_SAMPLES')) this.#refuse('it starts with a query that has counted primitives');
    const layout: Layout = ['RGBA', 'RGBA', 'UNSIGNED_BYTE'];
    this.#withoutColor(() => this.#paint([1, 1, 1], layout, new Uint8Array(4), { body: 'color = texel;' }));
  }

  advanceFeedback(): void {
    this.#refuse('it starts in the middle of transform feedback');
  }

  #refuse(reason: string): never {
    throw new StartError(`Only exact-gl can restore the start of the frame ${this.recording.name}: ${reason}`);
  }

  #call(call: string, ...args: Value[]): void {
    this.calls.push({ call, args });
  }

  #make(call: string, ...args: Value[]): string {
    const returns = `@restoring${++this.#count}`;
    this.calls.push({ call, args, returns });
    return returns;
  }

  #elementsOf(array: Value): TypedArray {
    return decode(array, { handles: new Map(), data: this.data, constant: () => 0 }) as TypedArray;
  }

  #arrayOf(elements: TypedArray): Value {
    const data = `restoring${++this.#count}`;
    this.data.set(data, bytesOf(elements));
    return { array: elements[Symbol.toStringTag], data } satisfies ArrayValue;
  }

  #withoutColor(draw: () => void): void {
    this.#call('colorMask', false, false, false, false);
    draw();
    this.#call('colorMask', true, true, true, true);
  }

  #useProgram(sources: string[]): string {
    const program = this.#make('createProgram');
    ['VERTEX_SHADER', 'FRAGMENT_SHADER'].forEach((type, at) => {
      const shader = this.#make('createShader', type);
      this.#call('shaderSource', shader, { text: sources[at] });
      this.#call('compileShader', shader);
      this.#call('attachShader', program, shader);
    });
    this.calls.push({ call: 'linkProgram', args: [program], returns: { position: 0 } });
    this.#call('useProgram', program);
    return program;
  }

  /** A coverage value keeps the first samples of a pixel, so they are drawn from the last to the first. */
  #paint(shape: Value[], [id, format, type]: Layout, elements: TypedArray, pass: Pass): void {
    const [width, height, samples] = shape as number[];
    const program = this.#useProgram(shaderSources(this.recording.webgl2, [width, height], pass));
    const [buffer, texture] = [this.#make('createBuffer'), this.#make('createTexture')];
    this.#call('bindBuffer', 'ARRAY_BUFFER', buffer);
    this.#call('bufferData', 'ARRAY_BUFFER', TRIANGLE, 'STATIC_DRAW');
    this.#call('vertexAttribPointer', 0, 4, 'FLOAT', false, 0, 0);
    this.#call('enableVertexAttribArray', 0);
    this.#call('bindTexture', 'TEXTURE_2D', texture);
    for (const filter of ['MIN', 'MAG'])
      this.#call('texParameteri', 'TEXTURE_2D', `TEXTURE_${filter}_FILTER`, 'NEAREST');
    for (const axis of ['S', 'T']) this.#call('texParameteri', 'TEXTURE_2D', `TEXTURE_WRAP_${axis}`, 'CLAMP_TO_EDGE');
    this.#call('viewport', 0, 0, width, height);
    if (samples > 1) this.#call('enable', 'SAMPLE_COVERAGE');
    const length = elements.length / samples;
    for (let sample = samples - 1; sample >= 0; sample--) {
      const texels = this.#arrayOf(elements.subarray(sample * length, (sample + 1) * length));
      this.#call('texImage2D', 'TEXTURE_2D', 0, id, width, height, 0, format, type, texels);
      if (samples > 1) this.#call('sampleCoverage', (sample + 1) / samples, false);
      if (pass.draw === undefined) this.#call('drawArrays', 'TRIANGLES', 0, 3);
      else pass.draw(program);
    }
    if (samples > 1) this.#call('disable', 'SAMPLE_COVERAGE');
    if (samples > 1) this.#call('sampleCoverage', 1, false);
    this.#call('disableVertexAttribArray', 0);
    this.#call('bindBuffer', 'ARRAY_BUFFER', null);
    this.#call('bindTexture', 'TEXTURE_2D', null);
    this.#call('deleteBuffer', buffer);
    this.#call('deleteTexture', texture);
    this.#call('useProgram', null);
  }
}

/** Throws a `StartError` if there is no such start. */
export function portableStart(recording: Recording): Pick<Recording, 'start' | 'data'> {
  if (!recording.start?.some(({ call }) => isRestoring(call))) return recording;
  const painter = new Painter(recording);
  for (const call of recording.start) {
    if (isRestoring(call.call)) painter[call.call](call.args);
    else painter.calls.push(call);
  }
  return { start: painter.calls, data: painter.data };
}

/** A recording without a start, and how many of its first calls and draws only restore one. */
export interface Flattened {
  recording: Recording;
  calls: number;
  draws: number;
}

export function flatten(recording: Recording): Flattened {
  const { start = [], data } = portableStart(recording);
  return {
    recording: { ...recording, start: undefined, faults: undefined, calls: [...start, ...recording.calls], data },
    calls: start.length,
    draws: start.filter(({ call }) => isDraw(call)).length,
  };
}

/** What another implementation may not have got to the bit by drawing it, if the start has such a thing. */
export function inexactPartOf({ start = [] }: Recording): string | undefined {
  for (const { call, args } of start) {
    if (call.startsWith('write') && args[2] !== 1) return 'the samples of a multisampled image';
    if (call === 'writeDepth') return 'depths';
    if (call === 'writeColor' && /^SRGB|16F|11F/.test(String(args[3]))) return `colours of ${String(args[3])}`;
  }
  return undefined;
}
