// The native half of the `gl` package: thin calls into ANGLE, which validates them as WebGL. The package's
// JavaScript half predates WebGL 2 and gets many of its calls wrong without an error, so nothing here goes through it.
import { createRequire } from 'node:module';
import { messageOf } from '../../scene/errors.ts';
import { ReferenceUnavailable } from '../reference.ts';

/** Has WebGL's method names and constants, but takes and returns objects as OpenGL's integer ids. */
export type Native = any;

let binding: any;

export function loadBinding(): any {
  try {
    return (binding ??= createRequire(import.meta.url)('gl/src/javascript/native-gl'));
  } catch (error) {
    throw new ReferenceUnavailable(
      'package',
      `The package gl (headless-gl) does not load: ${messageOf(error).split('\n')[0]}. ` +
        'With python3, make and g++ installed, run: npm install gl@9.0.0-rc.10',
    );
  }
}

export function createNative(webgl2: boolean): Native {
  const { NativeWebGLRenderingContext } = loadBinding();
  let native: Native;
  try {
    // Its own 1x1 surface is never drawn to, so the eight attributes between the size and the version do not matter.
    native = new NativeWebGLRenderingContext(1, 1, ...Array<boolean>(8).fill(false), webgl2);
  } catch (error) {
    throw new ReferenceUnavailable(
      'driver',
      `headless-gl found no OpenGL driver on DISPLAY=${process.env.DISPLAY ?? ''} (${messageOf(error)}) ` +
        'Unset DISPLAY if no X server runs there. On Debian or Ubuntu: ' +
        'sudo apt-get install libx11-6 libxext6 libgl1 libglx-mesa0 libgl1-mesa-dri',
    );
  }
  const PRIMITIVE_RESTART_FIXED_INDEX = 0x8d69;
  if (webgl2) native.enable(PRIMITIVE_RESTART_FIXED_INDEX);
  return native;
}

/** Raises a GL error that a browser would raise before the call reached ANGLE. Returns null, as such calls do. */
export function raise(native: Native, error: number): null {
  binding.NativeWebGL.setError.call(native, error);
  return null;
}

/** Whether `action` raises no error. Errors stay set, those from before included. */
export function succeeds(native: Native, action: () => unknown): boolean {
  const earlier = takeErrors(native);
  action();
  const raised = takeErrors(native);
  for (const error of [...earlier, ...raised]) raise(native, error);
  return raised.length === 0;
}

export function takeErrors(native: Native): number[] {
  const errors: number[] = [];
  for (let error = native.getError(); error !== native.NO_ERROR; error = native.getError()) errors.push(error);
  return errors;
}

/** The state that an action of ours may change, by its query, with the call that puts it back. */
const RESTORERS: Record<string, (native: Native, value: any) => void> = {
  DRAW_FRAMEBUFFER_BINDING: (native, id) => native.bindFramebuffer(native.DRAW_FRAMEBUFFER, id),
  READ_FRAMEBUFFER_BINDING: (native, id) => native.bindFramebuffer(native.READ_FRAMEBUFFER, id),
  FRAMEBUFFER_BINDING: (native, id) => native.bindFramebuffer(native.FRAMEBUFFER, id),
  RENDERBUFFER_BINDING: (native, id) => native.bindRenderbuffer(native.RENDERBUFFER, id),
  TEXTURE_BINDING_2D: (native, id) => native.bindTexture(native.TEXTURE_2D, id),
  PIXEL_PACK_BUFFER_BINDING: (native, id) => native.bindBuffer(native.PIXEL_PACK_BUFFER, id),
  PIXEL_UNPACK_BUFFER_BINDING: (native, id) => native.bindBuffer(native.PIXEL_UNPACK_BUFFER, id),
  COLOR_WRITEMASK: (native, mask) => native.colorMask(...mask),
  BLEND_COLOR: (native, color) => native.blendColor(...color),
};

/** Runs `action`, and then restores the named bindings, capabilities and pixel-store parameters. */
export function preserving<T>(native: Native, names: string[], action: () => T): T {
  // WebGL 1 lacks some of the names, and the state with them.
  const saved = new Map(
    names.filter((name) => name in native).map((name) => [name, native.getParameter(native[name])]),
  );
  try {
    return action();
  } finally {
    for (const [name, value] of saved) {
      if (name in RESTORERS) RESTORERS[name](native, value);
      else if (name.includes('PACK_')) native.pixelStorei(native[name], value);
      else native[value === true ? 'enable' : 'disable'](native[name]);
    }
  }
}

export const PACK_STATE = ['PACK_ALIGNMENT', 'PACK_ROW_LENGTH', 'PACK_SKIP_PIXELS', 'PACK_SKIP_ROWS'];
export const UNPACK_STATE = [...PACK_STATE.map((name) => `UN${name}`), 'UNPACK_IMAGE_HEIGHT', 'UNPACK_SKIP_IMAGES'];

/** Runs `action` with rows that have no padding and no skips. */
export function tightlyPacked<T>(native: Native, state: string[], action: () => T): T {
  return preserving(native, state, () => {
    for (const name of state) if (name in native) native.pixelStorei(native[name], name.endsWith('ALIGNMENT') ? 1 : 0);
    return action();
  });
}

/** Reads the bottom left of the read framebuffer, whatever the pack state is. Needs WebGL 2. */
export function readTightly(native: Native, size: readonly number[], format: number, type: number, out: unknown): void {
  preserving(native, ['PIXEL_PACK_BUFFER_BINDING'], () => {
    native.bindBuffer(native.PIXEL_PACK_BUFFER, 0);
    tightlyPacked(native, PACK_STATE, () => native.readPixels(0, 0, ...size, format, type, out));
  });
}
