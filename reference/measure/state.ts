// Lets a measurement borrow a context and hand it back as it was. Like the rest of this folder it runs on a browser's
// context and on headless-gl's native one, where objects are integers and booleans may be 0 and 1.

export type GL = WebGL2RenderingContext;

export const FRAMEBUFFER_BINDINGS = ['FRAMEBUFFER_BINDING', 'READ_FRAMEBUFFER_BINDING'];
export const PACK_STATE = ['PACK_ALIGNMENT', 'PACK_ROW_LENGTH', 'PACK_SKIP_PIXELS', 'PACK_SKIP_ROWS'];
export const UNPACK_STATE = [...PACK_STATE.map((name) => `UN${name}`), 'UNPACK_IMAGE_HEIGHT', 'UNPACK_SKIP_IMAGES'];

export const enumOf = (gl: GL, name: string): number => gl[name as keyof GL] as number;

export const isSet = (gl: GL, name: string): boolean => Boolean(gl.getParameter(enumOf(gl, name)));

export function takeErrors(gl: GL): number[] {
  const errors: number[] = [];
  for (let error = gl.getError(); error !== gl.NO_ERROR; error = gl.getError()) errors.push(error);
  return errors;
}

/** Whether `action` raises no error. Errors are set again through `raise`, those from before included. */
export function raisesNothing(gl: GL, action: () => unknown, raise: (error: number) => unknown): boolean {
  const earlier = takeErrors(gl);
  action();
  const raised = takeErrors(gl);
  for (const error of [...earlier, ...raised]) raise(error);
  return raised.length === 0;
}

type Four<T> = [T, T, T, T];

/** The state that an action of ours may change, by its query, with the call that puts it back. */
const RESTORERS: Record<string, (gl: GL, value: never) => void> = {
  DRAW_FRAMEBUFFER_BINDING: (gl, object) => gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, object),
  READ_FRAMEBUFFER_BINDING: (gl, object) => gl.bindFramebuffer(gl.READ_FRAMEBUFFER, object),
  FRAMEBUFFER_BINDING: (gl, object) => gl.bindFramebuffer(gl.FRAMEBUFFER, object),
  RENDERBUFFER_BINDING: (gl, object) => gl.bindRenderbuffer(gl.RENDERBUFFER, object),
  TEXTURE_BINDING_2D: (gl, object) => gl.bindTexture(gl.TEXTURE_2D, object),
  PIXEL_PACK_BUFFER_BINDING: (gl, object) => gl.bindBuffer(gl.PIXEL_PACK_BUFFER, object),
  PIXEL_UNPACK_BUFFER_BINDING: (gl, object) => gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, object),
  COLOR_WRITEMASK: (gl, mask: Four<boolean>) => gl.colorMask(...mask),
  DEPTH_WRITEMASK: (gl, mask) => gl.depthMask(mask),
  STENCIL_WRITEMASK: (gl, mask) => gl.stencilMaskSeparate(gl.FRONT, mask),
  DEPTH_CLEAR_VALUE: (gl, depth) => gl.clearDepth(depth),
  STENCIL_CLEAR_VALUE: (gl, stencil) => gl.clearStencil(stencil),
  BLEND_COLOR: (gl, color: Four<number>) => gl.blendColor(...color),
};

/** Runs `action`, and then restores the named bindings, capabilities and pixel-store parameters. */
export function preserving<T>(gl: GL, names: string[], action: () => T): T {
  // WebGL 1 lacks some of the names, and the state with them.
  const saved = new Map(names.filter((name) => name in gl).map((name) => [name, gl.getParameter(enumOf(gl, name))]));
  try {
    return action();
  } finally {
    for (const [name, value] of saved) {
      if (name in RESTORERS) RESTORERS[name](gl, value as never);
      else if (name.includes('PACK_')) gl.pixelStorei(enumOf(gl, name), value);
      else gl[value === true ? 'enable' : 'disable'](enumOf(gl, name));
    }
  }
}

/** Runs `action` with rows that have no padding and no skips. */
export function tightlyPacked<T>(gl: GL, state: string[], action: () => T): T {
  return preserving(gl, state, () => {
    for (const name of state) if (name in gl) gl.pixelStorei(enumOf(gl, name), name.endsWith('ALIGNMENT') ? 1 : 0);
    return action();
  });
}

/** Reads the bottom left of the read framebuffer, whatever the pack state is. Needs WebGL 2. */
export function readTightly(gl: GL, size: readonly number[], format: number, type: number, out: ArrayBufferView): void {
  preserving(gl, ['PIXEL_PACK_BUFFER_BINDING'], () => {
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    tightlyPacked(gl, PACK_STATE, () => gl.readPixels(0, 0, size[0], size[1], format, type, out));
  });
}
