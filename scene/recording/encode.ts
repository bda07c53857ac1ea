// Turns a call's arguments into a recording's values, copying arrays and images as they are at that moment.
import { SceneError } from '../errors.ts';
import { constantsOf, type Constants } from './constants.ts';
import { hashOf } from './hash.ts';
import { coreName, signatureOf } from './methods.ts';
import type { Value } from './recording.ts';
import { bytesOf, TYPED_ARRAYS, type TypedArray } from './values.ts';

/** Arrays up to the size of a mat4 are written out in the call, where they can be read. */
const INLINE_ELEMENTS = 16;

/** Many enums are 0 or 1; the parameter's letter in the signature says which are meant. */
const SMALL_ENUMS: Record<string, string[]> = {
  e: ['NONE'],
  f: ['ZERO', 'ONE'],
  m: ['POINTS', 'LINES', 'LINE_LOOP', 'LINE_STRIP', 'TRIANGLES', 'TRIANGLE_STRIP', 'TRIANGLE_FAN'],
};
/** Below NEVER (0x200) there are only modes, bits and small counts. */
const FIRST_LARGE_ENUM = 0x200;

const BUFFER_BITS = { COLOR_BUFFER_BIT: 0x4000, DEPTH_BUFFER_BIT: 0x100, STENCIL_BUFFER_BIT: 0x400 };

interface ImageLike {
  width: number;
  height: number;
  /** A canvas of @napi-rs/canvas has a method of this name. */
  data?: ArrayLike<number> | (() => unknown);
  getContext?(kind: '2d'): CanvasRenderingContext2D | null;
}

function encodeNumber(value: number): Value {
  if (Object.is(value, -0)) return '-0';
  return Number.isFinite(value) ? value : String(value);
}

function encodeBufferBits(mask: number): Value {
  const set = Object.entries(BUFFER_BITS).filter(([, bit]) => (mask & bit) !== 0);
  const named = set.reduce((bits, [, bit]) => bits | bit, 0);
  return named === mask && mask !== 0 ? set.map(([name]) => name).join('|') : encodeNumber(mask);
}

/** The class's name by its tag, which also holds for a Buffer and for an array from another realm. */
function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** Calls that read a Float32Array as floats. A buffer's bytes may mean anything, such as packed colours. */
const TAKES_FLOATS = /^(uniform|vertexAttrib|clearBuffer|tex(Sub)?Image)/;
const CANONICAL_NAN = 0x7fc00000;

/** The sign of a NaN that JavaScript computed depends on the processor, and a recording must not. */
function withCanonicalNaNs(floats: Float32Array): Float32Array {
  const words = new Uint32Array(bytesOf(floats).slice().buffer);
  return new Float32Array(words.map((word, at) => (Number.isNaN(floats[at]) ? CANONICAL_NAN : word)).buffer);
}

/** Keeps only the selected range, since some programs pass their whole heap with an offset and a length. */
function narrowRange(args: unknown[], signature: string): unknown[] {
  const [dataAt, offsetAt, lengthAt] = ['d', 'o', 'l'].map((letter) => signature.indexOf(letter));
  const [data, offset, length] = [args[dataAt] as TypedArray, args[offsetAt] as number, args[lengthAt] as number];
  if (!(tagOf(data) in TYPED_ARRAYS) || !Number.isInteger(offset) || !Number.isInteger(length)) return args;
  if (offset < 0 || length <= 0 || offset + length > data.length) return args;
  return args.with(dataAt, data.subarray(offset, offset + length)).with(offsetAt, 0);
}

/** `createVertexArrayOES` returns a `vertexArray`. */
export function kindReturnedBy(method: string): string {
  const kind = coreName(method).replace(/^(create|getUniform|get|fence)/, '');
  return kind[0].toLowerCase() + kind.slice(1);
}

export class Encoder {
  readonly data = new Map<string, Uint8Array>();
  readonly #handles = new WeakMap<object, string>();
  readonly #handleCounts = new Map<string, number>();
  readonly #constants: Constants[];
  readonly #gl: WebGL2RenderingContext;
  readonly #webgl2: boolean;

  constructor(gl: WebGL2RenderingContext, webgl2: boolean) {
    this.#gl = gl;
    this.#webgl2 = webgl2;
    this.#constants = [constantsOf(gl)];
  }

  /** Gives an object that the context returned its handle, such as `@buffer1`. */
  name(object: object, kind: string): string {
    const count = (this.#handleCounts.get(kind) ?? 0) + 1;
    this.#handleCounts.set(kind, count);
    this.#handles.set(object, `@${kind}${count}`);
    return `@${kind}${count}`;
  }

  handleOf(object: object): string | undefined {
    return this.#handles.get(object);
  }

  addConstants(extension: object): void {
    this.#constants.push(constantsOf(extension));
  }

  encodeArguments(method: string, given: unknown[]): Value[] {
    const signature = signatureOf(method, given.length);
    const hasRange = this.#webgl2 && signature.endsWith('ol') && given.length === signature.length;
    const args = hasRange ? narrowRange(given, signature) : given;
    return args.map((value, index) => {
      if (signature[index] === 'k' && typeof value === 'object') return value as Value;
      if (signature[index] === 'k') return this.#encodeBlock(args[0] as WebGLProgram, value as number);
      return this.#encode(value, signature[index] ?? '-', method);
    });
  }

  /** Implementations number a program's uniform blocks as they like, so a recording names them. */
  #encodeBlock(program: WebGLProgram, index: number): Value {
    const gl = this.#gl;
    const exists = gl.isProgram(program) && index >>> 0 < gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS);
    return exists ? { block: gl.getActiveUniformBlockName(program, index) } : gl.INVALID_INDEX;
  }

  #encode(value: unknown, letter: string, method: string): Value {
    if (typeof value === 'number') return this.#encodeEnum(value, letter) ?? encodeNumber(value);
    if (typeof value === 'string') return { text: value };
    if (typeof value === 'boolean' || value === null) return value;
    if (value === undefined) return 'undefined';
    if (typeof value === 'object') {
      const handle = this.#handles.get(value);
      if (handle !== undefined) return handle;
      if (tagOf(value) === 'Float32Array' && TAKES_FLOATS.test(method) && (value as Float32Array).includes(NaN)) {
        return this.#encodeArray(withCanonicalNaNs(value as Float32Array));
      }
      if (ArrayBuffer.isView(value) || tagOf(value).endsWith('ArrayBuffer')) return this.#encodeArray(value);
      if ('width' in value && 'height' in value) return this.#encodeImage(value as ImageLike, method);
      if (Symbol.iterator in value) return Array.from(value as unknown[], (item) => this.#encode(item, letter, method));
    }
    throw new SceneError(
      `Cannot record ${method}: it was given ${Object.prototype.toString.call(value)}, ` +
        'which is not a number, an array, an image or an object of this context.',
    );
  }

  #encodeEnum(value: number, letter: string): Value | undefined {
    if (letter === 'b') return encodeBufferBits(value);
    if (!'efmp'.includes(letter)) return undefined;
    if (value < FIRST_LARGE_ENUM) return SMALL_ENUMS[letter]?.[value];
    // A count of pixels or a level of detail can equal an enum by chance, but hardly one as large as NEAREST.
    if (letter === 'p' && value < this.#gl.NEAREST) return undefined;
    return this.#constants.find(({ names }) => names.has(value))?.names.get(value);
  }

  #encodeArray(source: object): Value {
    const array = tagOf(source).replace('Shared', '');
    const bytes = bytesOf(source as ArrayBufferView);
    const elements = array in TYPED_ARRAYS ? (source as TypedArray) : undefined;
    if (elements === undefined && array !== 'ArrayBuffer' && array !== 'DataView') {
      throw new SceneError(`Cannot record a ${array}. Pass its bytes in a Uint8Array or a Uint16Array.`);
    }
    if (elements !== undefined && elements.length <= INLINE_ELEMENTS && !elements.includes(NaN)) {
      return { array, values: Array.from(elements, encodeNumber) };
    }
    if (bytes.every((byte) => byte === 0)) return { array, zeros: (elements ?? bytes).length };
    return { array, data: this.#store(bytes) };
  }

  #encodeImage(source: ImageLike, method: string): Value {
    const { width, height, data } = source;
    const pixels = typeof data === 'object' ? data : source.getContext?.('2d')?.getImageData(0, 0, width, height).data;
    if (pixels?.length !== width * height * 4) {
      throw new SceneError(
        `Cannot record ${method}: the pixels of its ${width}x${height} image cannot be read. ` +
          'Pass a 2D canvas, or { width, height, data } with four bytes a pixel.',
      );
    }
    if (/^Float(16|32)Array$/.test(tagOf(pixels)))
      return { image: [width, height], floats: true, data: this.#store(bytesOf(new Float32Array(pixels))) };
    return { image: [width, height], data: this.#store(new Uint8Array(pixels)) };
  }

  #store(bytes: Uint8Array): string {
    const hash = hashOf(bytes);
    if (!this.data.has(hash)) this.data.set(hash, bytes.slice());
    return hash;
  }
}
