// luma.gl: transform feedback lays out the seeds of a sunflower, and an instanced model draws a sphere for each.
import { Buffer } from '@luma.gl/core';
import { BufferTransform, Model, SphereGeometry } from '@luma.gl/engine';
import { webgl2Adapter } from '@luma.gl/webgl';
import { mat4 } from 'gl-matrix';

export const size = [480, 320];

const SEEDS = 600;

const LAY_OUT = `#version 300 es
  in float number; out vec4 seed;
  void main() {
    float radius = sqrt(number / ${SEEDS}.0), angle = 6.2831853 * fract(number * 0.381966);
    seed = vec4(radius * cos(angle), 0.35 * cos(2.2 * radius), radius * sin(angle), 0.028 + 0.022 * radius);
  }`;

const VERTEX = `#version 300 es
  uniform viewUniforms { mat4 camera; } view;
  in vec3 positions; in vec4 seed; out vec3 normal, tint;
  void main() {
    normal = positions;
    tint = mix(vec3(0.5, 0.16, 0.3), vec3(1, 0.76, 0.15), dot(seed.xz, seed.xz));
    gl_Position = view.camera * vec4(seed.xyz + seed.w * positions, 1);
  }`;

const FRAGMENT = `#version 300 es
  precision highp float;
  in vec3 normal, tint; out vec4 result;
  void main() {
    float light = max(0.0, dot(normalize(normal), vec3(-0.36, 0.8, 0.48)));
    result = vec4(tint * (0.3 + 0.8 * light) + 0.4 * pow(light, 24.0), 1);
  }`;

export default async function draw(gl: WebGL2RenderingContext): Promise<void> {
  const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
  // Outside a browser luma.gl takes the size from here, and not from the canvas.
  const device = await webgl2Adapter.attach(gl, { createCanvasContext: { width, height } });

  const seed = device.createBuffer({ byteLength: 16 * SEEDS });
  new BufferTransform(device, {
    vs: LAY_OUT,
    bufferLayout: [{ name: 'number', format: 'float32' }],
    attributes: { number: device.createBuffer(Float32Array.from({ length: SEEDS }, (_, at) => at + 0.5)) },
    outputs: ['seed'],
    feedbackBuffers: { seed },
    vertexCount: SEEDS,
  }).run();

  const lens = mat4.perspective(mat4.create(), 0.6, width / height, 0.5, 10);
  const view = mat4.lookAt(mat4.create(), [0, 2.4, 2.3], [0, -0.12, 0], [0, 1, 0]);
  const camera = Float32Array.from(mat4.multiply(view, lens, view));
  const model = new Model(device, {
    vs: VERTEX,
    fs: FRAGMENT,
    geometry: new SphereGeometry({ nlat: 8, nlong: 12 }),
    bufferLayout: [{ name: 'seed', format: 'float32x4', stepMode: 'instance' }],
    attributes: { seed },
    bindings: { viewUniforms: device.createBuffer({ data: camera, usage: Buffer.UNIFORM }) },
    instanceCount: SEEDS,
    parameters: { depthWriteEnabled: true, depthCompare: 'less' },
  });
  const pass = device.beginRenderPass({ clearColor: [0.07, 0.12, 0.11, 1], clearDepth: 1 });
  model.draw(pass);
  pass.end();
  device.submit();
}
