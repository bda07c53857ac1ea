// A recording in memory: a scene's WebGL calls as plain data. docs/reference/recording-format.md describes the values.
import type { Surface } from '../scene.ts';

/** JSON, in which strings and objects stand for enums, handles, arrays and the numbers that JSON lacks. */
export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

export interface Call {
  /** The method's name. */
  call: string;
  args: Value[];
  /** The handle of the extension object that has the method; absent for the context's own methods. */
  on?: string;
  /** The handle that names the call's result from here on, or for `linkProgram` the attributes' locations. */
  returns?: Value;
}

export interface Recording extends Surface {
  name: string;
  calls: Call[];
  /** The bytes of the calls' arrays and images, by hash. */
  data: Map<string, Uint8Array>;
  /** Only what its calls read back is wanted, so a replay need not count samples or read depth. It is never saved. */
  readsOnly?: boolean;
}

/** What an implementation offers in one version of WebGL. */
export interface Capabilities {
  extensions: string[];
  /** By the name of the parameter, such as `MAX_TEXTURE_SIZE`. */
  limits: Record<string, number | number[]>;
}
