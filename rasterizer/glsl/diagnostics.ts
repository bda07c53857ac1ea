// How a pass reports a fault in a shader, and the limits that keep every pass quick and off the end of the stack.

/** Ends a compilation or a link. Link errors have no line. */
export class GlslError extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

export function fail(line: number, subject: string, message: string): never {
  const shown = subject.length > 80 ? `${subject.slice(0, 77)}...` : subject;
  throw new GlslError(`'${shown}' : ${message}`, line);
}

export const COMPILER_LIMITS = {
  sourceCharacters: 4 << 20,
  /** Tokens that macro expansion may produce or scan, in all. */
  expansionTokens: 2 << 20,
  /** Of parentheses, statements, macro invocations and function calls, each. */
  nesting: 256,
  /** Of an expression's tree, in which a chain such as `a + b + c` is one level above its operands. */
  expressionDepth: 1024,
  /** Scalars in one variable. */
  variableComponents: 1 << 18,
  /** Scalars in all of a shader's uniforms, inputs and outputs together. */
  interfaceComponents: 1 << 20,
  /** Scalars in all folded values together. A matrix counts as its square, for the work of products and inverses. */
  constantComponents: 1 << 22,
  /** Set by the WebGL specification. */
  structNesting: 4,
};
