// Reads a context's picture. It imports none of the pipeline, so a page that only replays can have it.
import { toShownBytes } from '../rasterizer/colors.ts';

/** WebGL 1 has no name for it. */
const RGBA16F = 0x881a;
/** Floats are read this many rows at a time, since they take four times the room of the picture. */
const BAND_ROWS = 256;

/**
 * Reads the drawing buffer as bytes in sRGB, whatever the scene left bound. It changes the framebuffer binding and the
 * pack state.
 */
export function readColor(gl: WebGL2RenderingContext): Uint8Array {
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 4);
  if (gl.PIXEL_PACK_BUFFER !== undefined) {
    // Only what differs is set, so that an implementation need not have these calls unless the scene used them.
    const isSet = (name: number): boolean => Boolean(gl.getParameter(name));
    if (isSet(gl.PIXEL_PACK_BUFFER_BINDING)) gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    if (gl.getParameter(gl.READ_BUFFER) === gl.NONE) gl.readBuffer(gl.BACK);
    for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS].filter(isSet)) {
      gl.pixelStorei(name, 0);
    }
  }
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const colorSpace = gl.drawingBufferColorSpace === 'display-p3' ? 'display-p3' : 'srgb';
  const isPremultiplied = gl.getContextAttributes()?.premultipliedAlpha === true;
  const color = new Uint8Array(width * height * 4);
  if (Reflect.get(gl, 'drawingBufferFormat') !== RGBA16F) {
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, color);
    return toShownBytes(color, colorSpace, isPremultiplied);
  }
  for (let y = 0; y < height; y += BAND_ROWS) {
    const rows = Math.min(BAND_ROWS, height - y);
    const floats = new Float32Array(width * rows * 4);
    gl.readPixels(0, y, width, rows, gl.RGBA, gl.FLOAT, floats);
    color.set(toShownBytes(floats, colorSpace, isPremultiplied), width * y * 4);
  }
  return color;
}
