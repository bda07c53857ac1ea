// Buffer objects: binding them, filling them and reading them back.
import { GL } from '../../../core/formats/enums.ts';
import type { Contents } from '../../../device/index.ts';
import { bytesOf, bytesOfElements } from '../../bindings/bytes.ts';
import { bufferSource, instance, int64, isBufferSource, nullable, optional, uint, view } from '../../bindings/idl.ts';
import { command, creator, getter, type Call, type Feature, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, checkNotNegative, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { WebGLBuffer } from '../../objects/buffer.ts';
import { checkUsable, isDeletable, isLive, swapReference } from '../../objects/object.ts';

/** Each target, with the parameter that reports its binding. */
const WEBGL1_TARGETS = {
  [GL.ARRAY_BUFFER]: GL.ARRAY_BUFFER_BINDING,
  [GL.ELEMENT_ARRAY_BUFFER]: GL.ELEMENT_ARRAY_BUFFER_BINDING,
};
const WEBGL2_TARGETS = {
  ...WEBGL1_TARGETS,
  [GL.COPY_READ_BUFFER]: GL.COPY_READ_BUFFER_BINDING,
  [GL.COPY_WRITE_BUFFER]: GL.COPY_WRITE_BUFFER_BINDING,
  [GL.PIXEL_PACK_BUFFER]: GL.PIXEL_PACK_BUFFER_BINDING,
  [GL.PIXEL_UNPACK_BUFFER]: GL.PIXEL_UNPACK_BUFFER_BINDING,
  [GL.TRANSFORM_FEEDBACK_BUFFER]: GL.TRANSFORM_FEEDBACK_BUFFER_BINDING,
  [GL.UNIFORM_BUFFER]: GL.UNIFORM_BUFFER_BINDING,
};

const WEBGL1_USAGES = [GL.STREAM_DRAW, GL.STATIC_DRAW, GL.DYNAMIC_DRAW];
const WEBGL2_USAGES = [
  ...WEBGL1_USAGES,
  ...[GL.STREAM_READ, GL.STATIC_READ, GL.DYNAMIC_READ, GL.STREAM_COPY, GL.STATIC_COPY, GL.DYNAMIC_COPY],
];

export const bufferOrNull = nullable(instance(WebGLBuffer));

function checkTarget(context: Context, target: number): void {
  if (!(target in (context.version === 1 ? WEBGL1_TARGETS : WEBGL2_TARGETS)))
    throw invalidEnum('buffer target', target);
}

export function bufferAt(context: Context, target: number): WebGLBuffer | null {
  return target === GL.ELEMENT_ARRAY_BUFFER ? context.vertexArray.indexBuffer : (context.buffers.get(target) ?? null);
}

function boundBuffer(context: Context, target: number): WebGLBuffer {
  checkTarget(context, target);
  const buffer = bufferAt(context, target);
  if (buffer === null) throw invalidOperation('no buffer is bound to the target');
  return buffer;
}

const DOUBLY_BOUND = 'a buffer that transform feedback writes to is also bound elsewhere';

/** For any use of a buffer but capture (WebGL 2.0, "Preventing undefined behavior with Transform Feedback"). */
export function checkNotCaptureTarget(context: Context, buffer: WebGLBuffer): void {
  if (context.transformFeedback.bindings.has(buffer)) throw invalidOperation(DOUBLY_BOUND);
}

/** The same rule, for a buffer that is reached through transform feedback's own binding points. */
export function checkOnlyCaptureTarget(context: Context, buffer: WebGLBuffer): void {
  const elsewhere =
    [...context.buffers].some(([target, bound]) => bound === buffer && target !== GL.TRANSFORM_FEEDBACK_BUFFER) ||
    context.uniformBuffers.has(buffer) ||
    context.vertexArray.attributes.some(({ source }) => source === buffer);
  if (elsewhere) throw invalidOperation(DOUBLY_BOUND);
}

/** The buffer of a target, for a call that reads or writes its contents. */
function usedBuffer(context: Context, target: number): WebGLBuffer {
  const buffer = boundBuffer(context, target);
  for (const { bindings } of context.activeFeedbacks) {
    if (bindings.has(buffer)) throw invalidOperation('active transform feedback writes to the buffer');
  }
  if (target !== GL.TRANSFORM_FEEDBACK_BUFFER) checkNotCaptureTarget(context, buffer);
  else if (context.transformFeedback.bindings.has(buffer)) checkOnlyCaptureTarget(context, buffer);
  return buffer;
}

function checkRange(buffer: WebGLBuffer, offset: number, size: number): void {
  checkNotNegative('offset', offset);
  checkNotNegative('size', size);
  if (offset + size > buffer.size) throw invalidValue(`the range ends past the buffer's ${buffer.size} bytes`);
}

export function bindBuffer(context: Context, target: number, buffer: WebGLBuffer | null): void {
  checkUsable(context.owner, buffer);
  checkTarget(context, target);
  const forIndices = target === GL.ELEMENT_ARRAY_BUFFER;
  if (buffer !== null) {
    const content = forIndices ? 'indices' : 'other';
    buffer.content ??= content;
    if (buffer.content !== content && target !== GL.COPY_READ_BUFFER && target !== GL.COPY_WRITE_BUFFER) {
      throw invalidOperation('one buffer cannot hold both indices and other data');
    }
  }
  const { device, vertexArray } = context;
  if (forIndices) vertexArray.indexBuffer = swapReference(device, vertexArray.indexBuffer, buffer);
  else context.buffers.set(target, buffer);
}

function deleteBuffer(context: Context, buffer: WebGLBuffer | null): void {
  if (!isDeletable(context.owner, buffer)) return;
  for (const [target, bound] of context.buffers) if (bound === buffer) context.buffers.delete(target);
  for (const holder of [context.vertexArray, context.uniformBuffers, context.transformFeedback.bindings]) {
    holder.detach(context.device, (attached) => attached === buffer);
  }
  buffer.markDeleted(context.device);
}

function allocate(context: Context, target: number, size: number, usage: number, contents?: Contents): WebGLBuffer {
  const buffer = usedBuffer(context, target);
  checkEnum('usage', usage, context.version === 1 ? WEBGL1_USAGES : WEBGL2_USAGES);
  checkNotNegative('size', size);
  buffer.allocate(context.device, size, contents);
  buffer.usage = usage;
  return buffer;
}

function fill(context: Context, target: number, bytes: Uint8Array, usage: number): void {
  allocate(context, target, bytes.length, usage, 'overwritten').write(context.device).set(bytes);
}

function update(context: Context, target: number, offset: number, bytes: Uint8Array): void {
  const buffer = usedBuffer(context, target);
  checkRange(buffer, offset, bytes.length);
  buffer.write(context.device, offset, offset + bytes.length).set(bytes);
}

const dataOfSize = command([uint, int64, uint], (context, target, size, usage) => {
  allocate(context, target, size, usage);
});
const dataFromSource = command([uint, nullable(bufferSource), uint], (context, target, data, usage) => {
  if (data === null) throw invalidValue('the data is null');
  fill(context, target, bytesOf(data), usage);
});
const dataFromElements = command(
  [uint, view, uint, int64, optional(uint, 0)],
  (context, target, data, usage, start, length) => fill(context, target, bytesOfElements(data, start, length), usage),
);
const subDataFromSource = command([uint, int64, bufferSource], (context, target, offset, data) =>
  update(context, target, offset, bytesOf(data)),
);
const subDataFromElements = command(
  [uint, int64, view, int64, optional(uint, 0)],
  (context, target, offset, data, start, length) =>
    update(context, target, offset, bytesOfElements(data, start, length)),
);

function bufferData([, data]: readonly unknown[]): Call {
  return data === null || data === undefined || isBufferSource(data) ? dataFromSource : dataOfSize;
}

function bindingParameters(targets: Record<number, number>): Feature['parameters'] {
  return Object.fromEntries(
    Object.entries(targets).map(([target, binding]) => [binding, (context: Context) => bufferAt(context, +target)]),
  );
}

export const buffers: Module = {
  webgl1: {
    calls: {
      createBuffer: creator((context) => new WebGLBuffer(context.owner)),
      deleteBuffer: command([bufferOrNull], deleteBuffer),
      isBuffer: getter([bufferOrNull], ({ owner }, buffer) => isLive(owner, buffer) && buffer.content !== null, false),
      bindBuffer: command([uint, bufferOrNull], bindBuffer),
      bufferData,
      bufferSubData: subDataFromSource,
      getBufferParameter: getter([uint, uint], (context, target, name) => {
        checkEnum('buffer parameter', name, [GL.BUFFER_SIZE, GL.BUFFER_USAGE]);
        return boundBuffer(context, target)[name === GL.BUFFER_SIZE ? 'size' : 'usage'];
      }),
    },
    parameters: bindingParameters(WEBGL1_TARGETS),
  },
  webgl2: {
    calls: {
      bufferData: (args) => (args.length > 3 ? dataFromElements : bufferData(args)),
      bufferSubData: (args) => (args.length > 3 ? subDataFromElements : subDataFromSource),
      getBufferSubData: command(
        [uint, int64, view, optional(int64, 0), optional(uint, 0)],
        (context, target, offset, destination, start, length) => {
          const buffer = usedBuffer(context, target);
          const bytes = bytesOfElements(destination, start, length);
          checkRange(buffer, offset, bytes.length);
          bytes.set(buffer.read(context.device).subarray(offset, offset + bytes.length));
        },
      ),
      copyBufferSubData: command(
        [uint, uint, int64, int64, int64],
        (context, readTarget, writeTarget, from, to, size) => {
          const source = usedBuffer(context, readTarget);
          const destination = usedBuffer(context, writeTarget);
          checkRange(source, from, size);
          checkRange(destination, to, size);
          if (source === destination && Math.abs(from - to) < size) throw invalidValue('the two ranges overlap');
          if (source.content !== destination.content) throw invalidOperation('only one of the buffers holds indices');
          destination.write(context.device, to, to + size).set(source.read(context.device).subarray(from, from + size));
        },
      ),
    },
    parameters: bindingParameters(WEBGL2_TARGETS),
  },
};
