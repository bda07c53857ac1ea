// Makes a program of two sources. Tests write the function's text into scene files, so it must stand alone.
import type { GL } from './state.ts';

/** The program is not linked yet, so that its attributes can still be bound. */
export function programOf(gl: GL, vertexSource: string, fragmentSource: string): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertexSource],
    [gl.FRAGMENT_SHADER, fragmentSource],
  ] as const) {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  return program;
}
