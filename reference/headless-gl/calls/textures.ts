// Texture uploads and readPixels: the overloads, conversions and size checks that a browser does before ANGLE.
import { tightlyPacked, UNPACK_STATE } from '../../measure/state.ts';
import { Unsupported } from '../../reference.ts';
import { raise, succeeds, type Native } from '../native.ts';
import { selectBytes } from './arrays.ts';
import { words, type GLObject, type Methods, type Objects } from './objects.ts';
import { convertImage, convertRows, fitsType, layoutOf, pixelFormatOf, storeParameter } from './pixels.ts';
import type { Conversion, PixelFormat } from './pixels.ts';

const [RGBA32F, RGB32F] = [0x8814, 0x8815];

/** For each upload: where its size and its format are among the arguments. The type and the source come next. */
const UPLOADS = {
  texImage2D: { sizeAt: 3, dimensions: 2, formatAt: 6 },
  texSubImage2D: { sizeAt: 4, dimensions: 2, formatAt: 6 },
  texImage3D: { sizeAt: 3, dimensions: 3, formatAt: 7 },
  texSubImage3D: { sizeAt: 5, dimensions: 3, formatAt: 8 },
};

/** Where the methods that size a 2D level have its number and its width; without a number they size level 0. */
const SIZING: Record<string, { levelAt?: number; sizeAt: number } | undefined> = {
  texImage2D: { levelAt: 1, sizeAt: 3 },
  texImage3D: { levelAt: 1, sizeAt: 3 },
  copyTexImage2D: { levelAt: 1, sizeAt: 5 },
  texStorage2D: { sizeAt: 3 },
  texStorage3D: { sizeAt: 3 },
};

const ON_BOUND_TEXTURE = `
  copyTexImage2D copyTexSubImage2D copyTexSubImage3D generateMipmap texParameterf texParameteri texStorage2D
  texStorage3D`;
const COMPRESSED = 'compressedTexImage2D compressedTexImage3D compressedTexSubImage2D compressedTexSubImage3D';

class Transfers {
  readonly conversion: Conversion = { flipY: false, premultiply: false };
  readonly #gl: Native;
  readonly #objects: Objects;
  readonly #webgl2: boolean;

  constructor(gl: Native, objects: Objects, webgl2: boolean) {
    this.#gl = gl;
    this.#objects = objects;
    this.#webgl2 = webgl2;
  }

  /** OpenGL has a texture 0 to fall back on, and WebGL has none. */
  onBoundTexture(name: string, args: any[]): unknown {
    const gl = this.#gl;
    const texture = this.#boundTexture(args[0]);
    if (texture === null) return raise(gl, gl.INVALID_OPERATION);
    const sizing = SIZING[name];
    if (sizing === undefined) return gl[name](...args);
    if (succeeds(gl, () => gl[name](...args)) && texture !== undefined) {
      const level = sizing.levelAt === undefined ? 0 : args[sizing.levelAt];
      if (level === 0) texture.sizes.length = 0;
      texture.sizes[level] = [args[sizing.sizeAt], args[sizing.sizeAt + 1]];
    }
    return null;
  }

  upload(name: keyof typeof UPLOADS, given: any[]): unknown {
    const gl = this.#gl;
    const { sizeAt, dimensions, formatAt } = UPLOADS[name];
    const args = [...given];
    const isSizeImplied = dimensions === 2 && given.length < 9;
    if (isSizeImplied) {
      const { width, height } = given.at(-1);
      args.splice(sizeAt, 0, width, height, ...(name === 'texImage2D' ? [0] : []));
    }
    const [source, offset = 0] = args.splice(formatAt + 2);
    const size = args.slice(sizeAt, sizeAt + dimensions);
    const format = pixelFormatOf(gl, args[formatAt], args[formatAt + 1]);
    if (format === null) return raise(gl, gl.INVALID_ENUM);
    if (name === 'texImage2D' && format.type === 'FLOAT' && [gl.RGBA, gl.RGB, gl.RG, gl.RED].includes(args[2])) {
      // Given an unsized format here, the binding would make the texture immutable.
      if (this.#webgl2) return raise(gl, gl.INVALID_OPERATION);
      args[2] = args[2] === gl.RGBA ? RGBA32F : RGB32F;
    }
    const send = (bytes?: Uint8Array): unknown => this.onBoundTexture(name, [...args, bytes]);

    if (!this.#usesBufferRightly('UNPACK', source)) return raise(gl, gl.INVALID_OPERATION);
    if (source === null || source === undefined) return name.includes('Sub') ? raise(gl, gl.INVALID_VALUE) : send();
    if (typeof source === 'number') return this.#converts() ? raise(gl, gl.INVALID_OPERATION) : send();
    if (!ArrayBuffer.isView(source)) return this.#uploadImage(source, size, format, send);

    const bytes = selectBytes(source, this.#webgl2 ? offset : 0);
    const layout = layoutOf(gl, 'UNPACK', format.pixelBytes, size);
    if (bytes === null || !fitsType(source, format) || bytes.length < layout.end) {
      return raise(gl, gl.INVALID_OPERATION);
    }
    if (dimensions === 3) return this.#converts() ? raise(gl, gl.INVALID_OPERATION) : send(bytes.slice());
    if (!this.#converts() || layout.end === 0) return send(bytes);
    const converted = convertRows(bytes, layout, size, format, this.conversion);
    return tightlyPacked(gl, UNPACK_STATE, () => send(converted));
  }

  readPixels(rectangle: number[], format: number, type: number, destination: any, offset = 0): unknown {
    const gl = this.#gl;
    if (destination === null) return raise(gl, gl.INVALID_VALUE);
    if (!this.#usesBufferRightly('PACK', destination)) return raise(gl, gl.INVALID_OPERATION);
    if (typeof destination === 'number') return gl.readPixels(...rectangle, format, type);
    const pixelFormat = pixelFormatOf(gl, format, type);
    if (pixelFormat === null) return raise(gl, gl.INVALID_ENUM);
    const bytes = selectBytes(destination, this.#webgl2 ? offset : 0);
    if (bytes === null) return raise(gl, gl.INVALID_VALUE);
    const { end } = layoutOf(gl, 'PACK', pixelFormat.pixelBytes, rectangle.slice(2));
    if (!fitsType(destination, pixelFormat) || bytes.length < end) return raise(gl, gl.INVALID_OPERATION);
    return gl.readPixels(...rectangle, format, type, bytes);
  }

  #uploadImage(image: ImageData, size: number[], format: PixelFormat, send: (bytes: Uint8Array) => unknown): unknown {
    const gl = this.#gl;
    const [width, height, depth = 1] = size;
    const [left, top] = ['UNPACK_SKIP_PIXELS', 'UNPACK_SKIP_ROWS'].map((name) => storeParameter(gl, name));
    const slices = depth - 1 + (size.length === 3 ? storeParameter(gl, 'UNPACK_SKIP_IMAGES') : 0);
    const sliceHeight = Math.max(height, storeParameter(gl, 'UNPACK_IMAGE_HEIGHT'));
    if (left + width > image.width || top + slices * sliceHeight + height > image.height) {
      return raise(gl, gl.INVALID_OPERATION);
    }
    const bytes = convertImage(gl, image, format, this.conversion);
    // The skips select a part of an image, whose rows have their own length and no padding.
    return tightlyPacked(gl, ['UNPACK_ALIGNMENT', 'UNPACK_ROW_LENGTH'], () => {
      if (width !== image.width) gl.pixelStorei(gl.UNPACK_ROW_LENGTH, image.width);
      return send(bytes);
    });
  }

  #converts(): boolean {
    return this.conversion.flipY || this.conversion.premultiply;
  }

  /** An offset needs a pixel buffer, and anything else needs none. */
  #usesBufferRightly(store: 'PACK' | 'UNPACK', pixels: unknown): boolean {
    const isOffset = typeof pixels === 'number';
    if (isOffset !== (storeParameter(this.#gl, `PIXEL_${store}_BUFFER_BINDING`) !== 0)) return false;
    if (isOffset && pixels !== 0) throw new Unsupported('it reaches a pixel buffer only at offset 0');
    return true;
  }

  /** Undefined for a target that does not exist, which ANGLE reports. */
  #boundTexture(target: number): GLObject | null | undefined {
    const gl = this.#gl;
    const isFace = target >= gl.TEXTURE_CUBE_MAP_POSITIVE_X && target <= gl.TEXTURE_CUBE_MAP_NEGATIVE_Z;
    const kind = isFace ? 'CUBE_MAP' : ['2D', 'CUBE_MAP', '3D', '2D_ARRAY'].find((k) => gl[`TEXTURE_${k}`] === target);
    return kind === undefined ? kind : this.#objects.find('Texture', gl.getParameter(gl[`TEXTURE_BINDING_${kind}`]));
  }
}

/** `conversion` is the state of the two unpack flags, which the binding must not see: it applies them wrongly. */
export function textureMethods(gl: Native, objects: Objects, webgl2: boolean): [Methods, Conversion] {
  const transfers = new Transfers(gl, objects, webgl2);
  const methods: Methods = {
    pixelStorei(name, value) {
      if (name === gl.UNPACK_FLIP_Y_WEBGL) transfers.conversion.flipY = Boolean(value);
      else if (name === gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL) transfers.conversion.premultiply = Boolean(value);
      else gl.pixelStorei(name, value);
    },
    readPixels: (x, y, width, height, format, type, destination, offset) =>
      transfers.readPixels([x, y, width, height], format, type, destination, offset),
  };
  for (const name of Object.keys(UPLOADS)) methods[name] = (...args) => transfers.upload(name as any, args);
  for (const name of words(ON_BOUND_TEXTURE)) methods[name] = (...args) => transfers.onBoundTexture(name, args);
  // No compressed format is offered.
  for (const name of words(COMPRESSED)) methods[name] = () => raise(gl, gl.INVALID_ENUM);
  return [methods, transfers.conversion];
}
