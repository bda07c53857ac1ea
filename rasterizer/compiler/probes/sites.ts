// What each probe of a shader stands for. A probe copies out bare bits, and its site says what they mean.
import type { Type } from '../glsl/index.ts';

/** Each kind lists the values that its probe has, in order. */
export type SiteKind =
  /** The value, then one index for each null of the path. A path such as `['lights[', null, '].color']` is a name. */
  | {
      readonly kind: 'assignment';
      readonly path: readonly (string | null)[];
      readonly swizzle?: string;
      readonly isGlobal: boolean;
    }
  /** The condition, or the selector. */
  | { readonly kind: 'branch'; readonly keyword: 'if' | '?' | 'switch' | 'loop' }
  /** None. It comes before the loop's first test. */
  | { readonly kind: 'loop' }
  /** None. */
  | { readonly kind: 'jump'; readonly keyword: 'break' | 'continue' | 'return' | 'discard' }
  /** The parameters that are passed in. */
  | { readonly kind: 'call'; readonly name: string; readonly parameters: readonly string[] }
  /** The result. */
  | { readonly kind: 'return' }
  /** The result and the argument. */
  | { readonly kind: 'derivative'; readonly name: string }
  /** The result, the sampler and the other arguments. */
  | { readonly kind: 'lookup'; readonly name: string; readonly usesDerivatives: boolean }
  /**
   * The result, the operands, and whether GLSL leaves the result undefined, which it does `where` this says. It is
   * reached only then, or if the result is not finite.
   */
  | { readonly kind: 'operation'; readonly name: string; readonly where?: string };

export type Site = SiteKind & {
  /** In the source as it was given, whatever `#line` says. */
  readonly line: number;
  readonly function: string;
  /** Of calls. `main` has 0. */
  readonly depth: number;
  readonly types: readonly Type[];
};
