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
  /** For a captured frame: the calls that bring a new context to the state in which the frame began. */
  start?: Call[];
  calls: Call[];
  /** For a captured frame: what had gone wrong in its page. */
  faults?: string[];
  /** The bytes of the calls' arrays and images, by hash. */
  data: Map<string, Uint8Array>;
  /** Only what its calls read back is wanted, so a replay need not count samples or read depth. It is never saved. */
  readsOnly?: boolean;
  /** A reference need not count samples or read depth, though each call is watched. It is never saved either. */
  isUncounted?: boolean;
}

/** In a start, the handles of the objects that only serve to restore others begin with this. */
export const SCRATCH = 'scratch';

/** Those of its start too. */
export const allCallsOf = ({ start = [], calls }: Recording): Call[] => [...start, ...calls];

/** What an implementation offers in one version of WebGL. */
export interface Capabilities {
  extensions: string[];
  /** By the name of the parameter, such as `MAX_TEXTURE_SIZE`. */
  limits: Record<string, number | number[]>;
}
