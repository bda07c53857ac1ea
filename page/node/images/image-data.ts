// `ImageData`: pixels that the page can read and write.
import { types } from 'node:util';
import { CLONE, type Cloneable } from '../realm/cloneable.ts';
import type { Realm } from '../realm/realm.ts';
import {
  type Bitmap,
  IMAGE_SOURCE,
  type ImageSource,
  MAX_BITMAP_PIXELS,
  type ReadOptions,
} from '../../images/bitmap.ts';
import { inColorSpace } from '../../images/color-space.ts';
import { enumOption } from './options.ts';

export class ImageData implements Cloneable {
  readonly #realm: Realm;
  readonly #width: number;
  readonly #height: number;
  readonly #data: Uint8ClampedArray;
  readonly #colorSpace: PredefinedColorSpace;

  constructor(realm: Realm, width: number, height: number, settings?: ImageDataSettings);
  /** It keeps `data` itself, which must be an array of the realm. */
  constructor(realm: Realm, data: Uint8ClampedArray, width: number, height?: number, settings?: ImageDataSettings);
  constructor(realm: Realm, ...args: unknown[]) {
    const fail = (name: string, cause: string): never => {
      throw realm.error(name, `Failed to construct 'ImageData': ${cause}.`);
    };
    if (args.length < 2) fail('TypeError', `2 arguments required, but only ${args.length} present`);
    const data = types.isUint8ClampedArray(args[0]) ? (args.shift() as Uint8ClampedArray) : undefined;
    const settings = args[2] as Record<string, unknown> | undefined;
    this.#colorSpace = enumOption(realm, settings, 'colorSpace', ['srgb', 'display-p3']);
    if (enumOption(realm, settings, 'pixelFormat', ['rgba-unorm8', 'rgba-float16']) === 'rgba-float16') {
      realm.environment.faults.add('ImageData does not support the pixelFormat "rgba-float16". Use "rgba-unorm8".');
      fail('NotSupportedError', 'The pixel format rgba-float16 is not supported');
    }

    const width = Number(args[0]) >>> 0;
    if (width === 0) fail('IndexSizeError', 'The source width is zero or not a number');
    const height = data !== undefined && args[1] === undefined ? data.length / 4 / width : Number(args[1]) >>> 0;
    if (data !== undefined) {
      if (data.length === 0) fail('InvalidStateError', 'The input data has zero elements');
      if (data.length % 4 !== 0) fail('InvalidStateError', 'The input data length is not a multiple of 4');
      if (!Number.isInteger(height) || data.length !== 4 * width * height)
        fail('IndexSizeError', 'The input data length is not equal to (4 * width * height)');
    }
    if (height === 0) fail('IndexSizeError', 'The source height is zero or not a number');
    if (width * height > MAX_BITMAP_PIXELS)
      fail('IndexSizeError', `${width}x${height} is more than the limit of ${MAX_BITMAP_PIXELS} pixels`);

    this.#realm = realm;
    this.#width = width;
    this.#height = height;
    this.#data = data ?? new realm.builtIns.Uint8ClampedArray(4 * width * height);
  }

  get width(): number {
    return this.#width;
  }

  get height(): number {
    return this.#height;
  }

  get data(): Uint8ClampedArray {
    return this.#data;
  }

  get colorSpace(): PredefinedColorSpace {
    return this.#colorSpace;
  }

  get pixelFormat(): string {
    return 'rgba-unorm8';
  }

  [IMAGE_SOURCE](): ImageSource {
    return { kind: 'data', read: (options) => this.#read(options) };
  }

  [CLONE](target: Realm): object {
    const data = new target.builtIns.Uint8ClampedArray(this.#attachedData('DataCloneError'));
    return target.create<[Uint8ClampedArray, number, number, ImageDataSettings], ImageData>(
      ImageData,
      data,
      this.#width,
      this.#height,
      { colorSpace: this.#colorSpace },
    );
  }

  /** A copy, since the page may go on writing. */
  #read({ convertColors = true, colorSpace }: ReadOptions = {}): Bitmap {
    const data = new Uint8Array(this.#attachedData('InvalidStateError'));
    const bitmap = { width: this.#width, height: this.#height, data, premultiplied: false };
    if (!convertColors || this.#colorSpace === 'srgb') return bitmap;
    const tagged = { ...bitmap, colorSpace: this.#colorSpace };
    return colorSpace === undefined ? inColorSpace(tagged, 'srgb') : tagged;
  }

  #attachedData(errorName: string): Uint8ClampedArray {
    if (this.#data.length === 0) throw this.#realm.error(errorName, 'The source data has been detached.');
    return this.#data;
  }
}
