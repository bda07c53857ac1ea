// From the bits of a shader's value to numbers and booleans.
import { type BaseType, componentBases, type Type } from '../../compiler/glsl/index.ts';
import type { ShaderValue } from '../../core/descriptions/shader-run.ts';
import { float32Value } from '../../core/numbers/small-floats.ts';

const DECODERS: Record<BaseType, (bits: number) => number | boolean> = {
  float: float32Value,
  int: (bits) => bits | 0,
  uint: (bits) => bits >>> 0,
  bool: (bits) => bits !== 0,
};

/** `most` limits the components of a large array. */
export function shaderValueOf(type: Type, bitsOf: (component: number) => number, most = Infinity): ShaderValue {
  const bases = componentBases(type).slice(0, most);
  const values = bases.map((base, at) => DECODERS[base](bitsOf(at)));
  return values.length === 1 && type.kind !== 'array' ? values[0] : values;
}

export const isNonFinite = (value: ShaderValue): boolean =>
  [value].flat().some((part) => !Number.isFinite(Number(part)));
