// A drawing buffer with four samples a pixel, on any reference.

import { attachRenderbuffer } from './images.ts';
import { BACKGROUND, type Painter } from './painter.ts';
import { clear } from './state.ts';

/** Paints into a multisampled framebuffer, and resolves that into the drawing buffer. */
export function multisampled(paint: (painter: Painter) => void): (painter: Painter) => void {
  return (painter) => {
    const { gl } = painter;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    for (const format of ['RGBA8', 'DEPTH24_STENCIL8']) attachRenderbuffer(gl, format, [width, height], 4);
    clear(gl, { color: BACKGROUND, depth: 1, stencil: 0 });
    paint(painter);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  };
}
