// How a pass reports an error in a shader, and the limits that keep every pass quick and off the end of the stack.

/** Ends the expression, statement or declaration that it is thrown in. Link errors have no line. */
class GlslError extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** Ends the whole compilation or link, so that input past a limit costs no more work. */
class LimitError extends GlslError {}

/** Thrown where an error that has been reported leaves nothing to check. It adds nothing to the log. */
export const ALREADY_REPORTED = new GlslError('');

function describe(subject: string, message: string): string {
  return `'${subject.length > 80 ? `${subject.slice(0, 77)}...` : subject}' : ${message}`;
}

export function fail(line: number, subject: string, message: string): never {
  throw new GlslError(describe(subject, message), line);
}

export function failAtLimit(line: number, subject: string, message: string): never {
  throw new LimitError(describe(subject, message), line);
}

export function abort(): never {
  throw new LimitError('too many errors; mend those above to see the rest');
}

/** The info log of one compilation or link. */
export class Diagnostics {
  /** With those that the log leaves out, as repeats or as the effects of others. */
  errorsMet = 0;
  private errorsLogged = 0;
  /** Each line of the log, with the line of the source that it is about. */
  private readonly entries = new Map<string, number>();
  private readonly renumberings: { from: number; number: number }[] = [];

  /** In the order of the source's lines, whichever pass found each. */
  get log(): string {
    const sorted = [...this.entries].sort(([, a], [, b]) => a - b);
    return sorted.map(([text]) => text).join('');
  }

  /** `#line` changes the numbers in the log, and `__LINE__`. Tokens and trees keep their places in the source. */
  renumber(from: number, number: number): void {
    this.renumberings.push({ from, number });
  }

  numberOf(line: number): number {
    // A search from the end is short for the line at hand, and errors are few.
    const last = this.renumberings.findLast(({ from }) => from <= line);
    return last === undefined ? line : last.number + line - last.from;
  }

  warn(line: number, subject: string, message: string): void {
    this.entries.set(`WARNING: 0:${this.numberOf(line)}: '${subject}' : ${message}\n`, line);
  }

  /** For an error after which the caller can go on. */
  report(line: number, subject: string, message: string): void {
    this.addError(describe(subject, message), line);
  }

  reportLinkError(message: string): void {
    this.addError(message, undefined);
  }

  /** Takes what a `catch` got, and throws it on unless the pass may continue. */
  recover(error: unknown, followsFromAnother = error === ALREADY_REPORTED): void {
    if (error instanceof LimitError || !(error instanceof GlslError)) throw error;
    if (followsFromAnother) this.countError();
    else this.addError(error.message, error.line);
  }

  /** Undefined if `work` fails. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.recover(error);
      return undefined;
    }
  }

  /** Runs all the passes. Undefined if they met any error. */
  run<Result>(passes: () => Result): Result | undefined {
    try {
      const result = passes();
      return this.errorsMet === 0 ? result : undefined;
    } catch (error) {
      if (!(error instanceof GlslError)) throw error;
      this.entries.set(this.errorLine(error.message, error.line), error.line ?? Infinity);
      return undefined;
    }
  }

  private addError(message: string, line: number | undefined): void {
    const text = this.errorLine(message, line);
    this.countError();
    if (this.entries.has(text)) return;
    if (++this.errorsLogged > COMPILER_LIMITS.errorsLogged) abort();
    this.entries.set(text, line ?? 0);
  }

  private countError(): void {
    if (++this.errorsMet > COMPILER_LIMITS.errorsMet) abort();
  }

  private errorLine(message: string, line: number | undefined): string {
    return `ERROR: ${line === undefined ? '' : `0:${this.numberOf(line)}: `}${message}\n`;
  }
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
  errorsLogged: 100,
  /** Recovering from an error takes far longer than checking a correct statement, even if nothing is logged. */
  errorsMet: 10_000,
  /** After syntax errors, in all. A token counts again for each skipped statement that it is in. */
  skippedTokens: 4 << 20,
};
