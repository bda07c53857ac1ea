// A transform feedback object: the buffers that vertices are captured into, and how far the capture has come.
import type { Device } from '../../device/index.ts';
import { SHADER_LIMITS } from '../context/limits.ts';
import { IndexedBindings } from './indexed-bindings.ts';
import { WebGLObject } from './object.ts';
import type { WebGLProgram } from './program.ts';

/** What lasts from `beginTransformFeedback` to `endTransformFeedback`. */
export interface Capture {
  readonly program: WebGLProgram;
  /** POINTS, LINES or TRIANGLES. */
  readonly mode: number;
  paused: boolean;
  verticesWritten: number;
}

export class WebGLTransformFeedback extends WebGLObject {
  everBound = false;
  readonly bindings = new IndexedBindings(SHADER_LIMITS.maxTransformFeedbackSeparateAttribs);
  /** Null while the object is not active. */
  capture: Capture | null = null;

  /** Active and not paused. */
  get capturing(): boolean {
    return this.capture !== null && !this.capture.paused;
  }

  protected override dispose(device: Device): void {
    this.bindings.detach(device, () => true);
  }
}
