// twgl: primitives with a uniform block for the camera, an array texture, a 3D texture and sampler objects.
import 'exact-gl/globals';
import * as twgl from 'twgl.js';
import { checker, paint, seeded } from './kit/patterns.ts';

export const size = [480, 320];

const { m4, primitives } = twgl;

const VERTEX = `#version 300 es
  uniform Camera { mat4 viewProjection; vec3 eye; };
  uniform mat4 model;
  in vec4 position; in vec3 normal; in vec2 texcoord;
  out vec3 local, facing, toEye; out vec2 uv;
  void main() {
    local = position.xyz; facing = mat3(model) * normal; toEye = eye - (model * position).xyz; uv = texcoord;
    gl_Position = viewProjection * model * position;
  }`;

const FRAGMENT = `#version 300 es
  precision highp float;
  uniform highp sampler2DArray patterns; uniform highp sampler3D noise;
  uniform float layer; uniform vec2 repeats;
  in vec3 local, facing, toEye; in vec2 uv; out vec4 result;
  void main() {
    float turbulence = texture(noise, 0.2 * local).r + 0.4 * texture(noise, 0.5 * local).r;
    vec3 marble = mix(vec3(0.1, 0.35, 0.3), vec3(0.95), sqrt(abs(sin(4.0 * (local.x + local.y) + 5.0 * turbulence))));
    vec3 color = layer < 0.0 ? marble : texture(patterns, vec3(uv * repeats, layer)).rgb;
    vec3 normal = normalize(facing), sun = normalize(vec3(-2, 4, 3));
    float shine = pow(max(0.0, dot(normal, normalize(sun + normalize(toEye)))), 60.0);
    result = vec4(color * (0.4 + 0.65 * max(0.0, dot(normal, sun))) + 0.4 * shine, 1);
  }`;

function texturesOn(gl: WebGL2RenderingContext): object {
  const layers = [
    checker(32, [215, 205, 190, 255], [90, 84, 96, 255]),
    paint(32, (u, v) => ((u + v) % 1 < 0.5 ? [230, 60, 60, 255] : [255, 245, 235, 255])),
    paint(32, (u, v) => ((u - 0.5) ** 2 + (v - 0.5) ** 2 < 0.09 ? [255, 210, 70, 255] : [40, 90, 190, 255])),
  ];
  const { patterns, noise } = twgl.createTextures(gl, {
    patterns: {
      target: gl.TEXTURE_2D_ARRAY,
      width: 32,
      height: 32,
      depth: 3,
      src: layers.flatMap((each) => [...each]),
    },
    noise: {
      ...{ target: gl.TEXTURE_3D, width: 16, height: 16, depth: 16, internalFormat: gl.R16F, auto: false },
      src: Float32Array.from({ length: 16 ** 3 }, seeded(3)),
    },
  });
  const samplerWith = (options: twgl.TextureOptions): WebGLSampler => {
    const sampler = gl.createSampler();
    twgl.setSamplerParameters(gl, sampler, options);
    return sampler;
  };
  return {
    patterns: { texture: patterns, sampler: samplerWith({ min: gl.LINEAR_MIPMAP_LINEAR, mag: gl.LINEAR }) },
    noise: { texture: noise, sampler: samplerWith({ minMag: gl.LINEAR, wrap: gl.MIRRORED_REPEAT }) },
  };
}

export default function draw(gl: WebGL2RenderingContext): void {
  const program = twgl.createProgramInfo(gl, [VERTEX, FRAGMENT]);
  const eye = [0, 2.8, 6];
  const projection = m4.perspective(0.7, gl.drawingBufferWidth / gl.drawingBufferHeight, 0.5, 30);
  const viewProjection = m4.multiply(projection, m4.inverse(m4.lookAt(eye, [0, 0.5, 0], [0, 1, 0])));
  const camera = twgl.createUniformBlockInfo(gl, program, 'Camera');
  twgl.setBlockUniforms(camera, { viewProjection, eye });
  twgl.setUniformBlock(gl, program, camera);

  const textures = texturesOn(gl);
  const thing = (bufferInfo: twgl.BufferInfo, at: number[], layer: number, repeats: number[]): twgl.DrawObject => ({
    programInfo: program,
    bufferInfo,
    uniforms: { ...textures, model: m4.rotateY(m4.translation(at), 0.6), layer, repeats },
  });
  gl.enable(gl.DEPTH_TEST);
  gl.clearColor(0.13, 0.14, 0.2, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  twgl.drawObjectList(gl, [
    thing(primitives.createPlaneBufferInfo(gl, 7, 7), [0, 0, -0.5], 0, [7, 7]),
    thing(primitives.createSphereBufferInfo(gl, 1.05, 48, 32), [0, 1.05, -0.4], -1, [1, 1]),
    thing(primitives.createTorusBufferInfo(gl, 0.6, 0.26, 40, 20), [1.7, 0.26, 1.1], 1, [8, 1]),
    thing(primitives.createCubeBufferInfo(gl, 1), [-1.9, 0.5, 0.8], 2, [3, 3]),
  ]);
}
