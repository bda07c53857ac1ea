// Takes the picture from what a test hands to an assertion.
import { shownBy } from '../../page/shown.ts';
import { keepJournals } from '../../rasterizer/journal.ts';
import { callLogOf, type Capture, captureOfShown, diagnose, digestOf } from '../../scene/faults.ts';
import { readColor } from '../../scene/read-color.ts';
import type { Context } from '../../scene/scene.ts';
import { BYTES_PER_PIXEL, flipRows, type Image } from '../../support/image/image.ts';
import { decodePng } from '../../support/image/png.ts';

// A test makes its context after its imports, and hands it over only once it has drawn.
keepJournals();

/** RGBA, one byte a channel. */
export interface GoldenImage {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
  /** Which row is first: by default the top one, as in `ImageData`. For `readPixels` it is the bottom one. */
  firstRow?: 'top' | 'bottom';
}

interface CanvasLike {
  width: number;
  height: number;
  getContext(type: string): unknown;
}

/** A WebGL context, a canvas, an image, or the bytes of a PNG file. */
export type GoldenSubject = Context | CanvasLike | GoldenImage | Uint8Array;

/** Playwright's locator or handle for a canvas, or its page or frame for the largest canvas with a WebGL context. */
export interface BrowserSubject {
  evaluateHandle: unknown;
}

/** The test may go on drawing, so every setting that the read changes is put back. */
function readContext(gl: WebGL2RenderingContext): Capture {
  gl.finish();
  if (gl.isContextLost()) throw new Error('The context is lost, and so is its picture.');
  const isWebGL2 = gl.PIXEL_PACK_BUFFER !== undefined;
  const packing = [
    gl.PACK_ALIGNMENT,
    ...(isWebGL2 ? [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS] : []),
  ];
  const undo: (() => void)[] = [];
  const keep = <Value>(name: number, set: (value: Value) => void): void => {
    const value = gl.getParameter(name) as Value;
    undo.unshift(() => gl.getParameter(name) === value || set(value));
  };
  if (isWebGL2)
    keep<WebGLFramebuffer>(gl.READ_FRAMEBUFFER_BINDING, (bound) => gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound));
  keep<WebGLFramebuffer>(gl.FRAMEBUFFER_BINDING, (bound) => gl.bindFramebuffer(gl.FRAMEBUFFER, bound));
  for (const name of packing) keep<number>(name, (value) => gl.pixelStorei(name, value));
  if (isWebGL2) {
    keep<WebGLBuffer>(gl.PIXEL_PACK_BUFFER_BINDING, (bound) => gl.bindBuffer(gl.PIXEL_PACK_BUFFER, bound));
    // Each framebuffer has a read buffer of its own.
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    keep<number>(gl.READ_BUFFER, (buffer) => gl.readBuffer(buffer));
  }
  const data = readColor(gl);
  for (const step of undo) step();
  const image = { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight, data };
  return {
    image,
    isPremultiplied: gl.getContextAttributes()?.premultipliedAlpha === true,
    ...diagnose(callLogOf(gl)),
    ...digestOf(gl),
  };
}

/** Nothing is known of how it was drawn. */
const plainCapture = (image: Image): Capture => ({ image, isPremultiplied: false, faults: [], hints: [] });

function readCanvas(canvas: CanvasLike): Capture {
  const gl = canvas.getContext('webgl2') ?? canvas.getContext('webgl') ?? undefined;
  if (gl !== undefined) return readContext(gl as WebGL2RenderingContext);
  const flat = (canvas.getContext('2d') ?? undefined) as CanvasRenderingContext2D | undefined;
  if (flat === undefined) throw new TypeError('The canvas has no WebGL or 2D context to read.');
  return plainCapture(readImage(flat.getImageData(0, 0, canvas.width, canvas.height)));
}

/** A test runner may have its own typed arrays, on which `instanceof` fails. */
function isBytes(value: unknown): value is Uint8Array {
  return /Uint8/.test(Object.prototype.toString.call(value));
}

function readImage({ width, height, data, firstRow = 'top' }: GoldenImage): Image {
  const isSized = [width, height].every((side) => Number.isInteger(side) && side > 0);
  if (!isSized || !isBytes(data) || data.length !== width * height * BYTES_PER_PIXEL) {
    throw new TypeError(`The data of a ${width}x${height} image must be a Uint8Array with four bytes for each pixel.`);
  }
  if (firstRow !== 'top' && firstRow !== 'bottom') throw new TypeError("firstRow must be 'top' or 'bottom'.");
  const image = { width, height, data: new Uint8Array(data) };
  return firstRow === 'top' ? { ...image, data: flipRows(image) } : image;
}

export function captureOf(subject: unknown): Capture {
  const shown = shownBy(subject);
  if (shown !== undefined) return captureOfShown(shown);
  if (isBytes(subject)) return plainCapture(decodePng(Buffer.from(subject), 'the bytes under test'));
  if (typeof subject === 'object' && subject !== null) {
    if ('readPixels' in subject) return readContext(subject as WebGL2RenderingContext);
    if ('getContext' in subject) return readCanvas(subject as CanvasLike);
    if ('data' in subject) return plainCapture(readImage(subject as GoldenImage));
  }
  throw new TypeError(
    'Expected a WebGL context, a canvas, an image ({ width, height, data }) or the bytes of a PNG file, ' +
      `but got ${Object.prototype.toString.call(subject)}.`,
  );
}
