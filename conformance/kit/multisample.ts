// A drawing buffer with four samples a pixel, on any reference.

import { BACKGROUND, type Painter } from './painter.ts';
import { clear } from './state.ts';

/** Paints into a multisampled framebuffer, and resolves that into the drawing buffer. */
export function multisampled(paint: (painter: Painter) => void): (painter: Painter) => void {
  return (painter) => {
    const { gl } = painter;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    for (const [attachment, format] of [
      [gl.COLOR_ATTACHMENT0, gl.RGBA8],
      [gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8],
    ]) {
      const renderbuffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer);
    }
    clear(gl, { color: BACKGROUND, depth: 1, stencil: 0 });
    paint(painter);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  };
}
