// What a lookup tells the debugger of its way to the texels. A lookup that draws has no probe, and none of this code.
import { Float4 } from '../../compiler/wasm/index.ts';
import type { Level } from './record.ts';
import type { Texel } from './texels.ts';

export interface LookupProbe {
  /** The level of detail, before it is held to the levels that the texture has. */
  lambda(value: Float4): void;
  /** The texels that follow have this share of the result, and those before have the rest. */
  nextLevel(share: Float4): void;
  /** A weight counts in proportion to the others of its level. */
  texel(level: Level, texel: Texel, weight: Float4): void;
}

/** Of each corner of a linear filter, in the order of `cornersOf`, from the share of the second texel along each axis. */
export function cornerWeights(shares: readonly Float4[]): Float4[] {
  return shares.reduce(
    (weights, share) =>
      [Float4.of(1).sub(share), share].flatMap((factor) => weights.map((weight) => weight.mul(factor))),
    [Float4.of(1)],
  );
}
