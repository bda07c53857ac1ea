// The extensions and limits of a context, and the ones that it shares with another implementation.
import { constantsOf } from './recording/constants.ts';
import type { Capabilities } from './recording/recording.ts';
import type { Context } from './scene.ts';

const LIMIT_NAME = /^(MAX_|MIN_PROGRAM_|ALIASED_)|_OFFSET_ALIGNMENT$/;

export function capabilitiesOf(gl: Context): Capabilities {
  const limits: Capabilities['limits'] = {};
  for (const [name, parameter] of constantsOf(gl).values) {
    const limit = LIMIT_NAME.test(name) ? (gl.getParameter(parameter) as number | ArrayLike<number> | null) : null;
    if (limit !== null) limits[name] = typeof limit === 'number' ? limit : Array.from(limit);
  }
  return { extensions: gl.getSupportedExtensions() ?? [], limits };
}

export function hasExtension({ extensions }: Pick<Capabilities, 'extensions'>, name: string): boolean {
  return extensions.some((extension) => extension.toLowerCase() === name.toLowerCase());
}

/** The stricter of the context's own answer to getParameter and the other side's. */
export function sharedLimit(name: string, own: unknown, { limits }: Capabilities): unknown {
  const other = limits[name];
  if (other === undefined || own === null) return own;
  if (typeof other === 'number') {
    const stricter = name.startsWith('MAX_') ? Math.min : Math.max;
    return stricter(own as number, other);
  }
  const isRange = name.endsWith('_RANGE');
  return (own as Float32Array).map((value, at) => (isRange && at === 0 ? Math.max : Math.min)(value, other[at]));
}
