// Textures that are painted by a function, and textures to draw into.
import { bindTarget } from '../../../conformance/suites/kit/images.ts';
import { seededRandom } from '../../workload.ts';

/** Gives a texel's channels. `u` and `v` run from 0 to 1. */
export type Paint = (u: number, v: number) => number[];

/** The channels of a square of texels, row by row. */
export function painted(side: number, paint: Paint): number[] {
  const channels: number[] = [];
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) channels.push(...paint((x + 0.5) / side, (y + 0.5) / side));
  }
  return channels;
}

/** The same, with 0 to 1 stored as 0 to 255. */
export function paintedBytes(side: number, paint: Paint): Uint8Array {
  return new Uint8Array(new Uint8ClampedArray(painted(side, paint).map((channel) => channel * 255)).buffer);
}

/** Makes a texture, and leaves it bound to the active unit. */
export function newTexture(
  gl: WebGL2RenderingContext,
  target: GLenum,
  minFilter: GLenum = gl.LINEAR,
  wrap: GLenum = gl.CLAMP_TO_EDGE,
): WebGLTexture {
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, minFilter);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, minFilter === gl.NEAREST ? gl.NEAREST : gl.LINEAR);
  gl.texParameteri(target, gl.TEXTURE_WRAP_S, wrap);
  gl.texParameteri(target, gl.TEXTURE_WRAP_T, wrap);
  return texture;
}

/** An RGBA8 picture for the screen: bilinear and clamped. */
export function pictureTexture(gl: WebGL2RenderingContext, side: number, paint: Paint): WebGLTexture {
  const texture = newTexture(gl, gl.TEXTURE_2D);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, paintedBytes(side, paint));
  return texture;
}

/** An RGBA8 picture for a surface: trilinear and repeating. */
export function surfaceTexture(gl: WebGL2RenderingContext, side: number, paint: Paint): WebGLTexture {
  const texture = newTexture(gl, gl.TEXTURE_2D, gl.LINEAR_MIPMAP_LINEAR, gl.REPEAT);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, paintedBytes(side, paint));
  gl.generateMipmap(gl.TEXTURE_2D);
  return texture;
}

/** A stand-in for a photograph: a sun over striped hills, with grain of the given strength. */
export function landscape(grain: number): Paint {
  const random = seededRandom(20);
  return (u, v) => {
    const ridge = 0.45 + 0.1 * Math.sin(7 * u) + 0.04 * Math.sin(23 * u);
    const stripe = Math.sin(60 * (v - ridge) + 9 * u) > 0 ? 0.2 : 0;
    const sky = Math.hypot(u - 0.7, v - 0.78) < 0.08 ? [1, 0.95, 0.7] : [0.9 - 0.7 * v, 0.55, 0.3 + 0.6 * v];
    const color = v < ridge ? [0.1 + stripe, 0.3 + stripe + 0.3 * v, 0.12] : sky;
    return [...color.map((channel) => channel + grain * (random() - 0.5)), 1];
  };
}

export const bricks: Paint = (u, v) => {
  const row = Math.floor(v * 8);
  const along = u * 4 + (row % 2) / 2;
  const shade = 0.85 + 0.15 * Math.sin(row * 5 + Math.floor(along % 4) * 11);
  return (v * 8) % 1 < 0.12 || along % 1 < 0.06 ? [0.8, 0.8, 0.75, 1] : [0.8 * shade, 0.45 * shade, 0.3 * shade, 1];
};

export interface Target {
  texture: WebGLTexture;
  side: number;
  /** Directs drawing to it. */
  bind(): void;
}

export function renderTarget(gl: WebGL2RenderingContext, side: number, format: GLenum, filter?: GLenum): Target {
  const texture = newTexture(gl, gl.TEXTURE_2D, filter);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, side, side);
  const framebuffer = bindTarget(gl, texture);
  return {
    texture,
    side,
    bind() {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.viewport(0, 0, side, side);
    },
  };
}

export function bindCanvas(gl: WebGL2RenderingContext): void {
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
}
