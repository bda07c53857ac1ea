// The limits that keep building a shader quick and running it finite.

export const SHADER_LIMITS = {
  /** Scalar operations, statements and calls in one shader, once its functions are inlined. */
  operations: 250_000,
  /** Of expressions, statements and calls inside one another, once functions are inlined. */
  depth: 1200,
  /** Scalars in all the large variables of one shader. */
  memoryComponents: 1 << 19,
  /** Of all loops together, for one invocation. */
  loopIterations: 1 << 22,
  /** After this many iterations, a loop no longer waits for helper lanes. */
  helperIterations: 1 << 12,
};

/** A shader compiles and links, but is past one of `SHADER_LIMITS`. */
export class ShaderTooLarge extends Error {
  constructor(limit: number, what: string) {
    super(`With its functions inlined, the shader has more than ${limit} ${what}. Make it smaller.`);
  }
}
