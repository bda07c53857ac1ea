// Makes a program of two sources.
import type { GL } from './state.ts';

/** The program is not linked yet, so that its attributes can still be bound. */
export function programOf(gl: GL, vertexSource: string, fragmentSource: string): WebGLProgram {
  const program = gl.createProgram();
  const attach = (type: number, source: string): void => {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  };
  attach(gl.VERTEX_SHADER, vertexSource);
  attach(gl.FRAGMENT_SHADER, fragmentSource);
  return program;
}
