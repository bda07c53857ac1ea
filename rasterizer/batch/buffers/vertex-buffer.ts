// Interleaved vertices of one format. A buffer needs no context until it is first used.
import { contextOf, type GL } from '../context.ts';
import { BatchError, checkChoice, checkWhole } from '../errors.ts';
import { encode, gather, scatter, type Values } from './attribute-values.ts';
import { DataTexture, dataTextureSize } from './data-texture.ts';
import { SharedBuffer, STORAGE } from './shared-buffer.ts';
import { bytesOf, Storage, USAGES, type Usage } from './storage.ts';
import type { Attribute, VertexFormat } from './vertex-format.ts';

export interface VertexBufferOptions {
  /** 'static' by default. */
  usage?: Usage;
  /** Vertices to allocate, all zero. */
  length?: number;
  /** What errors call the buffer. By default, the names of its attributes. */
  name?: string;
}

/** WebGL's sizes and offsets are signed 32-bit integers in most implementations. */
const MAX_BYTES = 0x7fffffff;

export class VertexBuffer extends SharedBuffer {
  readonly format: VertexFormat;
  readonly usage: Usage;
  readonly name: string;
  #length = 0;
  readonly #textures = new Map<Attribute, DataTexture>();

  constructor(format: VertexFormat, { usage = 'static', length = 0, name }: VertexBufferOptions = {}) {
    name ??= format.attributes.map((attribute) => attribute.name).join(', ');
    const label = `vertex buffer "${name}"`;
    super(new Storage(label, 'ARRAY_BUFFER', checkChoice(`The usage of ${label}`, usage, USAGES)));
    this.format = format;
    this.usage = usage;
    this.name = name;
    this.allocate(length);
  }

  /** A buffer just long enough for `attributes`, which must all be of one length. */
  static from(
    format: VertexFormat,
    attributes: Record<string, Values>,
    options: Omit<VertexBufferOptions, 'length'> = {},
  ): VertexBuffer {
    const buffer = new VertexBuffer(format, options);
    const columns = Object.entries(attributes).map(([name, values]) => ({ name, ...buffer.#encode(name, values) }));
    const odd = columns.find(({ count }) => count !== columns[0].count);
    if (odd !== undefined) {
      throw new BatchError(
        `${buffer.#describe(odd.name)} has ${odd.count} values, but "${columns[0].name}" has ${columns[0].count}.`,
      );
    }
    const bytes = (): Uint8Array => buffer[STORAGE].edit(0, buffer[STORAGE].size);
    buffer.allocate(columns[0]?.count ?? 0);
    for (const { attribute, stored } of columns) scatter(bytes(), format.stride, attribute, stored);
    return buffer;
  }

  /** A device-only view of someone else's GL buffer, which it never reallocates or deletes. */
  static wrap(gl: GL, handle: WebGLBuffer, format: VertexFormat, { name }: { name?: string } = {}): VertexBuffer {
    const context = contextOf(gl);
    const buffer = new VertexBuffer(format, { usage: 'device-only', name });
    if (gl.isBuffer(handle)) gl.bindBuffer(gl.ARRAY_BUFFER, handle);
    if (handle === null || gl.getParameter(gl.ARRAY_BUFFER_BINDING) !== handle) {
      throw new BatchError(`Cannot wrap ${buffer[STORAGE].label}: it is not a GL buffer of vertices in this context.`);
    }
    buffer.#length = Math.floor(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE) / format.stride);
    buffer[STORAGE].wrap(context, handle, buffer.#length * format.stride);
    return buffer;
  }

  /** The vertices allocated. */
  get capacity(): number {
    return this[STORAGE].size / this.format.stride;
  }

  /** The vertices in use, which are those that are drawn. Setting it moves no data. */
  get length(): number {
    return this.#length;
  }

  set length(length: number) {
    this.#length = checkWhole(`The length of ${this[STORAGE].label}`, length, 0, this.capacity);
    this[STORAGE].version++;
  }

  /** Drops the contents, and makes room for `length` vertices of zeros, all in use. */
  allocate(length: number): this {
    return this.#reallocate(length, 0);
  }

  /** As `allocate`, but keeps the vertices that still fit. */
  resize(length: number): this {
    return this.#reallocate(length, Math.min(length, this.capacity));
  }

  /**
   * Sets one attribute from vertex `first` on, to the numbers that a shader will read. A typed array of the
   * attribute's own component type is stored as it is, so a `Uint8Array` gives a normalized `u8` as 0 to 255.
   */
  write(name: string, values: Values, first = 0): this {
    const { attribute, stored, count } = this.#encode(name, values);
    const range = this.#byteRange(`write "${name}" to`, first, count);
    scatter(this[STORAGE].edit(...range), this.format.stride, attribute, stored);
    return this;
  }

  /** Replaces whole vertices, from `first` on, with bytes in the buffer's format. */
  update(data: ArrayBufferView | ArrayBuffer, first = 0): this {
    const storage = this[STORAGE];
    const { stride } = this.format;
    const bytes = bytesOf(data, `The update of ${storage.label}`);
    if (bytes.length % stride !== 0) {
      throw new BatchError(`Cannot update ${storage.label} with ${bytes.length} bytes: a vertex takes ${stride}.`);
    }
    storage.write(this.#byteRange('update', first, bytes.length / stride)[0], bytes);
    return this;
  }

  /** The numbers that a shader reads from one attribute. By default, in all vertices in use. */
  read(name: string, first = 0, count = Math.max(this.#length - first, 0)): Float64Array {
    const attribute = this.#attribute(name);
    const range = this.#byteRange(`read "${name}" from`, first, count);
    return gather(this[STORAGE].read(...range), this.format.stride, attribute);
  }

  /** A copy of whole vertices. By default, of all in use. */
  readBytes(first = 0, count = Math.max(this.#length - first, 0)): Uint8Array {
    return this[STORAGE].read(...this.#byteRange('read', first, count)).slice();
  }

  /** An independent buffer with the same contents. It owns its GL buffer even if this one does not. */
  duplicate({ usage = this.usage, name = this.name }: Omit<VertexBufferOptions, 'length'> = {}): VertexBuffer {
    const { context, size, label } = this[STORAGE];
    if (usage === 'device-only' && context === undefined && this.usage !== usage) {
      throw new BatchError(`Cannot make a device-only duplicate of ${label}: it has no context. Call use(gl) first.`);
    }
    const bytes = this[STORAGE].read(0, size);
    const copy = new VertexBuffer(this.format, { usage, name, length: this.capacity });
    if (usage === 'device-only' && context !== undefined) copy[STORAGE].upload(context);
    if (usage !== 'device-only' || context !== undefined) copy.update(bytes);
    copy.length = this.#length;
    return copy;
  }

  /** Uploads what is dirty, as a draw would, and returns the GL buffer. */
  use(gl: GL): WebGLBuffer {
    return this[STORAGE].upload(contextOf(gl));
  }

  /**
   * Binds one attribute's values to a texture unit, for `fetchElement`: element `vertex * columns + column` is that
   * column of that vertex. A device-only buffer is read back on each call, since GL may have written to it.
   */
  bindAsTexture(gl: GL, name: string, unit: number): WebGLTexture {
    const context = contextOf(gl);
    const attribute = this.#attribute(name);
    // A lost context reports no limits and binds nothing.
    if (gl.isContextLost()) return gl.createTexture();
    const { version, label } = this[STORAGE];
    checkWhole(`The texture unit for ${label}`, unit, 0, gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1);
    const size = dataTextureSize(gl, this.#describe(name), this.#length * attribute.columns);
    let texture = this.#textures.get(attribute);
    const isCurrent = texture?.context === context && texture.version === version && this.usage !== 'device-only';
    const values = isCurrent ? undefined : this.read(name);
    if (texture?.context !== context) {
      texture?.free();
      this.#textures.set(attribute, (texture = new DataTexture(context)));
    }
    const activeUnit: GLenum = gl.getParameter(gl.ACTIVE_TEXTURE);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture.handle);
    if (values !== undefined) texture.fill(attribute, values, size);
    texture.version = version;
    gl.activeTexture(activeUnit);
    return texture.handle;
  }

  override release(): void {
    super.release();
    if (this.references > 0) return;
    for (const texture of this.#textures.values()) texture.free();
    this.#textures.clear();
  }

  #reallocate(length: number, kept: number): this {
    const { stride } = this.format;
    checkWhole(`The length of ${this[STORAGE].label}`, length, 0, Math.floor(MAX_BYTES / stride));
    this[STORAGE].reallocate(length * stride, kept * stride);
    this.#length = length;
    return this;
  }

  #describe(name: string): string {
    return `Attribute "${name}" of ${this[STORAGE].label}`;
  }

  #attribute(name: string): Attribute {
    const attribute = this.format.find(name);
    if (attribute !== undefined) return attribute;
    const names = this.format.attributes.map((other) => `"${other.name}"`).join(', ');
    throw new BatchError(`${this.#describe(name)} does not exist. The format has ${names}.`);
  }

  #encode(name: string, values: Values): { attribute: Attribute; stored: ArrayLike<number>; count: number } {
    const attribute = this.#attribute(name);
    const stored = encode(this.#describe(name), attribute, values);
    return { attribute, stored, count: stored.length / (attribute.size * attribute.columns) };
  }

  #byteRange(action: string, first: number, count: number): [start: number, end: number] {
    if (
      !(Number.isInteger(first) && Number.isInteger(count) && first >= 0 && count >= 0) ||
      first + count > this.capacity
    ) {
      throw new BatchError(
        `Cannot ${action} ${this[STORAGE].label}: ${count} vertices from ${first} on are out of range, as it has room for ${this.capacity}.`,
      );
    }
    return [first * this.format.stride, (first + count) * this.format.stride];
  }
}
