// Fragment shaders that cover their whole target.
import { setAttributes, useShaders, type Workload } from '../../workload.ts';

export type Uniforms = ReturnType<typeof useShaders>;

export interface Pass {
  uniform: Uniforms;
  /** Makes its program current. */
  use(): void;
}

/** Links two shaders, for a workload that changes between programs. */
export function passOf(gl: WebGL2RenderingContext, vertex: string, fragment: string): Pass {
  const uniform = useShaders(gl, vertex, fragment);
  const program: WebGLProgram = gl.getParameter(gl.CURRENT_PROGRAM);
  return { uniform, use: () => gl.useProgram(program) };
}

const SCREEN_VERTEX = `layout(location = 0) in vec2 position;
out vec2 uv;
void main() {
  uv = position * 0.5 + 0.5;
  gl_Position = vec4(position, 0.0, 1.0);
}`;

/** `fragment` is given `uv`, from 0 to 1, and writes `result`. */
export function screenPass(gl: WebGL2RenderingContext, fragment: string): Pass {
  return passOf(gl, SCREEN_VERTEX, `in vec2 uv;\nout vec4 result;\n${fragment}`);
}

/** Returns the function that draws a rectangle over the whole viewport. */
export function screenRectangle(gl: WebGL2RenderingContext): () => void {
  const vertexArray = gl.createVertexArray();
  gl.bindVertexArray(vertexArray);
  setAttributes(gl, [-1, -1, 1, -1, -1, 1, 1, 1], [2]);
  return () => {
    gl.bindVertexArray(vertexArray);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  };
}

interface ScreenShader extends Omit<Workload, 'setUp'> {
  /** It may use `resolution` and `time`, too. */
  fragment: string;
  /** Sets its other uniforms, and makes its textures. */
  prepare?(gl: WebGL2RenderingContext, uniform: Uniforms): void;
}

/** A workload that is one such shader. Its time stands still, so that every frame is the same work. */
export function screenShader({ fragment, prepare, ...workload }: ScreenShader): Workload {
  return {
    ...workload,
    setUp(gl) {
      const { uniform } = screenPass(gl, `uniform vec2 resolution;\nuniform float time;\n${fragment}`);
      const draw = screenRectangle(gl);
      const time = uniform('time');
      gl.uniform2f(uniform('resolution'), gl.drawingBufferWidth, gl.drawingBufferHeight);
      prepare?.(gl, uniform);
      return () => {
        gl.uniform1f(time, 3.7);
        draw();
      };
    },
  };
}
