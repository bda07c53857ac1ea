// A frame: everything observable that a scene leaves behind on one implementation. Rows run from the bottom up.

/** A count, or why it cannot be had. */
export type SampleCount = { samples: number } | { samples: null; reason: string };

/** `call` is an index into the recording's calls. */
export type Draw = { call: number; method: string } & SampleCount;

/** Something that the implementation told the scene, or would have if asked, and that both sides must agree on. */
export interface Observation {
  call: number;
  method: string;
  /** `error`: a GL error that the call raised. `status`: a shader compiled or a program linked. */
  kind: 'error' | 'status' | 'pixels' | 'buffer' | 'query';
  value: string | number | boolean | Uint8Array;
  /** An explanation such as an info log, whose wording is the implementation's own and is not compared. */
  detail?: string;
}

export interface Frame {
  width: number;
  height: number;
  /** RGBA, one byte a channel. */
  color: Uint8Array;
  /** The stored 24-bit integers; null without a depth buffer or a way to read it. */
  depth: Uint32Array | null;
  stencil: Uint8Array | null;
  draws: Draw[];
  observations: Observation[];
  /** Who drew it. */
  driver: string;
}
