// A shader object.
import type { Shader, Stage } from '../../glsl/index.ts';
import { fromContext } from '../handles.ts';
import { WebGLObject } from './object.ts';

export class WebGLShader extends WebGLObject {
  source = '';
  log = '';
  /** Undefined unless the last compilation succeeded. */
  compiled: Shader | undefined;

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
    fromContext(precision);
  }
}
