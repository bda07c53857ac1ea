// GL errors. Each call must raise the error that the specification gives it, and have no other effect.

import { LOCATIONS, type GL } from '../kit/program.ts';
import { group, rows } from './case.ts';
import { FIGURE } from './shapes.ts';

type Misuse = (gl: GL) => unknown;

/** No enum has this value. */
const NONSENSE = 0x7777;

const currentProgram = (gl: GL): WebGLProgram => gl.getParameter(gl.CURRENT_PROGRAM);

const INVALID_ENUM: Record<string, Misuse[]> = {
  'draw-mode': [(gl) => gl.drawArrays(7, 0, 3), (gl) => gl.drawElements(NONSENSE, 3, gl.UNSIGNED_SHORT, 0)],
  'index-type': [
    (gl) => gl.drawElements(gl.TRIANGLES, 3, gl.SHORT, 0),
    (gl) => gl.drawElementsInstanced(gl.TRIANGLES, 3, gl.FLOAT, 0, 1),
  ],
  'attribute-type': [
    (gl) => gl.vertexAttribPointer(0, 4, NONSENSE, false, 0, 0),
    (gl) => gl.vertexAttribIPointer(0, 4, gl.FLOAT, 0, 0),
  ],
  state: [
    (gl) => gl.enable(NONSENSE),
    (gl) => gl.cullFace(gl.CW),
    (gl) => gl.frontFace(gl.BACK),
    (gl) => gl.depthFunc(gl.KEEP),
    (gl) => gl.stencilOp(gl.KEEP, gl.LESS, gl.KEEP),
    (gl) => gl.blendEquation(gl.ONE),
    (gl) => gl.blendFunc(gl.ONE, gl.FUNC_ADD),
  ],
};

const INVALID_VALUE: Record<string, Misuse[]> = {
  'negative-counts': [
    (gl) => gl.drawArrays(gl.TRIANGLES, -1, 3),
    (gl) => gl.drawArrays(gl.TRIANGLES, 0, -3),
    (gl) => gl.drawElements(gl.TRIANGLES, -3, gl.UNSIGNED_SHORT, 0),
    (gl) => gl.drawArraysInstanced(gl.TRIANGLES, 0, 9, -1),
  ],
  'range-ends-before-it-starts': [(gl) => gl.drawRangeElements(gl.TRIANGLES, 5, 2, 6, gl.UNSIGNED_SHORT, 0)],
  'attribute-layout': [
    (gl) => gl.vertexAttribPointer(0, 5, gl.FLOAT, false, 0, 0),
    (gl) => gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 256, 0),
    (gl) => gl.enableVertexAttribArray(1000),
  ],
  'negative-sizes': [(gl) => gl.viewport(0, 0, -1, 8), (gl) => gl.scissor(0, 0, 8, -1), (gl) => gl.lineWidth(0)],
  'clear-mask': [(gl) => gl.clear(gl.COLOR_BUFFER_BIT | 1)],
  'write-past-a-buffer': [(gl) => gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 8, new Uint16Array(3))],
};

const INVALID_OPERATION: Record<string, Misuse[]> = {
  'no-program': [
    (gl) => {
      const program = currentProgram(gl);
      gl.useProgram(null);
      gl.drawArrays(gl.TRIANGLES, 0, 9);
      gl.useProgram(program);
    },
  ],
  'indices-past-their-buffer': [(gl) => gl.drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_SHORT, 2)],
  misaligned: [
    (gl) => gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 1),
    (gl) => gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 2),
    (gl) => gl.vertexAttribPointer(0, 4, gl.SHORT, false, 9, 0),
  ],
  'packed-attribute-of-three': [(gl) => gl.vertexAttribPointer(0, 3, gl.INT_2_10_10_10_REV, true, 0, 0)],
  'array-without-a-buffer': [
    (gl) => {
      gl.enableVertexAttribArray(LOCATIONS.size);
      gl.drawArrays(gl.POINTS, 0, 9);
      gl.disableVertexAttribArray(LOCATIONS.size);
    },
  ],
  'depth-range-reversed': [(gl) => gl.depthRange(0.8, 0.2)],
  'constant-colour-with-constant-alpha': [(gl) => gl.blendFunc(gl.CONSTANT_COLOR, gl.ONE_MINUS_CONSTANT_ALPHA)],
  'stencil-references-differ': [
    (gl) => {
      gl.enable(gl.STENCIL_TEST);
      gl.stencilFuncSeparate(gl.BACK, gl.ALWAYS, 1, 255);
      gl.drawArrays(gl.TRIANGLES, 0, 9);
      gl.stencilFunc(gl.ALWAYS, 0, 255);
    },
  ],
  'query-not-active': [(gl) => gl.endQuery(gl.ANY_SAMPLES_PASSED)],
};

const ERRORS = { INVALID_ENUM, INVALID_VALUE, INVALID_OPERATION };

function expectError(gl: GL, expected: keyof typeof ERRORS | 'NO_ERROR', after: string): void {
  const error = gl.getError();
  if (error !== gl[expected])
    throw new Error(`Expected ${expected} after ${after}, but getError gave 0x${error.toString(16)}.`);
}

export const errors = group(
  'errors',
  ...(Object.keys(ERRORS) as (keyof typeof ERRORS)[]).map((error) =>
    rows(`${error.toLowerCase().replace('_', '-')}-*`, ERRORS[error], (misuses) => ({ gl, draw }) => {
      draw('TRIANGLES', FIGURE, { indices: [0, 1, 2, 0, 5, 6], count: 3 });
      misuses.forEach((misuse, n) => {
        misuse(gl);
        expectError(gl, error, `misuse ${n}`);
        expectError(gl, 'NO_ERROR', 'reading the error');
      });
      // Drawn with whatever state the failed calls have left.
      gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 6);
    }),
  ),
);
