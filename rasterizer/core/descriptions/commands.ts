// A frame as a list of commands, each a table of facts. Two such lists can be compared, to say what has changed.

export type CommandKind = 'draw' | 'clear' | 'blit' | 'copy' | 'mipmap';

export const FACT_KINDS = ['draw', 'shader', 'uniform', 'state', 'texture', 'buffer'] as const;
export type FactKind = (typeof FACT_KINDS)[number];

/** It is the same after a trip through JSON, so a NaN or an infinity is a string. Null is for what is off. */
export type Fact = number | boolean | string | null | (number | boolean | string)[];

/** In place of the hash of contents that were not kept. It differs from no other hash. */
export const UNKNOWN = '#unknown';

/** In place of the hash of a buffer or a texture that the frame's own draws have filled. */
export const DRAWN = 'drawn in this frame';

export interface Command {
  kind: CommandKind;
  /** The number of a draw. For any other command, that of the next draw. */
  draw: number;
  /** By a kind and a name with a space between, such as `uniform roughness`. */
  facts: Map<string, Fact>;
  /** By the name of a sampler: the number of the image that it reads, if the frame has drawn that. */
  reads: Record<string, number>;
  /** The numbers of the images that it is aimed at, the colours first. */
  writes: number[];
}
