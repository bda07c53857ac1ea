// Follows a scene's buffers, its vertex arrays, and where each buffer is bound.
import type { Call, Recording, Value } from '../../../scene/recording/recording.ts';
import { bytesOf } from '../../../scene/recording/values.ts';
import { arrayOf, flag, handleOf, integer, numbersOf } from './arguments.ts';
import type { BytesStep } from './steps.ts';

/** What a buffer holds at one time: a change to what it held before. */
export interface Contents {
  buffer: Value;
  size: number;
  previous?: Contents;
  offset: number;
  /** What is put at the offset. Without it the buffer is all zeros. */
  written?: (() => Uint8Array) | BytesStep | (BufferRange & { size: number });
}

export interface BufferRange {
  contents: Contents;
  offset: number;
}

interface Pointer {
  size: number;
  type: string;
  isNormalized: boolean;
  stride: number;
  offset: number;
}

/** Where an attribute comes from: an array, or else one value for all vertices. */
export interface Attribute {
  array?: Pointer & { contents: Contents; divisor: number };
  value: number[];
}

interface VertexArray {
  attributes: ({ isEnabled?: boolean; divisor?: number; buffer?: Value; pointer?: Pointer } | undefined)[];
  indices: Value;
}

/** A size of 0 is the rest of the buffer. */
export interface IndexedBinding {
  buffer: Value;
  offset: number;
  size: number;
}

const INDICES = 'ELEMENT_ARRAY_BUFFER';

export class Buffers {
  vertexArray: Value = null;
  feedback: Value = null;
  /** By target. It is replaced, and never changed. */
  bound = new Map<string, Value>();
  readonly #data: Recording['data'];
  readonly #contents = new Map<Value | undefined, Contents>();
  readonly #vertexArrays = new Map<Value, VertexArray>();
  readonly #indexed = new Map<string, IndexedBinding>();
  readonly #values: (number[] | undefined)[] = [];

  constructor({ data }: Recording) {
    this.#data = data;
  }

  get #array(): VertexArray {
    if (!this.#vertexArrays.has(this.vertexArray))
      this.#vertexArrays.set(this.vertexArray, { attributes: [], indices: null });
    return this.#vertexArrays.get(this.vertexArray)!;
  }

  contentsOf(buffer: Value | undefined): Contents {
    return this.#contents.get(buffer) ?? { buffer: null, size: 0, offset: 0 };
  }

  contentsAt(target: Value): Contents {
    return this.contentsOf(target === INDICES ? this.#array.indices : this.bound.get(String(target)));
  }

  /** Those of transform feedback belong to its object. */
  #keyOf(target: Value, index: number): string {
    return `${target} ${index} ${target === 'UNIFORM_BUFFER' ? '' : this.feedback}`;
  }

  indexed(target: string, index: number): IndexedBinding | undefined {
    return this.#indexed.get(this.#keyOf(target, index));
  }

  attributeAt(location: number): Attribute {
    const { isEnabled, divisor = 0, buffer, pointer } = this.#array.attributes[location] ?? {};
    const array =
      isEnabled && pointer !== undefined ? { ...pointer, divisor, contents: this.contentsOf(buffer) } : undefined;
    return { array, value: this.#values[location] ?? [0, 0, 0, 1] };
  }

  write(previous: Contents, offset: number, written: Contents['written']): void {
    this.#contents.set(previous.buffer, { ...previous, previous, offset, written });
  }

  follow({ call: method, args }: Call): void {
    const [first, second] = args;
    if (method === 'bindVertexArray') this.vertexArray = handleOf(first);
    else if (method === 'bindTransformFeedback') this.feedback = handleOf(second);
    else if (method === 'deleteVertexArray' && first === this.vertexArray) this.vertexArray = null;
    else if (method === 'deleteTransformFeedback' && first === this.feedback) this.feedback = null;
    else if (method === 'deleteBuffer') this.bound = new Map([...this.bound].filter(([, buffer]) => buffer !== first));
    else if (method === 'bindBuffer' && first === INDICES) this.#array.indices = second;
    else if (method.startsWith('bindBuffer')) this.#bind(method, args);
    else if (/^buffer(Sub)?Data$/.test(method)) this.#fill(method, args);
    else if (/VertexAttribArray$|^vertexAttrib/.test(method)) this.#setAttribute(method, args);
    else if (method === 'copyBufferSubData') {
      const [offset, to, size] = args.slice(2).map(integer);
      this.write(this.contentsAt(second), to, { contents: this.contentsAt(first), offset, size });
    }
  }

  #bind(method: string, [target, ...args]: Value[]): void {
    const buffer = handleOf(args[method === 'bindBuffer' ? 0 : 1]);
    this.bound = new Map(this.bound).set(String(target), buffer);
    if (method === 'bindBuffer') return;
    this.#indexed.set(this.#keyOf(target, integer(args[0])), {
      buffer,
      offset: integer(args[2] ?? 0),
      size: integer(args[3] ?? 0),
    });
  }

  #fill(method: string, args: Value[]): void {
    const [start, length] = [integer(args[3] ?? 0), integer(args[4] ?? 0)];
    const bytesAt = (at: number): Uint8Array =>
      bytesOf(arrayOf(args[at], this.#data)!.subarray(start, length > 0 ? start + length : undefined));
    if (method === 'bufferSubData') return this.write(this.contentsAt(args[0]), integer(args[1]), () => bytesAt(2));
    const buffer = args[0] === INDICES ? this.#array.indices : this.bound.get(String(args[0]))!;
    const isBlank = typeof args[1] !== 'object';
    const size = isBlank ? integer(args[1]) : bytesAt(1).length;
    this.#contents.set(buffer, { buffer, size, offset: 0, written: isBlank ? undefined : () => bytesAt(1) });
  }

  #setAttribute(method: string, [index, ...args]: Value[]): void {
    const attribute = (this.#array.attributes[integer(index)] ??= {});
    if (method.endsWith('Array')) attribute.isEnabled = method.startsWith('enable');
    else if (method.endsWith('Divisor')) attribute.divisor = integer(args[0]);
    else if (method.endsWith('Pointer')) {
      const [stride, offset] = args.slice(-2).map(integer);
      attribute.buffer = this.bound.get('ARRAY_BUFFER');
      attribute.pointer = {
        size: integer(args[0]),
        type: String(args[1]),
        isNormalized: args.length === 5 && flag(args[2]),
        stride,
        offset,
      };
    } else {
      const given = (method.endsWith('v') ? numbersOf(args[0], this.#data) : args.map(Number)).slice(
        0,
        Number(/\d/.exec(method)![0]),
      );
      const converted = method.includes('ui')
        ? (value: number) => value >>> 0
        : method.includes('I')
          ? integer
          : Math.fround;
      this.#values[integer(index)] = [0, 0, 0, 1].map((otherwise, at) => converted(given[at] ?? otherwise));
    }
  }
}
