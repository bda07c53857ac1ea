// Filling textures with compressed blocks, which are decoded at once.
import { GL } from '../../../core/formats/enums.ts';
import { bytesOfElements } from '../../bindings/bytes.ts';
import { int, int64, optional, uint, view, type Converter } from '../../bindings/idl.ts';
import { command, type Call, type Module, type Overloads } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkNotNegative, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { compressedLength, decodeBlocks, type BlockKind } from '../../images/compression/blocks.ts';
import type { CompressionRules } from '../../images/compression/formats.ts';
import type { Box, Size } from '../../images/convert.ts';
import { textureFormats, type InternalFormat } from '../../images/internal-formats.ts';
import { texelsToWrite, type ImageStore } from '../../images/store.ts';
import { checkNoPixelBuffer, pixelBufferBytes } from './pixel-store.ts';
import {
  addressLevel,
  checkDefinable,
  checkLevelSize,
  defineLevel,
  levelContaining,
  wholeBox,
} from './texture-levels.ts';
import type { Dimensions } from './texture-levels.ts';

type Upload = (context: Context, numbers: number[], data: Uint8Array) => void;

function compressedFormat(context: Context, id: number): [InternalFormat, BlockKind & CompressionRules] {
  const format = textureFormats(context, (entry) => entry.id === id).at(0);
  if (!format?.blocks) throw invalidEnum('compressed format', id);
  return [format, format.blocks];
}

function checkLength(kind: BlockKind, size: Size, data: Uint8Array): void {
  const length = compressedLength(kind, size);
  if (data.length !== length) throw invalidValue(`the blocks take ${length} bytes, but there are ${data.length}`);
}

function decodeInto(
  { device }: Context,
  { image, blocks }: ImageStore,
  box: Box,
  kind: BlockKind,
  data: Uint8Array,
): void {
  if (image === null) return;
  decodeBlocks(kind, data, box, texelsToWrite(device, image, box));
  blocks!.write(box, data);
}

function image(dimensions: Dimensions): Upload {
  return (context, [target, level, id, width, height, ...rest], data) => {
    const [depth, border] = dimensions === 3 ? rest : [1, ...rest];
    const size = { width, height, depth };
    const address = addressLevel(context, dimensions, target, level);
    const [format, kind] = compressedFormat(context, id);
    checkLevelSize(context, address, size, border);
    checkLength(kind, size, data);
    checkDefinable(address, format, size);
    decodeInto(context, defineLevel(context, address, format, size), wholeBox(size), kind, data);
  };
}

function subImage(dimensions: Dimensions): Upload {
  return (context, [target, level, x, y, ...rest], data) => {
    const [z, width, height, depth, id] = dimensions === 3 ? rest : [0, rest[0], rest[1], 1, rest[2]];
    const box = { x, y, z, width, height, depth };
    const address = addressLevel(context, dimensions, target, level);
    const [format, kind] = compressedFormat(context, id);
    if (!kind.allowsSubImages) throw invalidOperation('an image of that format can only be replaced as a whole');
    const store = levelContaining(address, box);
    if (store.format !== format) throw invalidOperation('the texture has another format');
    checkLength(kind, box, data);
    const isWhole = (start: number, length: number, side: number, block: number): boolean =>
      start % block === 0 && (length % block === 0 || start + length === side);
    if (!isWhole(x, width, store.width, kind.width) || !isWhole(y, height, store.height, kind.height)) {
      throw invalidOperation('the box cuts through blocks');
    }
    decodeInto(context, store, box, kind, data);
  };
}

/** The forms of a call whose data follow `count` numbers. */
function forms(version: 1 | 2, count: number, upload: Upload): Overloads {
  const form = <Tail extends unknown[]>(
    tail: Converter<unknown>[],
    read: (context: Context, ...args: Tail) => Uint8Array,
  ): Call =>
    command<unknown[]>([...Array<Converter<number>>(count).fill(int), ...tail], (context, ...args) =>
      upload(context, args.slice(0, count) as number[], read(context, ...(args.slice(count) as Tail))),
    );
  const range = version === 2 ? [optional(int64, 0), optional(uint, 0)] : [];
  const fromArray = form([view, ...range], (context, array: ArrayBufferView, start: number = 0, length: number = 0) => {
    checkNoPixelBuffer(context, 'unpack');
    return bytesOfElements(array, start, length);
  });
  const fromBuffer = form([int, int64], (context, size: number, offset: number) => {
    const bytes = pixelBufferBytes(context, 'unpack', offset);
    checkNotNegative('size', size);
    if (size > bytes.length) throw invalidOperation('the blocks reach outside the buffer');
    return bytes.subarray(0, size);
  });
  return (args) =>
    version === 2 && args.length === count + 2 && !ArrayBuffer.isView(args[count]) ? fromBuffer : fromArray;
}

export const compressedTextures: Module = {
  webgl1: {
    calls: { compressedTexImage2D: forms(1, 6, image(2)), compressedTexSubImage2D: forms(1, 7, subImage(2)) },
    parameters: {
      [GL.COMPRESSED_TEXTURE_FORMATS]: (context) =>
        Uint32Array.from(
          textureFormats(context, ({ blocks }) => blocks !== undefined),
          ({ id }) => id,
        ),
    },
  },
  webgl2: {
    calls: {
      compressedTexImage2D: forms(2, 6, image(2)),
      compressedTexSubImage2D: forms(2, 7, subImage(2)),
      compressedTexImage3D: forms(2, 7, image(3)),
      compressedTexSubImage3D: forms(2, 9, subImage(3)),
    },
  },
};
