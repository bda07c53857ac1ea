// The limits that keep building a shader quick and running it finite.

export const SHADER_LIMITS = {
  /** Scalar operations, statements and calls in one shader, once its functions are inlined. */
  operations: 250_000,
  /** Estimated instructions in the code of one shader. V8 refuses a function of more than 7 MB. */
  instructions: 400_000,
  /** Of operators inside one another, once functions are inlined. A statement, a call and the like count twice, and a loop more. */
  depth: 1100,
  /** Scalars in all the large variables of one shader. */
  memoryComponents: 1 << 19,
  /** Of all loops together, for one invocation. */
  loopIterations: 1 << 22,
  /** A pass of about this many instructions counts as one more iteration, so that a heavy loop ends as soon. */
  iterationCost: 512,
  /** After this many iterations, a loop no longer waits for helper lanes. */
  helperIterations: 1 << 16,
};

/** A shader compiles and links, but is past one of `SHADER_LIMITS`. */
export class ShaderTooLarge extends Error {
  constructor(limit: number, what: string) {
    super(`With its functions inlined, the shader has more than ${limit} ${what}. Make it smaller.`);
  }
}
