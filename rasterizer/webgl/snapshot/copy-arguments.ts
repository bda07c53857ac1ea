// Copies a call's arguments, since the program goes on to change its arrays. Some programs pass their whole heap with an
// offset, so only the part that the call can use is kept.
import { bytesOf } from '../bindings/bytes.ts';
import { classOf, isBufferSource } from '../bindings/idl.ts';
import type { Context } from '../context/context.ts';
import { COMPONENTS, PIXEL_TYPES } from '../images/client-formats.ts';
import { isPicture, type Picture, readPicture } from '../images/picture.ts';
import { arrayClass } from './arrays.ts';

/** What all typed arrays have in common. */
type Elements = Uint8Array;

/** Where the width is among the arguments of a call that moves pixels, and the number of dimensions. */
const PIXEL_TRANSFERS: Record<string, [sizeAt: number, dimensions: number] | undefined> = {
  texImage2D: [3, 2],
  texSubImage2D: [4, 2],
  texImage3D: [3, 3],
  texSubImage3D: [5, 3],
  readPixels: [2, 2],
};

/** At least as many as the call uses. The format and the type come just before the array. */
function bytesMoved(context: Context, method: string, args: number[], arrayAt: number): number {
  const [sizeAt, dimensions] = PIXEL_TRANSFERS[method]!;
  const [width, height, depth = 1] = args.slice(sizeAt, sizeAt + dimensions);
  const layout = method === 'readPixels' ? context.pack : context.unpack;
  const type = PIXEL_TYPES[args[arrayAt - 1]] as (typeof PIXEL_TYPES)[number] | undefined;
  const channels = type?.packed ? 1 : ((COMPONENTS[args[arrayAt - 2]] as string | undefined)?.length ?? 4);
  const rowBytes = Math.max(layout.rowLength, layout.skipPixels + width) * channels * (type?.bytes ?? 4);
  const rows = (layout.skipImages + depth) * Math.max(layout.imageHeight, height) + layout.skipRows;
  return Math.ceil(rowBytes / layout.alignment) * layout.alignment * rows;
}

/** The part of the array at `at` that the call can use. It sets the offset among `args` to 0. */
function usedPart(context: Context, method: string, args: unknown[], at: number): Elements {
  const array = args[at] as Elements;
  const numbers = args as number[];
  const offsetAt = method === 'bufferData' ? at + 2 : at + 1;
  const offset = numbers.at(offsetAt) ?? 0;
  let length = numbers.at(offsetAt + 1) ?? 0;
  if (method in PIXEL_TRANSFERS) length = Math.ceil(bytesMoved(context, method, numbers, at) / array.BYTES_PER_ELEMENT);
  else if (method.startsWith('multiDraw')) length = numbers.at(-1)!;
  else if (method.startsWith('clearBuffer')) length = 4;
  // A range that reaches outside its array is an error, and must stay one.
  if (offset < 0 || length < 0 || offset > array.length) return array;
  if (offsetAt < args.length) args[offsetAt] = 0;
  return array.subarray(offset, length === 0 ? undefined : offset + length);
}

function copyElements(context: Context, method: string, args: unknown[], at: number): object {
  const isWhole = at === args.length - 1 && !(method in PIXEL_TRANSFERS);
  const part = isWhole ? (args[at] as Elements) : usedPart(context, method, args, at);
  const name: string = part[Symbol.toStringTag];
  const Class = arrayClass(name);
  // What an array held before a call reads into it is of no account.
  if (method === 'readPixels' || method === 'getBufferSubData') return new Class(new ArrayBuffer(part.byteLength));
  return Class.name === name && part.length > 0 ? new Class(part) : new Class(bytesOf(part).slice().buffer);
}

/** It is converted to the texture's colour space, so a replay needs no `unpackColorSpace`. */
function copyPicture({ settings }: Context, picture: Picture): object {
  const { format, bytes } = readPicture(picture, false, settings.unpackColorSpace ?? 'srgb');
  const { buffer } = bytes.slice();
  const data = format.encoding === 'float' ? new Float32Array(buffer) : new Uint8Array(buffer);
  return { width: picture.width, height: picture.height, data };
}

/** Replaces the object at `at`, which is none of WebGL's, with a copy. */
export function copyArgument(context: Context, method: string, args: unknown[], at: number): void {
  const value = args[at];
  if (Array.isArray(value)) args[at] = method === 'transformFeedbackVaryings' ? value : value.map(Number);
  else if (ArrayBuffer.isView(value) && 'length' in value) args[at] = copyElements(context, method, args, at);
  else if (isBufferSource(value)) {
    const { buffer } = bytesOf(value).slice();
    args[at] = classOf(value) === 'DataView' ? new DataView(buffer) : buffer;
  } else if (isPicture(value)) args[at] = copyPicture(context, value);
}
