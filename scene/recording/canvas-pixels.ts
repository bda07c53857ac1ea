// Reads a canvas that has no 2D context, or a picture in another colour space, by uploading it to a texture of a spare context.
import { closeContext, openContext, type CreateContext } from '../scene.ts';

export function isCanvasWithout2d(source: unknown): source is HTMLCanvasElement {
  const canvas = source as Partial<HTMLCanvasElement> | null | undefined;
  return typeof canvas?.getContext === 'function' && !('data' in canvas) && canvas.getContext('2d') === null;
}

/** RGBA, top row first. */
export function canvasPixels(
  canvas: HTMLCanvasElement,
  premultiplied: boolean,
  colorSpace: PredefinedColorSpace,
  createContext: CreateContext,
): ImageData {
  const { width, height } = canvas;
  const data = new Uint8ClampedArray(4 * width * height);
  if (data.length === 0) return { width, height, data, colorSpace };
  const gl = openContext({ size: [1, 1], webgl2: false, attributes: {} }, createContext);
  gl.unpackColorSpace = colorSpace;
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, premultiplied);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  closeContext(gl);
  return { width, height, data, colorSpace };
}
