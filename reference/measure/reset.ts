// Returns a WebGL 2 context to its initial state (OpenGL ES 3.0, section 6.2), so that the next scene can use it.
// Bindings need no call here: deleting a scene's objects unbinds them.
import { enumOf, isSet, PACK_STATE, UNPACK_STATE, type GL } from './state.ts';

const INITIALLY_DISABLED = `BLEND CULL_FACE DEPTH_TEST POLYGON_OFFSET_FILL RASTERIZER_DISCARD SAMPLE_ALPHA_TO_COVERAGE
  SAMPLE_COVERAGE SCISSOR_TEST STENCIL_TEST`.split(/\s+/);
const QUERY_TARGETS = [
  'ANY_SAMPLES_PASSED',
  'ANY_SAMPLES_PASSED_CONSERVATIVE',
  'TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN',
];
const ALL_BITS = 0xffffffff;

export function resetState(gl: GL): void {
  if (isSet(gl, 'TRANSFORM_FEEDBACK_ACTIVE')) gl.endTransformFeedback();
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, null);
  for (const target of QUERY_TARGETS.map((name) => enumOf(gl, name))) {
    // No query is null in a browser, and 0 in headless-gl.
    if (Number(gl.getQuery(target, gl.CURRENT_QUERY)) !== 0) gl.endQuery(target);
  }
  gl.useProgram(null);

  gl.bindVertexArray(null);
  gl.bindBuffer(gl.ARRAY_BUFFER, null);
  for (let index = gl.getParameter(gl.MAX_VERTEX_ATTRIBS) - 1; index >= 0; index--) {
    gl.disableVertexAttribArray(index);
    gl.vertexAttribPointer(index, 4, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(index, 0);
    gl.vertexAttrib4f(index, 0, 0, 0, 1);
  }

  for (const capability of INITIALLY_DISABLED) gl.disable(enumOf(gl, capability));
  gl.enable(gl.DITHER);
  for (const name of [...PACK_STATE, ...UNPACK_STATE])
    gl.pixelStorei(enumOf(gl, name), name.endsWith('ALIGNMENT') ? 4 : 0);
  gl.activeTexture(gl.TEXTURE0);
  gl.hint(gl.GENERATE_MIPMAP_HINT, gl.DONT_CARE);
  gl.hint(gl.FRAGMENT_SHADER_DERIVATIVE_HINT, gl.DONT_CARE);

  gl.depthRange(0, 1);
  gl.lineWidth(1);
  gl.cullFace(gl.BACK);
  gl.frontFace(gl.CCW);
  gl.polygonOffset(0, 0);
  gl.sampleCoverage(1, false);

  gl.stencilFunc(gl.ALWAYS, 0, ALL_BITS);
  gl.stencilOp(gl.KEEP, gl.KEEP, gl.KEEP);
  gl.depthFunc(gl.LESS);
  gl.blendFunc(gl.ONE, gl.ZERO);
  gl.blendEquation(gl.FUNC_ADD);
  gl.blendColor(0, 0, 0, 0);

  gl.colorMask(true, true, true, true);
  gl.depthMask(true);
  gl.stencilMask(ALL_BITS);
  gl.clearColor(0, 0, 0, 0);
  gl.clearDepth(1);
  gl.clearStencil(0);
}
