// A shader object.
import type { Stage } from '../../compiler/glsl/index.ts';
import type { Compilation } from '../../device/cache/programs.ts';
import { requireInternalArgument } from '../bindings/handles.ts';
import type { BuildFailure } from '../context/errors.ts';
import { WebGLObject } from './object.ts';

/** What a compilation was made from. */
export interface ShaderInput {
  readonly stage: Stage;
  readonly source: string;
  /** How many of the context's extensions had been enabled. */
  readonly extensions: number;
}

export class WebGLShader extends WebGLObject {
  source = '';
  /** The last one. */
  compilation: Compilation | undefined;
  compiledFrom: ShaderInput | undefined;
  /** Empty unless the last compilation failed. */
  failure: readonly BuildFailure[] = [];

  constructor(
    owner: symbol,
    readonly stage: Stage,
  ) {
    super(owner);
  }
}

export class WebGLShaderPrecisionFormat {
  constructor(
    readonly rangeMin: number,
    readonly rangeMax: number,
    readonly precision: number,
  ) {
    requireInternalArgument(precision);
  }
}
