// GL errors. Validation throws one; the method that the user called catches it and sets the context's error flag.
import type { Stage } from '../../compiler/glsl/index.ts';
import { GL } from '../../core/formats/enums.ts';

/** A shader that did not compile, or a program whose compiled shaders did not link. */
export type BuildFailure =
  { step: 'compile'; stage: Stage; source: string; log: string } | { step: 'link'; log: string };

/** Not an `Error`: it never reaches the user, so a stack trace would only cost time. */
export class GlError {
  constructor(
    readonly name:
      'INVALID_ENUM' | 'INVALID_VALUE' | 'INVALID_OPERATION' | 'INVALID_FRAMEBUFFER_OPERATION' | 'OUT_OF_MEMORY',
    readonly reason: string,
    /** For a call that lacked a linked program: why there was none. */
    readonly builds: readonly BuildFailure[] = [],
  ) {}

  get code(): number {
    return GL[this.name];
  }
}

export function invalidEnum(what: string, value: number): GlError {
  return new GlError('INVALID_ENUM', `0x${value.toString(16)} is not a valid ${what}`);
}

export function invalidValue(reason: string): GlError {
  return new GlError('INVALID_VALUE', reason);
}

export function invalidOperation(reason: string, builds?: readonly BuildFailure[]): GlError {
  return new GlError('INVALID_OPERATION', reason, builds);
}

export function checkEnum(what: string, value: number, allowed: readonly number[]): void {
  if (!allowed.includes(value)) throw invalidEnum(what, value);
}

export function checkNotNegative(what: string, value: number): void {
  if (value < 0) throw invalidValue(`the ${what} is negative`);
}

export function checkSize(width: number, height: number): void {
  checkNotNegative('width', width);
  checkNotNegative('height', height);
}
