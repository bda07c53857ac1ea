// Choosing the drawing buffer's format, size and colour space (WebGL 1.0, "The Drawing Buffer").
import { GL } from '../../../core/formats/enums.ts';
import { FORMATS } from '../../../core/formats/formats.ts';
import { MAX_IMAGE_SIZE } from '../../../core/layouts/limits.ts';
import { type ColorSpace, isColorSpace } from '../../../core/numbers/color-spaces.ts';
import { int, string, uint } from '../../bindings/idl.ts';
import { defineMethods } from '../../bindings/methods.ts';
import { command, evenWhenLost, type Module } from '../../bindings/module.ts';
import { CONTEXT, type Context, type ContextHandle } from '../../context/context.ts';
import { checkEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { renderbufferFormat } from '../../images/internal-formats.ts';

/** The canvas keeps its size, and shows the buffer stretched to it. */
function drawingBufferStorage(context: Context, id: number, width: number, height: number): void {
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_IMAGE_SIZE) {
    throw invalidValue(`each side of a drawing buffer goes from 1 to ${MAX_IMAGE_SIZE}`);
  }
  if (!context.settings.attributes.alpha) throw invalidOperation('the context was made without alpha');
  checkEnum('format of a drawing buffer', id, [GL.RGBA8, GL.SRGB8_ALPHA8, GL.RGBA16F]);
  const format = id === GL.RGBA8 ? FORMATS.RGBA8 : renderbufferFormat(context, id).storage;
  context.resize({ format, size: { width, height } });
}

/** As a method, so that what follows a context's calls sees each change. */
const changes: Record<string, (this: ContextHandle, name: ColorSpace) => void> = {};
defineMethods(changes, {
  drawingBufferColorSpace: evenWhenLost(
    command([string], (context, name) => {
      context.settings.colorSpace = name as ColorSpace;
      context.resize();
    }),
  ),
});

/** The setter of `drawingBufferColorSpace`. Web IDL ignores a value that an enumeration lacks. */
export function setColorSpace(this: ContextHandle, value: unknown): void {
  const name = `${value as string}`;
  const current = this[CONTEXT].settings.colorSpace ?? 'srgb';
  if (isColorSpace(name) && name !== current) changes.drawingBufferColorSpace.call(this, name);
}

export const drawingBuffers: Module = {
  webgl1: { calls: { drawingBufferStorage: command([uint, int, int], drawingBufferStorage) } },
};
