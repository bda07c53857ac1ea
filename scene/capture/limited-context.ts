// Offers a page no extension or limit beyond those of the implementation that will replay its frame.
import type { ContextTap } from '../../page/webgl/surface.ts';
import { hasExtension, sharedLimit } from '../capabilities.ts';
import { constantsOf } from '../recording/constants.ts';
import { intercept } from '../recording/intercept.ts';
import { leavesNoCalls } from '../recording/methods.ts';
import type { Capabilities } from '../recording/recording.ts';

export type CapabilitiesByVersion = Record<'webgl1' | 'webgl2', Capabilities>;

/** `onWithheld` is called when the page asks for an extension that only exact-gl has. */
export function limitedContext(
  gl: WebGL2RenderingContext,
  byVersion: CapabilitiesByVersion | undefined,
  onWithheld: () => void,
): ContextTap {
  const capabilities = byVersion?.['texImage3D' in gl ? 'webgl2' : 'webgl1'];
  if (capabilities === undefined) return { context: gl };
  const offers = (name: string): boolean => leavesNoCalls(name) || hasExtension(capabilities, name);
  const methods = {
    getSupportedExtensions: () => gl.getSupportedExtensions()?.filter(offers) ?? null,
    getExtension(name: string): unknown {
      if (offers(String(name))) return gl.getExtension(name);
      if (hasExtension({ extensions: gl.getSupportedExtensions() ?? [] }, String(name))) onWithheld();
      return null;
    },
    getParameter(parameter: number): unknown {
      const name = constantsOf(gl).names.get(parameter);
      const value: unknown = gl.getParameter(parameter);
      return name === undefined ? value : sharedLimit(name, value, capabilities);
    },
  };
  return { context: intercept(gl, (_, method) => method, new Map(Object.entries(methods))) };
}
