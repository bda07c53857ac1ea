// WebGL has no buffer textures, so an attribute reaches texelFetch as a 2D texture: a texel a vector, row by row.
import { discard, type Context, type GL } from '../context.ts';
import { BatchError } from '../errors.ts';
import { totals } from './storage.ts';
import { scalarKindOf, type Attribute } from './vertex-format.ts';

/** Every WebGL 2 implementation allows this width. */
const MAX_WIDTH = 2048;

const TEXEL_FORMATS = {
  float: { internalFormat: 'RGBA32F', format: 'RGBA', type: 'FLOAT', array: Float32Array, prefix: '' },
  int: { internalFormat: 'RGBA32I', format: 'RGBA_INTEGER', type: 'INT', array: Int32Array, prefix: 'i' },
  uint: { internalFormat: 'RGBA32UI', format: 'RGBA_INTEGER', type: 'UNSIGNED_INT', array: Uint32Array, prefix: 'u' },
} as const;

/** GLSL ES 3.00 that defines `fetchElement(sampler, index)` for data textures of all three kinds. */
export const FETCH_ELEMENT_GLSL: string = Object.values(TEXEL_FORMATS)
  .map(
    ({ prefix }) => `
highp ${prefix}vec4 fetchElement(highp ${prefix}sampler2D data, highp int index) {
  highp int width = textureSize(data, 0).x;
  return texelFetch(data, ivec2(index % width, index / width), 0);
}
`,
  )
  .join('');

const UNPACK_PARAMETERS = [
  'UNPACK_FLIP_Y_WEBGL',
  'UNPACK_PREMULTIPLY_ALPHA_WEBGL',
  'UNPACK_ROW_LENGTH',
  'UNPACK_SKIP_ROWS',
  'UNPACK_SKIP_PIXELS',
] as const;

/** Keeps what the application set for its own images from changing the data. */
function withPlainUnpacking({ gl, isHeadlessGl }: Context, upload: () => void): void {
  const changed = UNPACK_PARAMETERS.map((name) => [gl[name], Number(gl.getParameter(gl[name]))]).filter(
    ([, value]) => value !== 0,
  );
  const source: WebGLBuffer | null = isHeadlessGl ? null : gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING);
  for (const [parameter] of changed) gl.pixelStorei(parameter, 0);
  if (source !== null) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  upload();
  if (source !== null) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, source);
  for (const [parameter, value] of changed) gl.pixelStorei(parameter, value);
}

export class DataTexture {
  /** The version of the buffer that the texture shows. */
  version: number | undefined;
  readonly handle: WebGLTexture;
  #bytes = 0;

  constructor(readonly context: Context) {
    this.handle = context.gl.createTexture();
  }

  /** Uploads to the bound texture. A short vector is filled up from (0, 0, 0, 1), as vertex fetch does. */
  fill(attribute: Attribute, values: Float64Array, [width, height]: [number, number]): void {
    const { gl, isHeadlessGl } = this.context;
    const { internalFormat, format, type, array } = TEXEL_FORMATS[scalarKindOf(attribute)];
    const texels = new array(width * height * 4);
    for (let texel = 0, at = 0; at < values.length; texel++) {
      texels[texel * 4 + 3] = 1;
      for (let index = 0; index < attribute.size; index++) texels[texel * 4 + index] = values[at++];
    }
    // headless-gl uploads zeros from an array of 32-bit integers, and takes their bytes.
    const pixels = isHeadlessGl ? new Uint8Array(texels.buffer) : texels;
    withPlainUnpacking(this.context, () =>
      gl.texImage2D(gl.TEXTURE_2D, 0, gl[internalFormat], width, height, 0, gl[format], gl[type], pixels),
    );
    // With any other filter, a texture of these formats is incomplete.
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    totals.device += texels.byteLength - this.#bytes;
    this.#bytes = texels.byteLength;
  }

  free(): void {
    discard(this.context, (gl) => gl.deleteTexture(this.handle));
    totals.device -= this.#bytes;
  }
}

export function dataTextureSize(gl: GL, what: string, texels: number): [width: number, height: number] {
  const width = Math.min(Math.max(texels, 1), MAX_WIDTH);
  const height = Math.max(Math.ceil(texels / width), 1);
  const limit: number = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  if (height > limit) throw new BatchError(`${what} needs ${texels} texels, and a texture holds ${width * limit}.`);
  return [width, height];
}
