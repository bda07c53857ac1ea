// Vertex buffers through their life, their data textures, and index buffers.

import {
  Batch,
  FETCH_ELEMENT_GLSL,
  IndexBuffer,
  RESTART,
  VertexBuffer,
  VertexFormat,
  type Shader,
  type Usage,
} from '../../../../rasterizer/batch/index.ts';
import {
  COLORED,
  COLORS,
  corners,
  POSITION,
  run,
  TINT,
  triangles,
  ZIGZAG,
  zigzag,
  type BatchCase,
  type BatchCases,
} from './kit.ts';

const RAISED = ZIGZAG.map(([x, y]) => [x, y + 0.5]);
const INTERLEAVED = (): Float32Array => new Float32Array(ZIGZAG.flatMap((corner, at) => [...corner, ...COLORS[at]]));

/** Draws twice with no change, raises one triangle, and draws again. */
function rewritten(usage: Usage): BatchCase {
  return {
    draw(shader) {
      const vertices = zigzag({ usage });
      const batch = triangles({ vertices });
      batch.draw(shader);
      batch.draw(shader);
      vertices.write('position', RAISED.slice(3, 6), 3);
      batch.draw(shader);
    },
    raw: [corners(), corners([3, 4, 5], { shift: [0, 0.5] })],
    uploads: 2,
  };
}

/** Indexes the zigzag where it lies at the very end of a buffer of `length` vertices. */
function indexedAtEnd(length: number): BatchCase {
  return {
    draw(shader) {
      const start = length - 12;
      const vertices = new VertexBuffer(COLORED, { length }).update(INTERLEAVED(), start);
      const indices = new IndexBuffer([...run(start, 5), RESTART, ...run(start + 7, 5)]);
      new Batch('triangle-strip', { vertices, indices }).draw(shader);
    },
    raw: [run(0, 5), run(7, 5)].map((strip) => corners(strip, { mode: 'TRIANGLE_STRIP' })),
    uploads: 2,
  };
}

function drawWithTexture(shader: Shader, data: VertexBuffer, name: string): void {
  data.bindAsTexture(shader.gl, name, 2);
  shader.gl.uniform1i(shader.uniform('data'), 2);
  triangles({ vertices: VertexBuffer.from(POSITION, { position: ZIGZAG }) }).draw(shader);
}

function integerTexture(type: 'i16' | 'u32', bias: number): BatchCase {
  return {
    declare: `uniform highp ${type[0]}sampler2D data; ${FETCH_ELEMENT_GLSL}`,
    main: `ivec4 level = ivec4(fetchElement(data, gl_VertexID)); color = vec4(vec3(level.rgb - (${bias})) / 16.0, level.a);`,
    draw(shader) {
      const format = new VertexFormat({ level: { type, size: 3, fetch: 'integer' } });
      const level = COLORS.map((color) => color.slice(0, 3).map((value) => value * 16 + bias));
      drawWithTexture(shader, VertexBuffer.from(format, { level }), 'level');
    },
    raw: [corners()],
    uploads: 2,
  };
}

export const buffers: BatchCases = {
  'usage-static': rewritten('static'),
  'usage-dynamic': rewritten('dynamic'),
  'usage-stream': rewritten('stream'),
  'usage-device-only': {
    draw(shader, gl) {
      const vertices = new VertexBuffer(COLORED, { usage: 'device-only', length: 12 });
      vertices.use(gl);
      triangles({ vertices: vertices.update(INTERLEAVED().subarray(18), 3) }).draw(shader);
    },
    raw: [corners(run(3, 9))],
    uploads: 2,
  },
  'device-only-resized-and-duplicated': {
    draw(shader, gl) {
      const original = new VertexBuffer(COLORED, { usage: 'device-only', length: 6 });
      original.use(gl);
      original.update(INTERLEAVED().subarray(0, 36)).resize(12).update(INTERLEAVED().subarray(54), 9);
      triangles({ vertices: original.duplicate() }).draw(shader);
    },
    raw: [corners([...run(0, 6), ...run(9, 3)])],
    uploads: 6,
    needsFullWebGL2: true,
  },
  'length-in-use': {
    draw(shader) {
      const vertices = zigzag();
      const batch = triangles({ vertices });
      vertices.length = 6;
      batch.draw(shader);
      vertices.length = 9;
      batch.draw(shader, { first: 6 });
    },
    raw: [corners(run(0, 9))],
    uploads: 1,
  },
  'resize-keeps-vertices': {
    draw(shader) {
      const vertices = zigzag().resize(3);
      const batch = triangles({ vertices });
      batch.draw(shader);
      vertices.resize(9).write('position', RAISED.slice(6, 9), 6).write('tint', COLORS.slice(6, 9), 6);
      batch.draw(shader);
    },
    raw: [corners(run(0, 3)), corners(run(6, 3), { shift: [0, 0.5] })],
    uploads: 2,
  },
  'allocate-drops-vertices': {
    draw(shader, gl) {
      const vertices = zigzag();
      vertices.use(gl);
      triangles({ vertices: vertices.allocate(12).update(INTERLEAVED().subarray(36, 54), 6) }).draw(shader);
    },
    raw: [corners(run(6, 3))],
    uploads: 2,
  },
  'update-of-two-ranges': {
    draw(shader, gl) {
      const vertices = zigzag({ usage: 'dynamic' });
      vertices.use(gl);
      const raised = zigzag().write('position', RAISED);
      for (const first of [9, 0, 3]) vertices.update(raised.readBytes(first, 3), first);
      triangles({ vertices }).draw(shader);
    },
    raw: [corners([...run(0, 6), ...run(9, 3)], { shift: [0, 0.5] }), corners(run(6, 3))],
    uploads: 3,
  },
  'read-back': {
    draw(shader, gl) {
      const original = zigzag();
      original.use(gl);
      const attributes = { position: original.read('position', 3, 6), tint: original.read('tint', 3, 6) };
      triangles({ vertices: VertexBuffer.from(COLORED, attributes) }).draw(shader);
    },
    raw: [corners(run(3, 6))],
    uploads: 2,
  },
  'duplicate-is-independent': {
    draw(shader) {
      const original = zigzag();
      const copy = original.duplicate();
      original.write('position', RAISED);
      for (const vertices of [original, copy]) triangles({ vertices }).draw(shader);
    },
    raw: [corners(undefined, { shift: [0, 0.5] }), corners()],
    uploads: 2,
    vertexArrays: 2,
  },
  'buffer-outlives-its-maker': {
    draw(shader) {
      const vertices = zigzag();
      const [first, second] = [triangles({ vertices }), triangles({ vertices })];
      vertices.release();
      first.draw(shader, { count: 3 });
      first.release();
      second.draw(shader, { first: 6 });
      second.release();
    },
    raw: [corners([...run(0, 3), ...run(6, 6)])],
    uploads: 1,
    vertexArrays: 2,
  },
  'wrapped-buffer-survives-release': {
    draw(shader, gl) {
      const handle = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, handle);
      gl.bufferData(gl.ARRAY_BUFFER, INTERLEAVED(), gl.STATIC_DRAW);
      for (const first of [0, 6]) {
        const vertices = VertexBuffer.wrap(gl, handle, COLORED);
        const batch = triangles({ vertices });
        batch.draw(shader, { first, count: 6 });
        batch.release();
        vertices.release();
      }
    },
    raw: [corners()],
    uploads: 1,
    vertexArrays: 2,
  },
  'data-texture-of-floats-over-two-rows': {
    declare: `uniform highp sampler2D data; ${FETCH_ELEMENT_GLSL}`,
    main: 'color = fetchElement(data, 2042 + gl_VertexID);',
    draw(shader, gl) {
      const data = new VertexBuffer(TINT, { length: 2060 });
      data.bindAsTexture(gl, 'tint', 2);
      data.write('tint', COLORS, 2042).bindAsTexture(gl, 'tint', 2);
      drawWithTexture(shader, data, 'tint');
    },
    raw: [corners()],
    uploads: 3,
  },
  'data-texture-of-signed-integers': integerTexture('i16', -300),
  'data-texture-of-unsigned-integers': integerTexture('u32', 0x7000_0001),
  'indices-of-8-bits': indexedAtEnd(0xff),
  'indices-that-meet-255': indexedAtEnd(0x100),
  'indices-of-16-bits': indexedAtEnd(0xffff),
  'indices-that-meet-65535': indexedAtEnd(0x10000),
  'indices-rewritten': {
    draw(shader) {
      const indices = new IndexBuffer([0, 1, 2, 3, 4, 5]);
      const batch = triangles({ indices });
      batch.draw(shader);
      indices.write([11, 10, 9], 3);
      batch.draw(shader);
    },
    raw: [corners([...run(0, 6), 11, 10, 9])],
    uploads: 3,
  },
};
