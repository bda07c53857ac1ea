// Reads a context's picture. It imports nothing, so a page that only replays can have it.

/** Reads the drawing buffer, whatever the scene left bound. It changes the framebuffer binding and the pack state. */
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
  const color = new Uint8Array(gl.drawingBufferWidth * gl.drawingBufferHeight * 4);
  gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, color);
  return color;
}
