// A game's meshes: bent by bones, cut into tiny triangles, or cut out by a texture's alpha.
import { mat4 } from 'gl-matrix';
import { clear, seededRandom, setAttributes, useShaders, type Workload } from '../../workload.ts';
import { MICROFACETS, NOISE_3D, TONE_MAP } from '../kit/glsl.ts';
import { gridMesh, MODEL_INPUTS, setCamera, sphere } from '../kit/models.ts';
import { surfaceTexture } from '../kit/textures.ts';

const BONES = 24;
const HEIGHT = 2.5;

/** A vertex of a tapering tube: its position, normal, four bones and their weights. */
function tentacle(u: number, v: number): number[] {
  const [x, z, radius] = [Math.sin(2 * Math.PI * u), Math.cos(2 * Math.PI * u), 0.2 * (1.05 - v)];
  const along = v * (BONES - 4);
  const [first, share] = [Math.floor(along), along % 1];
  const weights = [1 - share, 2 - share, 1 + share, share].map((weight) => weight / 4);
  return [radius * x, v * HEIGHT, radius * z, x, 0, z, first, first + 1, first + 2, first + 3, ...weights];
}

/** The matrices of a chain of bones that starts at `x`, `z` and curls. */
function pose(x: number, z: number, phase: number): Float32Array {
  const matrices = new Float32Array(16 * BONES);
  const joint = mat4.fromTranslation(mat4.create(), [x, 0, z]);
  for (let bone = 0; bone < BONES; bone++) {
    mat4.rotateZ(joint, joint, 0.16 * Math.sin(phase + 0.35 * bone));
    mat4.rotateX(joint, joint, 0.1 * Math.cos(2 * phase + 0.3 * bone));
    mat4.translate(matrices.subarray(16 * bone, 16 * bone + 16), joint, [0, (-bone * HEIGHT) / BONES, 0]);
    mat4.translate(joint, joint, [0, HEIGHT / BONES, 0]);
  }
  return matrices;
}

export const skinning: Workload = {
  name: 'skinning',
  description: '64 meshes of 3,072 triangles, each vertex blended from 4 of 24 matrices in a uniform array',
  setUp(gl) {
    const uniform = useShaders(
      gl,
      `layout(location = 0) in vec3 position;
      layout(location = 1) in vec3 normal;
      layout(location = 2) in vec4 joints;
      layout(location = 3) in vec4 weights;
      uniform mat4 projection, view, bones[${BONES}];
      out vec3 worldPosition;
      out vec3 worldNormal;
      out vec2 uv;
      void main() {
        mat4 skin = weights.x * bones[int(joints.x)] + weights.y * bones[int(joints.y)] +
          weights.z * bones[int(joints.z)] + weights.w * bones[int(joints.w)];
        vec4 world = skin * vec4(position, 1.0);
        worldPosition = world.xyz;
        worldNormal = normalize(mat3(skin) * normal);
        uv = position.xy;
        gl_Position = projection * view * world;
      }`,
      `${MODEL_INPUTS}
      void main() {
        vec3 n = normalize(worldNormal), l = vec3(0.48, 0.64, 0.6);
        float shine = pow(max(dot(reflect(-l, n), normalize(eye - worldPosition)), 0.0), 20.0);
        result = vec4(mix(baseColor, vec3(1.0, 0.8, 0.4), 0.4 * uv.y) * (0.25 + max(dot(n, l), 0.0)) + 0.4 * shine, 1.0);
      }`,
    );
    setCamera(gl, uniform);
    gl.enable(gl.CULL_FACE);
    gl.uniform3f(uniform('baseColor'), 0.6, 0.15, 0.5);
    const draw = gridMesh(gl, [24, 64], tentacle, [3, 3, 4, 4]);
    const poses = Array.from({ length: 64 }, (_, index) => pose((index % 8) - 3.5, (index >> 3) - 4, index));
    const bones = uniform('bones[0]');
    return () => {
      clear(gl);
      for (const matrices of poses) {
        gl.uniformMatrix4fv(bones, false, matrices);
        draw();
      }
    };
  },
};

/** Gives each of `count` instances a place on the ground and a size, as attribute 3. */
function scatterInstances(gl: WebGL2RenderingContext, count: number, size: number): void {
  const random = seededRandom(25);
  const places = Array.from({ length: count }, () => [
    random() * 10 - 5,
    random() * 2 * Math.PI,
    random() * 11 - 7,
    size * (0.6 + 0.8 * random()),
  ]);
  setAttributes(gl, places.flat(), [4], { firstLocation: 3, divisor: 1 });
}

const SCATTERED_VERTEX = `layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 coordinate;
layout(location = 3) in vec4 placing; // x, heading, z, size
uniform mat4 projection, view;
out vec3 worldPosition;
out vec3 worldNormal;
out vec2 uv;
void main() {
  float c = cos(placing.y), s = sin(placing.y);
  mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
  worldPosition = turn * position * placing.w + vec3(placing.x, 0.0, placing.z);
  worldNormal = turn * normal;
  uv = coordinate;
  gl_Position = projection * view * vec4(worldPosition, 1.0);
}`;

export const pebbles: Workload = {
  name: 'pebbles',
  description: '96,000 triangles of a few pixels each, with noise and three microfacet lights for each pixel',
  size: 640,
  setUp(gl) {
    const count = 250;
    const uniform = useShaders(
      gl,
      SCATTERED_VERTEX,
      `${MODEL_INPUTS}${NOISE_3D}${MICROFACETS}${TONE_MAP}
      const vec3 LIGHTS[3] = vec3[](vec3(0.48, 0.64, 0.6), vec3(-0.8, 0.6, 0.0), vec3(0.0, 0.6, -0.8));
      void main() {
        float grain = 0.0;
        for (float scale = 1.0; scale < 5.0; scale *= 2.0) grain += noise(worldPosition * 5.0 * scale) / scale;
        vec3 albedo = mix(baseColor, vec3(0.7), 0.5 + 0.5 * sin(9.0 * grain + 4.0 * worldPosition.x));
        vec3 n = normalize(worldNormal), v = normalize(eye - worldPosition), color = 0.03 * albedo;
        for (int i = 0; i < 3; i++) color += reflected(n, v, LIGHTS[i], albedo, 0.2 + 0.2 * grain, 0.0) * 4.0 / float(1 + 3 * i);
        result = toneMapped(color);
      }`,
    );
    setCamera(gl, uniform);
    gl.enable(gl.CULL_FACE);
    gl.uniform3f(uniform('baseColor'), 0.25, 0.08, 0.04);
    const draw = gridMesh(gl, [16, 12], sphere);
    scatterInstances(gl, count, 0.2);
    return () => {
      clear(gl);
      draw(count);
    };
  },
};

export const foliage: Workload = {
  name: 'foliage',
  description: "900 two-sided cards of fern, which discard where a trilinear texture's alpha is low",
  size: 768,
  setUp(gl) {
    const count = 900;
    const uniform = useShaders(
      gl,
      SCATTERED_VERTEX,
      `${MODEL_INPUTS}
      uniform sampler2D leaf;
      uniform float cutoff;
      void main() {
        vec4 texel = texture(leaf, uv);
        if (texel.a < cutoff) discard;
        vec3 n = normalize(gl_FrontFacing ? worldNormal : -worldNormal);
        float light = 0.6 + 0.4 * dot(n, vec3(0.48, 0.64, 0.6));
        result = vec4(texel.rgb * light * (0.4 + worldPosition.y), 1.0);
      }`,
    );
    setCamera(gl, uniform);
    gl.uniform1f(uniform('cutoff'), 0.5);
    surfaceTexture(gl, 256, (u, v) => {
      const fromStem = Math.abs(u - 0.5);
      const isFrond = fromStem < 0.48 * Math.sin(Math.PI * v) && Math.sin(60 * (v - 0.5 * fromStem)) > -0.2;
      return [0.2 + fromStem, 0.55 + 0.4 * v, 0.15, Number(isFrond || fromStem < 0.015)];
    });
    const draw = gridMesh(gl, [1, 3], (u, v) => [0.7 * (u - 0.5), v, -0.5 * v * v, 0, v, 1, u, v]);
    scatterInstances(gl, count, 1);
    return () => {
      clear(gl);
      draw(count);
    };
  },
};
