// A sync object.
import { WebGLObject } from './object.ts';

export class WebGLSync extends WebGLObject {
  signaled = false;
}
