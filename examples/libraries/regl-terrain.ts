// regl on WebGL 1: one pass draws heights into a float texture, which the next reads in its vertex shader. Its slopes
// come from derivatives, and its trees are instances.
import { mat4 } from 'gl-matrix';
import createRegl, { type DrawConfig } from 'regl';
import { seeded } from './kit/patterns.ts';

export const size = [480, 320];
export const webgl2 = false;

const CELLS = 64;

const HEIGHTS: DrawConfig = {
  vert: 'attribute vec2 corner; varying vec2 place; void main() { place = corner; gl_Position = vec4(corner, 0, 1); }',
  frag: `precision highp float; varying vec2 place;
    void main() {
      float height = 0.42 - 0.62 * length(place), weight = 0.11;
      vec2 p = 4.0 * place;
      for (int octave = 0; octave < 4; octave++) {
        height += weight * sin(p.x + 1.0) * cos(p.y);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        weight *= 0.55;
      }
      gl_FragColor = vec4(height);
    }`,
  attributes: { corner: [-1, -1, 3, -1, -1, 3] },
  count: 3,
};

/** Stands `shape` on the ground at `place`. Trees grow only between the beach and the rocks. */
const ON_GROUND: DrawConfig = {
  vert: `attribute vec2 place; attribute vec3 shape;
    uniform sampler2D heights; uniform mat4 camera; varying vec3 world;
    void main() {
      float height = texture2D(heights, 0.5 + 0.5 * place).r;
      world = vec3(place.x, max(height, 0.0), place.y) + (height > 0.04 && height < 0.2 ? shape : vec3(0));
      gl_Position = camera * vec4(world, 1);
    }`,
  frag: `#extension GL_OES_standard_derivatives : enable
    precision highp float; uniform vec4 tint; varying vec3 world;
    void main() {
      vec3 color = mix(vec3(0.2, 0.55, 0.72), vec3(0.93, 0.84, 0.6), smoothstep(0.0, 0.004, world.y));
      color = mix(color, vec3(0.45, 0.66, 0.3), smoothstep(0.02, 0.05, world.y));
      color = mix(color, vec3(0.58, 0.53, 0.5), smoothstep(0.2, 0.27, world.y));
      color = mix(color, vec3(1), smoothstep(0.33, 0.37, world.y));
      float light = 0.5 + 0.6 * max(0.0, dot(normalize(cross(dFdx(world), dFdy(world))), vec3(-0.6, 0.7, 0.39)));
      gl_FragColor = vec4(mix(color, tint.rgb, tint.a) * light, 1);
    }`,
};

function grid(): { places: number[][]; elements: number[][] } {
  const row = CELLS + 1;
  const cells = Array.from({ length: row * row }, (_, at) => [at % row, Math.floor(at / row)]);
  const corners = [...cells.keys()].filter((at) => Math.max(...cells[at]) < CELLS);
  return {
    places: cells.map((cell) => cell.map((index) => (2 * index) / CELLS - 1)),
    elements: corners.flatMap((at) => [
      [at, at + row, at + 1],
      [at + 1, at + row, at + row + 1],
    ]),
  };
}

export default function draw(gl: WebGLRenderingContext): void {
  const extensions = ['OES_texture_float', 'OES_standard_derivatives', 'ANGLE_instanced_arrays'];
  const regl = createRegl({ gl, extensions });
  const heights = regl.framebuffer({ radius: 128, colorType: 'float', depthStencil: false });
  regl({ ...HEIGHTS, framebuffer: heights })();

  const camera = mat4.perspective(mat4.create(), 0.6, gl.drawingBufferWidth / gl.drawingBufferHeight, 0.5, 10);
  mat4.multiply(camera, camera, mat4.lookAt(mat4.create(), [0.9, 1.15, 1.8], [0, 0.03, 0], [0, 1, 0]));
  const { places, elements } = grid();
  const random = seeded(11);
  const trees = regl.buffer(Array.from({ length: 500 }, () => [2 * random() - 1, 2 * random() - 1]));
  regl.clear({ color: [0.8, 0.9, 0.96, 1], depth: 1 });
  regl({ ...ON_GROUND, uniforms: { heights, camera: Array.from(camera) } })(() => {
    regl({
      attributes: { place: places, shape: { constant: [0, 0, 0] } },
      uniforms: { tint: [0, 0, 0, 0] },
      elements,
    })();
    regl({
      attributes: {
        place: { buffer: trees, divisor: 1 },
        shape: [0, 0.09, 0, -0.025, 0, 0, 0, 0, 0.025, 0.025, 0, 0, 0, 0, -0.025, -0.025, 0, 0],
      },
      uniforms: { tint: [0.15, 0.45, 0.25, 1] },
      primitive: 'triangle fan',
      count: 6,
      instances: 500,
    })();
  });
}
