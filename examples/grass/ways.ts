// Three ways to draw the same field: a draw for each tuft, one merged batch, and one instanced batch.

import { viewProjection } from '../../conformance/suites/kit/mesh.ts';
import { times } from '../../conformance/suites/kit/random.ts';
import { Batch, IndexBuffer, MergedBatch, Shader, VertexBuffer, VertexFormat } from '../../rasterizer/batch/index.ts';
import type { Field } from './field.ts';

export interface Drawing {
  /** Bends the first `count` tufts as the wind does at `time`. */
  move(time: number, count: number): void;
  draw(): void;
}

export interface WayOptions {
  /** Of the viewport: its width over its height. */
  aspect: number;
  /** Whether `move` will never be called. */
  isStatic: boolean;
}

export const SKY = [0.68, 0.82, 0.93, 1] as const;

/** `model` declares the tuft's matrix. A merged batch has none, since its vertices are already in place. */
function grassShader(gl: WebGL2RenderingContext, aspect: number, model?: string): Shader {
  const shader = new Shader(gl, {
    vertex: `#version 300 es
      in vec3 position, normal, color;
      uniform mat4 camera;
      ${model ?? ''}
      out vec3 vColor;
      void main() {
        vec4 inWorld = vec4(position, 1.0);
        vec3 facing = normal;
        ${
          model === undefined
            ? ''
            : `inWorld = model * inWorld;
        vec3 x = model[0].xyz, y = model[1].xyz, z = model[2].xyz;
        facing = normalize(mat3(cross(y, z), cross(z, x), cross(x, y)) * normal);`
        }
        gl_Position = camera * inWorld;
        float light = 0.55 + 0.55 * max(dot(facing, vec3(-0.6, 0.64, 0.48)), 0.0);
        vColor = mix(color * light, vec3(${SKY.slice(0, 3).join()}), gl_Position.w * gl_Position.w * 0.01);
      }`,
    fragment: `#version 300 es
      precision highp float;
      in vec3 vColor;
      out vec4 result;
      void main() { result = vec4(vColor, 1.0); }`,
  });
  const camera = viewProjection({ eye: [0, 1.15, 3.2], target: [0, 0, 0], spread: 0.42 }, aspect);
  gl.uniformMatrix4fv(shader.uniform('camera'), false, camera);
  return shader;
}

/** All tufts' matrices at time 0, and a view of each. */
function matricesOf(field: Field): { all: Float32Array; each: Float32Array[] } {
  const all = new Float32Array(field.count * 16);
  const each = times(field.count, (tuft) => all.subarray(tuft * 16, tuft * 16 + 16));
  each.forEach((matrix, tuft) => field.place(matrix, tuft, 0));
  return { all, each };
}

function separate(gl: WebGL2RenderingContext, field: Field, { aspect }: WayOptions): Drawing {
  const shader = grassShader(gl, aspect, 'uniform mat4 model;');
  const model = shader.uniform('model');
  const batch = new Batch('triangles', { vertices: field.vertices, indices: new IndexBuffer(field.indices) });
  const { each } = matricesOf(field);
  return {
    move(time, count) {
      for (let tuft = 0; tuft < count; tuft++) field.place(each[tuft], tuft, time);
    },
    draw() {
      shader.use();
      for (const matrix of each) {
        gl.uniformMatrix4fv(model, false, matrix);
        batch.draw(shader);
      }
    },
  };
}

function merged(gl: WebGL2RenderingContext, field: Field, { aspect, isStatic }: WayOptions): Drawing {
  const shader = grassShader(gl, aspect);
  const { vertices, indices } = field;
  const { each } = matricesOf(field);
  const batch = new MergedBatch(each.map((transform) => ({ vertices, indices, transform })));
  if (isStatic) batch.freeze();
  return {
    move(time, count) {
      for (let tuft = 0; tuft < count; tuft++) {
        field.place(each[tuft], tuft, time);
        batch.move(tuft, each[tuft]);
      }
    },
    draw: () => batch.draw(shader),
  };
}

function instanced(gl: WebGL2RenderingContext, field: Field, { aspect, isStatic }: WayOptions): Drawing {
  const shader = grassShader(gl, aspect, 'in mat4 model;');
  const { all, each } = matricesOf(field);
  const format = new VertexFormat({ model: { type: 'f32', size: 4, columns: 4 } });
  const instances = VertexBuffer.from(format, { model: all }, { usage: isStatic ? 'static' : 'dynamic' });
  const batch = new Batch('triangles', {
    vertices: field.vertices,
    indices: new IndexBuffer(field.indices),
    instances,
  });
  return {
    move(time, count) {
      for (let tuft = 0; tuft < count; tuft++) field.place(each[tuft], tuft, time);
      instances.update(all.subarray(0, count * 16));
    },
    draw: () => batch.draw(shader),
  };
}

export const WAYS = { separate, merged, instanced };

export function drawGround(gl: WebGL2RenderingContext, field: Field, aspect: number): void {
  const position = [
    [-9, 0, 3],
    [9, 0, 3],
    [-9, 0, -2.9],
    [9, 0, -2.9],
  ];
  const [normal, color] = [
    [0, 1, 0],
    [0.07, 0.13, 0.04],
  ].map((value) => position.map(() => value));
  const vertices = VertexBuffer.from(field.vertices.format, { position, normal, color });
  new Batch('triangle-strip', { vertices }).draw(grassShader(gl, aspect));
}
