// A batch: a primitive mode and the buffers to draw it from. It works with any shader, in any WebGL 2 context.
import { COMPONENTS } from '../buffers/components.ts';
import { IndexBuffer } from '../buffers/index-buffer.ts';
import { rangeOf } from '../buffers/indices.ts';
import { STORAGE, type SharedBuffer } from '../buffers/shared-buffer.ts';
import { VertexBuffer } from '../buffers/vertex-buffer.ts';
import type { Context } from '../context.ts';
import { BatchError, checkChoice, checkWhole } from '../errors.ts';
import { matchInputs, type Bindings, type Source } from './bindings.ts';
import { readCommands, type Command, type CommandBuffer, type CommandRange } from './commands.ts';
import { MODES, type Mode } from './modes.ts';
import { RebasedIndices } from './rebased-indices.ts';
import { LINK, Shader } from './shader.ts';
import { VertexArrayCache } from './vertex-array-cache.ts';

/** A buffer whose next element is read after `divisor` instances; 1 by default. */
export type InstanceBuffer = VertexBuffer | { buffer: VertexBuffer; divisor?: number };

export interface BatchBuffers {
  /** Where several have an attribute of one name, the first feeds it. */
  vertices?: VertexBuffer | readonly VertexBuffer[];
  /** These come after the vertex buffers, in the same contest for names. */
  instances?: InstanceBuffer | readonly InstanceBuffer[];
  indices?: IndexBuffer;
  /** One integer attribute with an element an instance. It feeds the input `resourceId`, and one of its own name. */
  resourceIds?: VertexBuffer;
}

export interface DrawRange {
  /** The first vertex, or the first index if the batch has indices. */
  first?: number;
  /** By default, the rest of the indices or of the first vertex buffer. */
  count?: number;
  /** The element at which each instance buffer starts, whatever its divisor. `gl_InstanceID` still starts at 0. */
  firstInstance?: number;
  /** By default, as many as the instance buffers can feed, or 1 if there are none. */
  instanceCount?: number;
}

function listOf<T>(items: T | readonly T[] | undefined): readonly T[] {
  return items === undefined ? [] : ([items].flat() as T[]);
}

function sourcesOf({ vertices, instances, resourceIds }: BatchBuffers): Source[] {
  const sources: Source[] = listOf(vertices).map((buffer) => ({ buffer, divisor: 0 }));
  for (const entry of listOf(instances)) {
    const { buffer, divisor = 1 } = entry instanceof VertexBuffer ? { buffer: entry } : entry;
    sources.push({ buffer, divisor: checkWhole(`The divisor of vertex buffer "${buffer?.name}"`, divisor, 1) });
  }
  if (resourceIds !== undefined) sources.push({ buffer: resourceIds, divisor: 1, alias: 'resourceId' });
  if (!sources.every(({ buffer }) => buffer instanceof VertexBuffer)) {
    throw new BatchError("A batch's vertices, instances and resource ids must be VertexBuffers.");
  }
  const ids = resourceIds?.format.attributes;
  if (ids !== undefined && (ids.length > 1 || ids[0].fetch !== 'integer')) {
    throw new BatchError(
      `The resource ids in ${resourceIds![STORAGE].label} must be one attribute, fetched as integer.`,
    );
  }
  return sources;
}

export class Batch {
  readonly mode: Mode;
  #buffers: BatchBuffers | undefined = {};
  #sources: Source[] = [];
  /** The buffers that this batch holds a reference to. */
  #held: SharedBuffer[] = [];
  readonly #vertexArrays = new VertexArrayCache();
  readonly #rebased = new RebasedIndices();

  constructor(mode: Mode, buffers: BatchBuffers = {}) {
    this.mode = checkChoice("A batch's mode", mode, MODES);
    this.replace(buffers);
  }

  get buffers(): Readonly<BatchBuffers> {
    if (this.#buffers === undefined) throw new BatchError('Cannot use the batch: it has been released.');
    return this.#buffers;
  }

  /** The vertex array objects in the batch's cache. */
  get vertexArrayCount(): number {
    return this.#vertexArrays.size;
  }

  /** Replaces the kinds of buffer that `changes` names, and empties the cache. `undefined` removes a kind. */
  replace(changes: BatchBuffers): this {
    const buffers = { ...this.buffers, ...changes };
    for (const kind of Object.keys(changes)) {
      checkChoice("A kind of a batch's buffers", kind, {
        vertices: 0,
        instances: 0,
        indices: 0,
        resourceIds: 0,
      } as Record<string, 0>);
    }
    const sources = sourcesOf(buffers);
    if (buffers.indices !== undefined && !(buffers.indices instanceof IndexBuffer)) {
      throw new BatchError("A batch's indices must be an IndexBuffer.");
    }
    const held = [...sources.map(({ buffer }) => buffer), ...listOf(buffers.indices)];
    for (const buffer of held) void buffer[STORAGE];
    for (const buffer of held) buffer.retain();
    this.#vertexArrays.clear();
    this.#rebased.clear();
    for (const buffer of this.#held) if (buffer.references > 0) buffer.release();
    this.#buffers = Object.freeze(buffers);
    this.#sources = sources;
    this.#held = held;
    return this;
  }

  /** Deletes the vertex arrays, and gives up the references to the buffers. */
  release(): void {
    this.replace({ vertices: undefined, instances: undefined, indices: undefined, resourceIds: undefined });
    this.#buffers = undefined;
  }

  draw(shader: Shader, range: DrawRange = {}): void {
    const { first = 0, firstInstance = 0 } = range;
    checkWhole('The first vertex or index', first);
    checkWhole('The first instance', firstInstance);
    const { count = this.#countFrom(first), instanceCount = this.#instancesFrom(firstInstance) } = range;
    this.#run(shader, [{ first, count, firstInstance, instanceCount, baseVertex: 0 }]);
  }

  /** Draws the command that starts `offset` bytes into the buffer. */
  drawIndirect(shader: Shader, buffer: CommandBuffer, { offset }: Pick<CommandRange, 'offset'> = {}): void {
    this.multiDrawIndirect(shader, buffer, { offset, count: 1 });
  }

  multiDrawIndirect(shader: Shader, buffer: CommandBuffer, range: CommandRange = {}): void {
    this.#run(shader, readCommands(buffer, this.buffers.indices === undefined ? 'arrays' : 'elements', range));
  }

  #countFrom(first: number): number {
    const counted = this.buffers.indices ?? this.#sources.find(({ divisor }) => divisor === 0)?.buffer;
    if (counted === undefined) throw new BatchError('A batch with no vertex or index buffer must be given a count.');
    return Math.max(counted.length - first, 0);
  }

  #instancesFrom(first: number): number {
    let count = Infinity;
    for (const { buffer, divisor } of this.#sources) {
      if (divisor > 0) count = Math.min(count, Math.max(buffer.length - first, 0) * divisor);
    }
    return count === Infinity ? 1 : count;
  }

  /** Checks all commands before the first call that changes anything. */
  #run(shader: Shader, commands: Command[]): void {
    void this.buffers;
    if (!(shader instanceof Shader)) throw new BatchError('A batch draws with a Shader: use new Shader(gl, program).');
    const { gl } = shader;
    if (gl.isContextLost()) return;
    const link = shader[LINK];
    const { context } = link;
    for (const buffer of this.#held) buffer[STORAGE].checkUsableIn(context);
    const bindings = this.#vertexArrays.bindingsFor(link) ?? matchInputs(context, link.inputs!, this.#sources);
    for (const command of commands) this.#check(command, bindings);

    gl.useProgram(link.program);
    this.#vertexArrays.bind(link, bindings);
    for (const command of commands) {
      if (command.count === 0 || command.instanceCount === 0) continue;
      this.#vertexArrays.bindBuffers(link, command.firstInstance);
      this.#submit(context, command);
    }
    // Left bound, the cached vertex array would take in the application's next raw calls.
    gl.bindVertexArray(null);
  }

  #check(command: Command, { buffers }: Bindings): void {
    const { first, count, firstInstance, instanceCount } = command;
    checkWhole('The count of a draw', count);
    checkWhole('The end of a draw', first + count);
    checkWhole('The instance count of a draw', instanceCount);
    let available = Infinity;
    for (const { buffer, divisor } of buffers) if (divisor === 0) available = Math.min(available, buffer.length);
    const vertexEnd = this.#vertexEnd(command, available);
    for (const { buffer, divisor } of buffers) {
      const end = divisor === 0 ? vertexEnd : firstInstance + Math.ceil(instanceCount / divisor);
      if (end <= buffer.length) continue;
      throw new BatchError(
        `The draw needs ${end} elements of ${buffer[STORAGE].label}, which has ${buffer.length} in use.`,
      );
    }
  }

  /** One past the highest vertex that the command may read. It scans indices only if their known range is too wide. */
  #vertexEnd({ first, count, baseVertex }: Command, available: number): number {
    const { indices } = this.buffers;
    if (indices === undefined) return first + count;
    const { label } = indices[STORAGE];
    if (first + count > indices.length) {
      throw new BatchError(`The draw needs ${first + count} indices of ${label}, which has ${indices.length}.`);
    }
    let { range } = indices;
    if (range !== undefined && (range[0] + baseVertex < 0 || range[1] + baseVertex >= available)) {
      range = rangeOf(indices.read(first, count));
    }
    if (range === undefined) return 0;
    if (range[0] + baseVertex < 0) {
      throw new BatchError(`A base vertex of ${baseVertex} makes index ${range[0]} of ${label} negative.`);
    }
    return range[1] + baseVertex + 1;
  }

  #submit(context: Context, command: Command): void {
    const { gl } = context;
    const { glMode } = MODES[this.mode];
    const { count, instanceCount, baseVertex } = command;
    let { first } = command;
    let { indices } = this.buffers;
    if (indices === undefined) {
      if (instanceCount === 1) return gl.drawArrays(glMode, first, count);
      return gl.drawArraysInstanced(glMode, first, count, instanceCount);
    }
    if (baseVertex !== 0) [indices, first] = [this.#rebased.get(indices, command), 0];
    const { range } = indices;
    if (range === undefined) return;
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices[STORAGE].upload(context));
    const { glType, bits } = COMPONENTS[indices.type];
    const offset = (first * bits[0]) / 8;
    if (instanceCount === 1) gl.drawRangeElements(glMode, range[0], range[1], count, glType, offset);
    else gl.drawElementsInstanced(glMode, count, glType, offset, instanceCount);
  }
}
