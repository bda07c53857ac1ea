// Gives one of our contexts the parts of a captured frame's start that no call of WebGL can set to the bit. The package
// does not export it. It loads next to nothing of the rasterizer, since replays on other implementations import it too.
import type { Attachment } from './core/descriptions/draw.ts';
import type { Context, ContextHandle } from './webgl/context/context.ts';
import { CONTEXT } from './webgl/context/key.ts';
import { clientFormat } from './webgl/images/client-formats.ts';
import { convertPixels, packedPixels, pixelsOfImage } from './webgl/images/convert.ts';
import { formatStoredAs } from './webgl/images/internal-formats.ts';

export { nearestRule } from './core/descriptions/rules.ts';

/** The arguments do not fit the state of the context. */
export class RestoreError extends Error {}

type Aspect = 'color' | 'depth' | 'stencil';
type Shape = [width: number, height: number, samples: number];

/** Of the draw framebuffer, which need not be complete. */
function attachmentOf({ framebuffers, drawingBuffer }: Context, aspect: Aspect): Attachment | null {
  if (framebuffers.draw === null) return aspect === 'color' ? drawingBuffer.colors[0] : drawingBuffer[aspect];
  const [attached] = framebuffers.draw.attachments.values();
  if (attached === undefined) return null;
  const { object, level, face, layer } = attached;
  const image = ('level' in object ? object.level(level, face) : object.store)?.image;
  return image && layer < image.depth ? { image, layer } : null;
}

/** An image of one sample takes the first of several. */
function checkedTarget(context: Context, aspect: Aspect, [width, height, samples]: Shape): Attachment {
  const target = attachmentOf(context, aspect);
  if (target === null) throw new RestoreError(`the bound framebuffer has no ${aspect} buffer`);
  const { image } = target;
  if (image.width !== width || image.height !== height || image.samples > samples) {
    throw new RestoreError(`the ${aspect} buffer is not ${width}x${height} with ${samples} samples`);
  }
  return target;
}

function checkLength(array: ArrayBufferView, [width, height, samples]: Shape, texelBytes: number): void {
  if (array.byteLength !== width * height * samples * texelBytes) {
    throw new RestoreError(`${array.byteLength} bytes do not make ${width}x${height} texels of ${samples} samples`);
  }
}

function writeColor(context: Context, shape: Shape, id: number, array: ArrayBufferView): void {
  const { image, layer } = checkedTarget(context, 'color', shape);
  const { id: storedId, format, types } = formatStoredAs(image.format);
  if (id !== storedId || image.format.channels.length === 0) throw new RestoreError('the buffer has another format');
  const client = clientFormat(format, types[0]);
  checkLength(array, shape, client.bytes);
  const { width, height, samples, samplePitch, slicePitch } = image;
  const from = packedPixels(client, new Uint8Array(array.buffer, array.byteOffset, array.byteLength), width, height);
  const to = {
    ...pixelsOfImage(image, context.device.write(image)),
    start: layer * slicePitch,
    slicePitch: samplePitch,
  };
  convertPixels(from, to, { width, height, depth: samples });
}

function writeBits(
  context: Context,
  aspect: 'depth' | 'stencil',
  shape: Shape,
  bits: number,
  values: Uint8Array | Uint32Array,
): void {
  const { image, layer } = checkedTarget(context, aspect, shape);
  const { width, height, samples, format, rowPitch, samplePitch, slicePitch } = image;
  const channel = format[aspect];
  if (channel?.bits !== bits) throw new RestoreError(`the buffer has no ${aspect} of ${bits} bits`);
  checkLength(values, shape, values.BYTES_PER_ELEMENT);
  const bytes = context.device.write(image);
  for (let row = 0, index = 0; row < height * samples; row++) {
    let at =
      layer * slicePitch + Math.floor(row / height) * samplePitch + (row % height) * rowPitch + channel.offset / 8;
    for (let x = 0; x < width; x++, index++, at += format.bytes) {
      for (let byte = 0; byte < bits / 8; byte++) bytes[at + byte] = values[index] >>> (8 * byte);
    }
  }
}

/** docs/reference/recording-format.md describes these. A recording's reader has checked the types of the arguments. */
export interface Restorer {
  writeColor(...args: [...Shape, id: number, format: number, type: number, texels: ArrayBufferView]): void;
  writeDepth(...args: [...Shape, bits: number, values: Uint32Array]): void;
  writeStencil(...args: [...Shape, values: Uint8Array]): void;
  addToQuery(target: number, count: number): void;
  advanceFeedback(vertices: number): void;
}

/** Undefined if `gl` is another implementation's. */
export function restorerOf(gl: object): Restorer | undefined {
  const context = (gl as Partial<ContextHandle>)[CONTEXT];
  if (context === undefined) return undefined;
  return {
    writeColor: (width, height, samples, id, _format, _type, texels) =>
      writeColor(context, [width, height, samples], id, texels),
    writeDepth: (width, height, samples, bits, values) =>
      writeBits(context, 'depth', [width, height, samples], bits, values),
    writeStencil: (width, height, samples, values) =>
      writeBits(context, 'stencil', [width, height, samples], 8, values),
    addToQuery(target, count) {
      const query = [...context.activeQueries.values()].find((active) => active.target === target);
      if (query === undefined) throw new RestoreError('no query is active for the target');
      query.start -= count;
    },
    advanceFeedback(vertices) {
      const { capture } = context.transformFeedback;
      if (capture === null) throw new RestoreError('transform feedback is not active');
      capture.verticesWritten += vertices;
    },
  };
}
