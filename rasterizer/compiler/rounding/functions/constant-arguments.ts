// Mesa folds constants before it writes out `exp`, `log` and `atan`. With constant arguments these give the nearest
// float, and not the value of their formulas.
//
//   float k = 1.3; exp(k)   is rounded once,   where   exp2(k * 1.442695)   is rounded twice
import { atan, atan2, exp, log } from '../../glsl/constants/elementary.ts';
import type { Definitions, ScalarDefinition } from '../../lower/library.ts';
import { bitsToFloat } from '../../wasm/index.ts';

const FOLDED: Record<string, (...values: number[]) => number> = { exp, log, atan, atan2 };

export function foldWholeCalls(definitions: Definitions): Definitions {
  const scalar = { ...definitions.scalar };
  for (const [name, fold] of Object.entries(FOLDED)) {
    const formula = scalar[name] as ScalarDefinition;
    scalar[name] = (library, ...args) =>
      args.every(({ kind }) => kind === 'constant')
        ? library.graph.float(fold(...args.map(({ known }) => bitsToFloat(known as number))))
        : library.apply(formula, args);
  }
  return { ...definitions, scalar };
}
