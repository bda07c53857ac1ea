// What the debugger reports: plain data about one run of a shader, and about the images that it read.

/** Vectors, matrices, arrays and structures are flattened, matrices column by column. */
export type ShaderValue = number | boolean | (number | boolean)[];

export interface Texel {
  /** Counted from the texture's base level. */
  level: number;
  x: number;
  y: number;
  /** The face of a cube map, from 0 for +X, or the layer or slice of an array or a volume. Otherwise 0. */
  layer: number;
  /** Its share of the result. A lookup's weights add up to 1. */
  weight: number;
  /** As the filter got it: decoded from sRGB, and for a shadow lookup the depth before it is compared. */
  value: number[];
}

export interface Lookup {
  kind: 'lookup';
  /** Of the function, and of the sampler uniform. */
  name: string;
  sampler: string;
  coordinates: ShaderValue;
  /** Those after the coordinates, such as a bias, a level or an offset. */
  arguments: ShaderValue[];
  /** The level of detail, before it is held to the levels that there are. Null if the filters have no use for it. */
  lambda: number | null;
  /** None if the texture is incomplete, or if `texelFetch` is outside it. */
  texels: Texel[];
  value: ShaderValue;
}

export type EventKind =
  /** A write to some `components` of a vector has the whole vector as its value. */
  | { kind: 'assignment'; name: string; components?: string; isGlobal?: true; value: ShaderValue }
  /** A loop's condition has the keyword `loop`. */
  | { kind: 'branch'; keyword: 'if' | '?' | 'switch' | 'loop'; value: ShaderValue }
  | { kind: 'loop' }
  | { kind: 'jump'; keyword: 'break' | 'continue' | 'return' | 'discard' }
  | { kind: 'call'; name: string; arguments: Record<string, ShaderValue> }
  | { kind: 'return'; value: ShaderValue }
  /** `quad` has the argument at the quad's pixels: bottom left, bottom right, top left and top right. */
  | { kind: 'derivative'; name: string; quad: ShaderValue[]; value: ShaderValue }
  | Lookup
  /** It is listed only if its result is undefined or not finite. */
  | { kind: 'operation'; name: string; operands: ShaderValue[]; value: ShaderValue };

export type ShaderEvent = EventKind & {
  /** From 1, in the source that `shaderSource` was given. */
  line: number;
  function: string;
  /** Of calls. `main` has 0. */
  depth: number;
  /** Set if it has a NaN or an infinity. */
  isNonFinite?: true;
  /** Why GLSL leaves its result undefined, if it does. */
  undefined?: string;
};

export interface ShaderLog {
  events: ShaderEvent[];
  /** How many there were in all. Of a long run, only the first are listed, and after those the first that are amiss. */
  eventsRun: number;
}

/** Four numbers for each texel, bottom row first, as they are stored: whole numbers or floats. */
export interface Texels {
  width: number;
  height: number;
  /** The name of a format, or of the variable whose values these are. */
  format: string;
  /** How many of the four mean something. */
  channels: number;
  /** The stored numbers that stand for black and for white, if the format has any. */
  range: [black: number, white: number] | null;
  values: Float32Array | Float64Array;
}

/** What a shader's probes kept at each pixel. `reached` is 1 where they kept anything. */
export interface PixelValues extends Texels {
  reached: Uint8Array;
}
