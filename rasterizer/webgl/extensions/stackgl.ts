// The two extensions with which headless-gl's users end and resize a context.
import { MAX_IMAGE_SIZE } from '../../core/layouts/limits.ts';
import { int } from '../bindings/idl.ts';
import { command, type Extension } from '../bindings/module.ts';

export interface STACKGL_destroy_context {
  destroy(): void;
}

export interface STACKGL_resize_drawingbuffer {
  resize(width: number, height: number): void;
}

/** headless-gl's name for what its contexts add to the standard ones. */
export interface StackGLExtension {
  getExtension(name: 'STACKGL_destroy_context'): STACKGL_destroy_context | null;
  getExtension(name: 'STACKGL_resize_drawingbuffer'): STACKGL_resize_drawingbuffer | null;
}

/** Unlike a canvas, headless-gl's API never shrinks a drawing buffer silently. */
export function checkDrawingBufferSize(width: number, height: number): void {
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_IMAGE_SIZE) {
    throw new RangeError(`A drawing buffer cannot be ${width}x${height}. Each side goes from 1 to ${MAX_IMAGE_SIZE}.`);
  }
}

export const destroyContext: Extension = {
  name: 'STACKGL_destroy_context',
  versions: [1, 2],
  calls: { destroy: command([], (context) => context.destroy()) },
};

export const resizeDrawingBuffer: Extension = {
  name: 'STACKGL_resize_drawingbuffer',
  versions: [1, 2],
  calls: {
    resize: command([int, int], (context, width, height) => {
      checkDrawingBufferSize(width, height);
      const { size } = context.settings;
      const current = context.storage.size ?? size;
      if (width === current.width && height === current.height) return;
      Object.assign(size, { width, height });
      context.followCanvas();
    }),
  },
};
