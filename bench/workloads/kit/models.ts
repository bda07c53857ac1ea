// Meshes, a camera and a yard of objects, for workloads that shade surfaces in perspective.
import { mat4 } from 'gl-matrix';
import { seededRandom, setAttributes, setIndices } from '../../workload.ts';
import type { Uniforms } from './screen.ts';

/** Gives the attributes of the vertex at `u` and `v`, which run from 0 to 1. */
type Surface = (u: number, v: number) => number[];

/**
 * Uploads a surface as a grid of triangles, and leaves its vertex array bound. `sizes` are those of its attributes.
 * Returns the function that draws it.
 */
export function gridMesh(
  gl: WebGL2RenderingContext,
  [columns, rows]: [number, number],
  surface: Surface,
  sizes = [3, 3, 2],
): (instances?: number) => void {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let row = 0, at = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++, at++) {
      vertices.push(...surface(column / columns, row / rows));
      const above = at + columns + 1;
      if (row < rows && column < columns) indices.push(at, at + 1, above + 1, at, above + 1, above);
    }
  }
  const vertexArray = gl.createVertexArray();
  gl.bindVertexArray(vertexArray);
  setAttributes(gl, vertices, sizes);
  setIndices(gl, new Uint16Array(indices));
  return (instances) => {
    gl.bindVertexArray(vertexArray);
    if (instances === undefined) gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_SHORT, 0);
    else gl.drawElementsInstanced(gl.TRIANGLES, indices.length, gl.UNSIGNED_SHORT, 0, instances);
  };
}

export const sphere: Surface = (u, v) => {
  const [around, up] = [2 * Math.PI * u, Math.PI * (v - 0.5)];
  const point = [Math.cos(up) * Math.sin(around), Math.sin(up), Math.cos(up) * Math.cos(around)];
  return [...point, ...point, 2 * u, v];
};

const ground: Surface = (u, v) => [24 * u - 12, 0, 12 - 24 * v, 0, 1, 0, 8 * u, 8 * v];

export const MODEL_VERTEX = `layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 coordinate;
uniform mat4 projection, view, model;
out vec3 worldPosition;
out vec3 worldNormal;
out vec2 uv;
void main() {
  vec4 world = model * vec4(position, 1.0);
  worldPosition = world.xyz;
  worldNormal = mat3(model) * normal;
  uv = coordinate;
  gl_Position = projection * view * world;
}`;

/** How a fragment shader for MODEL_VERTEX opens. */
export const MODEL_INPUTS = `in vec3 worldPosition;
in vec3 worldNormal;
in vec2 uv;
uniform vec3 eye;
uniform vec3 baseColor;
out vec4 result;`;

/** Sets `projection`, `view` and `eye`, to look down on the origin, and turns the depth test on. */
export function setCamera(gl: WebGL2RenderingContext, uniform: Uniforms): void {
  const eye = Float32Array.of(0, 6, 8);
  const [projection, view] = [new Float32Array(16), new Float32Array(16)];
  mat4.perspective(projection, 0.8, 1, 0.5, 40);
  mat4.lookAt(view, eye, [0, 0, 0], [0, 1, 0]);
  gl.uniformMatrix4fv(uniform('projection'), false, projection);
  gl.uniformMatrix4fv(uniform('view'), false, view);
  gl.uniform3fv(uniform('eye'), eye);
  gl.enable(gl.DEPTH_TEST);
}

/** The function that draws the yard with a program. `before` is called with each object's number. */
type YardDrawer = (uniform: Uniforms, before?: (object: number) => void) => () => void;

/** Uploads a yard: 25 balls, and last the ground that they lie on. */
export function yard(gl: WebGL2RenderingContext): YardDrawer {
  const random = seededRandom(21);
  const drawBall = gridMesh(gl, [24, 16], sphere);
  const objects = Array.from({ length: 25 }, (_, index) => {
    const radius = 0.35 + 0.4 * random();
    const model = new Float32Array(16);
    mat4.fromTranslation(model, [(index % 5) * 1.7 - 3.4, radius, Math.floor(index / 5) * 1.8 - 4.5]);
    mat4.scale(model, model, [radius, radius, radius]);
    return { model, color: Float32Array.from({ length: 3 }, () => 0.3 + 0.7 * random()), draw: drawBall };
  });
  const color = Float32Array.of(0.7, 0.7, 0.7);
  objects.push({ model: new Float32Array(mat4.create()), color, draw: gridMesh(gl, [8, 8], ground) });
  gl.enable(gl.CULL_FACE);
  return (uniform, before) => {
    const [modelLocation, colorLocation] = [uniform('model'), uniform('baseColor')];
    return () =>
      objects.forEach(({ model, color, draw }, index) => {
        gl.uniformMatrix4fv(modelLocation, false, model);
        gl.uniform3fv(colorLocation, color);
        before?.(index);
        draw();
      });
  };
}
