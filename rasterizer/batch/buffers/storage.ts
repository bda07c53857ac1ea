// The bytes behind a buffer: a copy on the host, a GL buffer, and the ranges in which the two differ.
import { discard, type Context } from '../context.ts';
import { BatchError } from '../errors.ts';

/** headless-gl takes only the `_DRAW` hints. */
export const USAGES = {
  static: 'STATIC_DRAW',
  dynamic: 'DYNAMIC_DRAW',
  stream: 'STREAM_DRAW',
  'device-only': 'DYNAMIC_DRAW',
} as const;

export type Usage = keyof typeof USAGES;

export interface MemoryInUse {
  /** Bytes in the copies that buffers keep in JavaScript. */
  host: number;
  /** Bytes in GL buffers and data textures. Wrapped buffers are their owners', and do not count. */
  device: number;
}

export const totals: MemoryInUse = { host: 0, device: 0 };

/** Over all buffers that have not been released. */
export function memoryInUse(): MemoryInUse {
  return { ...totals };
}

type Target = 'ARRAY_BUFFER' | 'ELEMENT_ARRAY_BUFFER';

interface DeviceBuffer {
  context: Context;
  handle: WebGLBuffer;
  /** The bytes that we allocated in it. Undefined before the first upload, and for a wrapped buffer. */
  size?: number;
}

export class Storage {
  /** Rises with every write. */
  version = 0;
  #size = 0;
  /** Undefined if the contents live on the device alone. */
  #copy: Uint8Array | undefined;
  #deviceBuffer: DeviceBuffer | undefined;
  #isWrapped = false;
  /** The end of each dirty range of bytes, by its start. */
  readonly #dirty = new Map<number, number>();

  constructor(
    readonly label: string,
    readonly target: Target,
    readonly usage: Usage,
  ) {
    if (usage !== 'device-only') this.#copy = new Uint8Array(0);
  }

  get size(): number {
    return this.#size;
  }

  get context(): Context | undefined {
    return this.#deviceBuffer?.context;
  }

  wrap(context: Context, handle: WebGLBuffer, size: number): void {
    this.#deviceBuffer = { context, handle };
    this.#isWrapped = true;
    this.#size = size;
  }

  /** Keeps the first `kept` bytes, and zeroes the rest. The GL buffer stays the same object. */
  reallocate(size: number, kept: number): void {
    if (this.#isWrapped) throw new BatchError(`Cannot reallocate ${this.label}: its GL buffer belongs to another.`);
    if (this.#copy !== undefined || this.#deviceBuffer !== undefined) {
      const bytes = new Uint8Array(size);
      bytes.set(this.read(0, kept));
      if (this.#copy === undefined) {
        this.#bindDeviceBuffer();
        this.#specify(bytes);
      } else {
        totals.host += size - this.#size;
        this.#copy = bytes;
        this.#dirty.clear();
        this.#dirty.set(0, size);
      }
    }
    this.#size = size;
    this.version++;
  }

  /** A view of the host's copy, which the caller is about to change. */
  edit(start: number, end: number): Uint8Array {
    if (this.#copy === undefined) {
      throw new BatchError(`Cannot write attributes to ${this.label}: it is device-only. Send bytes with update().`);
    }
    if (end > start) this.#dirty.set(start, Math.max(end, this.#dirty.get(start) ?? 0));
    this.version++;
    return this.#copy.subarray(start, end);
  }

  write(start: number, bytes: Uint8Array): void {
    if (this.#copy !== undefined) return this.edit(start, start + bytes.length).set(bytes);
    if (this.#deviceBuffer === undefined) {
      throw new BatchError(`Cannot update ${this.label}: it is device-only and has no context. Call use(gl) first.`);
    }
    const gl = this.#bindDeviceBuffer();
    if (bytes.length > 0) gl.bufferSubData(gl[this.target], start, bytes);
  }

  /** May be a view of the host's copy. */
  read(start: number, end: number): Uint8Array {
    if (this.#copy !== undefined) return this.#copy.subarray(start, end);
    const bytes = new Uint8Array(end - start);
    if (this.#deviceBuffer === undefined || end === start) return bytes;
    if (this.#deviceBuffer.context.isHeadlessGl) {
      throw new BatchError(`Cannot read ${this.label}: it is device-only, and headless-gl reads no buffer back.`);
    }
    const gl = this.#bindDeviceBuffer();
    gl.getBufferSubData(gl[this.target], start, bytes);
    return bytes;
  }

  checkUsableIn(context: Context): void {
    if (this.#copy !== undefined || this.#deviceBuffer === undefined || this.#deviceBuffer.context === context) return;
    throw new BatchError(`Cannot use ${this.label} in this context: it is device-only, and lives in another.`);
  }

  /** Brings the GL buffer up to date, moving it to `context` if need be. Binds it only to upload. */
  upload(context: Context): WebGLBuffer {
    if (this.#deviceBuffer?.context !== context) {
      this.checkUsableIn(context);
      this.#evict();
      this.#deviceBuffer = { context, handle: context.gl.createBuffer() };
    }
    const { handle, size } = this.#deviceBuffer;
    if (this.#isWrapped || (size === this.#size && this.#dirty.size === 0)) return handle;
    const gl = this.#bindDeviceBuffer();
    // A stream gets new storage each time, so that a driver need not wait for draws that read the old.
    if (size !== this.#size || this.usage === 'stream') this.#specify(this.#copy ?? this.#size);
    else for (const range of this.#dirtyRuns()) gl.bufferSubData(gl[this.target], range[0], this.read(...range));
    this.#dirty.clear();
    return handle;
  }

  free(): void {
    this.#evict();
    if (this.#copy !== undefined) totals.host -= this.#size;
    this.#copy = undefined;
    this.#size = 0;
  }

  /** The dirty ranges in order, with those that touch joined. */
  #dirtyRuns(): [start: number, end: number][] {
    const runs: [number, number][] = [];
    for (const range of [...this.#dirty].sort(([a], [b]) => a - b)) {
      const last = runs.at(-1);
      if (last !== undefined && range[0] <= last[1]) last[1] = Math.max(last[1], range[1]);
      else runs.push(range);
    }
    return runs;
  }

  #bindDeviceBuffer(): WebGL2RenderingContext {
    const { context, handle } = this.#deviceBuffer!;
    context.gl.bindBuffer(context.gl[this.target], handle);
    return context.gl;
  }

  #specify(contents: Uint8Array | number): void {
    const deviceBuffer = this.#deviceBuffer!;
    const { gl } = deviceBuffer.context;
    gl.bufferData(gl[this.target], contents as Uint8Array, gl[USAGES[this.usage]]);
    const size = typeof contents === 'number' ? contents : contents.length;
    totals.device += size - (deviceBuffer.size ?? 0);
    deviceBuffer.size = size;
  }

  #evict(): void {
    if (this.#deviceBuffer !== undefined && !this.#isWrapped) {
      const { context, handle, size = 0 } = this.#deviceBuffer;
      discard(context, (gl) => gl.deleteBuffer(handle));
      totals.device -= size;
    }
    this.#deviceBuffer = undefined;
  }
}

export function bytesOf(data: ArrayBufferView | ArrayBuffer, what: string): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data?.byteLength === 'number') return new Uint8Array(data);
  throw new BatchError(`${what} must be a typed array or an ArrayBuffer.`);
}
