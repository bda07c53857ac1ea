// Workloads of lit, depth-tested triangles in perspective, bound by vertices, setup or the cost of a call.
import { mat4 } from 'gl-matrix';
import { clear, seededRandom, setAttributes, setIndices, useShaders, type Workload } from '../../workload.ts';

const LIT = `
in vec3 worldNormal;
in vec3 tint;
out vec4 result;
void main() {
  float light = max(dot(normalize(worldNormal), vec3(0.48, 0.64, 0.6)), 0.0);
  result = vec4(tint * (0.2 + 0.8 * light), 1.0);
}`;

/** `source` declares where `model` and `color` come from. */
const placing = (source: string): string => `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 camera;
${source}
out vec3 worldNormal;
out vec3 tint;
void main() {
  worldNormal = mat3(model) * normal;
  tint = color;
  gl_Position = camera * (model * vec4(position, 1.0));
}`;

const FROM_UNIFORMS = 'uniform mat4 model;\nuniform vec3 color;';
const FROM_INSTANCES = 'layout(location = 2) in mat4 model;\nlayout(location = 6) in vec3 color;';

function useCamera(gl: WebGL2RenderingContext, source: string): ReturnType<typeof useShaders> {
  const uniform = useShaders(gl, placing(source), LIT);
  const camera = mat4.perspective(mat4.create(), 0.8, 1, 1, 10);
  gl.uniformMatrix4fv(uniform('camera'), false, mat4.translate(camera, camera, [0, 0, -3.5]) as Float32Array);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.CULL_FACE);
  return uniform;
}

/** Uploads a torus of `2 * rings * sides` triangles, with `ripple` as the height of its ribs. Returns its index count. */
function setTorus(gl: WebGL2RenderingContext, rings: number, sides: number, ripple: number): number {
  const vertices: number[] = [];
  const indices: number[] = [];
  const vertexAt = (ring: number, side: number): number => (ring % rings) * sides + (side % sides);
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++) {
      const [u, v] = [(2 * Math.PI * ring) / rings, (2 * Math.PI * side) / sides];
      const [x, y, z] = [Math.cos(u) * Math.cos(v), Math.sin(u) * Math.cos(v), Math.sin(v)];
      const radius = 0.4 + ripple * Math.sin(24 * u);
      const lean = 24 * ripple * Math.cos(24 * u);
      vertices.push(0.9 * Math.cos(u) + radius * x, 0.9 * Math.sin(u) + radius * y, radius * z);
      vertices.push(x + lean * Math.sin(u), y - lean * Math.cos(u), z);
      const [corner, opposite] = [vertexAt(ring, side), vertexAt(ring + 1, side + 1)];
      indices.push(corner, vertexAt(ring + 1, side), opposite, corner, opposite, vertexAt(ring, side + 1));
    }
  }
  setAttributes(gl, vertices, [3, 3]);
  setIndices(gl, new Uint32Array(indices));
  return indices.length;
}

/** Small objects, turned at random and spread through the view. */
function scatter(count: number, seed: number): { model: Float32Array; color: Float32Array }[] {
  const random = seededRandom(seed);
  const signed = (): number => random() * 2 - 1;
  return Array.from({ length: count }, () => {
    const model = mat4.fromTranslation(mat4.create(), [signed() * 1.4, signed() * 1.4, signed()]);
    mat4.rotate(model, model, random() * Math.PI, [signed(), signed(), signed()]);
    mat4.scale(model, model, [0.035, 0.035, 0.035]);
    return { model: model as Float32Array, color: Float32Array.of(random(), random(), random()) };
  });
}

export const mesh: Workload = {
  name: 'mesh',
  description: 'one indexed mesh of 500,000 triangles, lit for each pixel, with back faces culled',
  setUp(gl) {
    const uniform = useCamera(gl, FROM_UNIFORMS);
    const count = setTorus(gl, 1000, 250, 0.025);
    gl.uniformMatrix4fv(uniform('model'), false, mat4.fromXRotation(mat4.create(), -0.6) as Float32Array);
    gl.uniform3f(uniform('color'), 0.95, 0.7, 0.35);
    return () => {
      clear(gl);
      gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0);
    };
  },
};

export const instances: Workload = {
  name: 'instances',
  description: '3,000 instances of a lit mesh of 96 triangles, each with its own matrix and colour',
  setUp(gl) {
    const objects = scatter(3000, 5);
    useCamera(gl, FROM_INSTANCES);
    const count = setTorus(gl, 8, 6, 0);
    const perInstance = objects.flatMap(({ model, color }) => [...model, ...color]);
    setAttributes(gl, perInstance, [4, 4, 4, 4, 3], { firstLocation: 2, divisor: 1 });
    return () => {
      clear(gl);
      gl.drawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0, objects.length);
    };
  },
};

export const draws: Workload = {
  name: 'draws',
  description: '4,000 draws of a lit mesh of 24 triangles, with two uniforms set before each',
  setUp(gl) {
    const objects = scatter(4000, 6);
    const uniform = useCamera(gl, FROM_UNIFORMS);
    const [modelLocation, colorLocation] = [uniform('model'), uniform('color')];
    const count = setTorus(gl, 4, 3, 0);
    return () => {
      clear(gl);
      for (const { model, color } of objects) {
        gl.uniformMatrix4fv(modelLocation, false, model);
        gl.uniform3fv(colorLocation, color);
        gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0);
      }
    };
  },
};
