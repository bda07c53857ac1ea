// The native half of the `gl` package: thin calls into ANGLE, which validates them as WebGL. The package's
// JavaScript half predates WebGL 2 and gets many of its calls wrong without an error, so nothing here goes through it.
import { createRequire } from 'node:module';
import { addCommand } from '../../support/command-line/installation.ts';
import { messageOf } from '../../support/messages.ts';
import { raisesNothing } from '../measure/state.ts';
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
        `With python3, make and g++ installed, run: ${addCommand('gl', '9.0.0-rc.10', 'native')}`,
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
  return raisesNothing(native, action, (error) => raise(native, error));
}
