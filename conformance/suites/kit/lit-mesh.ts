// A mesh on a studio floor: a backdrop, a soft shadow, and the mesh itself, lit and depth-tested.

import { setAttribute } from './attributes.ts';
import { submit } from './draw-call.ts';
import { viewProjection, type Camera, type Mesh } from './mesh.ts';
import { createPainter } from './painter.ts';
import { DIALECTS, LOCATIONS, useProgram, type GL } from './program.ts';
import { withState } from './state.ts';

const { header } = DIALECTS[300];

const BACKDROP = `
  vec2 fromCentre = (vUv - vec2(0.55, 0.27)) * vec2(1.0, 1.15);
  float glow = 1.0 / (1.0 + 3.0 * dot(fromCentre, fromCentre));
  color = vec4(vec3(0.02, 0.04, 0.1) + vec3(0.36, 0.47, 0.6) * glow * glow, 1.0);`;

/** Each instance flattens the mesh onto the floor from another part of a wide lamp, and darkens it a little. */
const SHADOW_SAMPLES = 25;

const SHADOW_VERTEX = `${header}
  in vec3 position;
  uniform mat4 camera;
  void main() {
    vec2 cell = vec2(gl_InstanceID % 5, gl_InstanceID / 5) - 2.0;
    vec2 slant = vec2(0.36, -0.22) + cell * 0.085 + cell.yx * vec2(0.019, -0.019);
    vec2 onFloor = position.xz + slant * (position.y + 0.06);
    gl_Position = camera * vec4(onFloor.x, 0.0, onFloor.y, 1.0);
  }`;

const SHADOW_FRAGMENT = `${header}
  out vec4 color;
  void main() { color = vec4(0.0, 0.0, 0.0, 7.0 / 255.0); }`;

const LIT_VERTEX = `${header}
  in vec3 position;
  layout(location = ${LOCATIONS.extra}) in vec3 normal;
  uniform mat4 camera;
  out vec3 vPosition, vNormal;
  void main() {
    gl_Position = camera * vec4(position, 1.0);
    vPosition = position;
    vNormal = normal;
  }`;

const LIT_FRAGMENT = `${header}
  in vec3 vPosition, vNormal;
  uniform vec3 eye, albedo;
  out vec4 color;
  const vec3 TO_LAMP = vec3(-0.48, 0.64, 0.6);
  void main() {
    vec3 normal = normalize(vNormal);
    vec3 toEye = normalize(eye - vPosition);
    float diffuse = max(dot(normal, TO_LAMP), 0.0);
    float highlight = max(dot(normal, normalize(TO_LAMP + toEye)), 0.0);
    for (int squarings = 0; squarings < 6; squarings++) highlight *= highlight;
    float grazing = 1.0 - abs(dot(normal, toEye));
    float rim = grazing * grazing * grazing * max(normal.x * 0.6 + normal.y * 0.4 + 0.25, 0.0);
    vec3 sky = vec3(0.07, 0.09, 0.14) * (normal.y + 1.25);
    vec3 light = albedo * (sky + vec3(0.98, 0.88, 0.76) * diffuse * diffuse) + 0.27 * highlight + vec3(0.2, 0.42, 0.75) * rim;
    // The square root stands in for a display's gamma.
    color = vec4(sqrt(light), 1.0);
  }`;

export function drawLitMesh(gl: GL, mesh: Mesh, camera: Camera, albedo: [number, number, number]): void {
  createPainter(gl).fill({ fragment: BACKDROP });

  gl.bindVertexArray(gl.createVertexArray());
  setAttribute(gl, LOCATIONS.position, { values: mesh.positions });
  setAttribute(gl, LOCATIONS.extra, { values: mesh.normals });
  const triangles = { mode: 'TRIANGLES', first: 0, count: mesh.indices.length, indices: mesh.indices } as const;
  const matrix = viewProjection(camera, gl.drawingBufferWidth / gl.drawingBufferHeight);

  const shadow = useProgram(gl, SHADOW_VERTEX, SHADOW_FRAGMENT);
  gl.uniformMatrix4fv(gl.getUniformLocation(shadow, 'camera'), false, matrix);
  withState(gl, { cull: 'BACK', blend: { color: ['ZERO', 'ONE_MINUS_SRC_ALPHA'], alpha: ['ZERO', 'ONE'] } }, () =>
    submit(gl, { ...triangles, method: 'drawElementsInstanced', instances: SHADOW_SAMPLES }),
  );

  const lit = useProgram(gl, LIT_VERTEX, LIT_FRAGMENT);
  gl.uniformMatrix4fv(gl.getUniformLocation(lit, 'camera'), false, matrix);
  gl.uniform3fv(gl.getUniformLocation(lit, 'eye'), camera.eye);
  gl.uniform3fv(gl.getUniformLocation(lit, 'albedo'), albedo);
  withState(gl, { depth: 'LESS' }, () => submit(gl, { ...triangles, method: 'drawElements' }));
}
