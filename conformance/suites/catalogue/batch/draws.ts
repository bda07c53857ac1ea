// What feeds a shader's inputs, ranges of vertices and instances, indirect draws, and the cache of vertex arrays.

import {
  Batch,
  IndexBuffer,
  RESTART,
  Shader,
  VertexBuffer,
  VertexFormat,
  type Mode,
} from '../../../../rasterizer/batch/index.ts';
import {
  COLORS,
  corners,
  everywhere,
  POSITION,
  run,
  SHIFTS,
  shifts,
  sources,
  TINT,
  triangles,
  ZIGZAG,
  zigzag,
  type BatchCase,
  type BatchCases,
  type RawDraw,
} from './kit.ts';

const MODES: Mode[] = ['points', 'lines', 'line-loop', 'line-strip', 'triangles', 'triangle-strip', 'triangle-fan'];
const REVERSED = run(0, 12).reverse();
const WORDS = new VertexFormat({ word: { type: 'i32', fetch: 'integer' } });

/** One raw draw for each instance, at these of the shifts. */
function instances(numbers: number[], at: number[]): RawDraw[] {
  return at.map((instance) => corners(numbers, { shift: SHIFTS[instance] }));
}

function modeCase(mode: Mode): [string, BatchCase] {
  const raw = [corners(undefined, { mode: mode.toUpperCase().replace('-', '_') as RawDraw['mode'] })];
  return [`mode-${mode}`, { draw: (shader) => new Batch(mode, { vertices: zigzag() }).draw(shader), raw, uploads: 1 }];
}

/** The plain shader raised by half, with its inputs at locations that a linker would not choose. */
function relocated(): { vertex: string; fragment: string } {
  const { vertex, fragment } = sources({ main: 'place.y += 0.5;' });
  const located = 'layout(location = 7) in vec2 position; layout(location = 5) in vec2 shift;';
  return { vertex: vertex.replace('in vec2 position, shift;', located), fragment };
}

const BOTH_INTERFACES = [corners(), corners(undefined, { shift: [0, 0.5] })];

export const draws: BatchCases = {
  ...Object.fromEntries(MODES.map(modeCase)),
  'first-buffer-with-a-name-wins': {
    draw(shader) {
      const tint = COLORS.toReversed();
      const loser = VertexBuffer.from(TINT, { tint: [COLORS[0]] });
      triangles({ vertices: [VertexBuffer.from(TINT, { tint }), zigzag()], instances: loser }).draw(shader);
    },
    raw: [corners(undefined, { tint: COLORS.toReversed() })],
    uploads: 2,
  },
  'unfed-attributes-read-0-0-0-1': {
    declare: 'in ivec4 signedInput; in uvec4 unsignedInput; in mat2x4 matrixInput;',
    main: 'color = color.wyzw * 0.25 + vec4(signedInput).xwzw * 0.5 + vec4(unsignedInput).xywx * 0.75 + (matrixInput[0] + matrixInput[1]) * 0.125;',
    draw(shader, gl) {
      for (let location = 0; location < 8; location++) gl.vertexAttrib4f(location, 0.5, 0.5, 0.5, 0.5);
      triangles({ vertices: VertexBuffer.from(POSITION, { position: ZIGZAG }) }).draw(shader);
    },
    raw: [corners(undefined, { tint: everywhere([0.25, 0.5, 0.75, 1]) })],
    uploads: 1,
  },
  'no-buffers-at-all': {
    main: 'place = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5; color = vec4(1.0);',
    draw: (shader) => new Batch('triangle-strip').draw(shader, { count: 4 }),
    raw: [
      {
        mode: 'TRIANGLE_STRIP',
        position: run(0, 4).map((at) => [(at & 1) - 0.5, (at >> 1) - 0.5]),
        tint: everywhere([1, 1, 1, 1]),
      },
    ],
    uploads: 0,
  },
  'range-of-vertices': {
    draw: (shader) => triangles().draw(shader, { first: 2, count: 7 }),
    raw: [corners(run(2, 6))],
    uploads: 1,
  },
  'range-of-indices': {
    draw: (shader) => triangles({ indices: new IndexBuffer([300, ...REVERSED]) }).draw(shader, { first: 2, count: 6 }),
    raw: [corners(REVERSED.slice(1, 7))],
    uploads: 2,
  },
  'instances-with-two-divisors': {
    draw(shader) {
      const tints = VertexBuffer.from(TINT, { tint: COLORS.slice(4, 7) });
      const vertices = VertexBuffer.from(POSITION, { position: ZIGZAG });
      triangles({ vertices, instances: [shifts(), { buffer: tints, divisor: 2 }] }).draw(shader);
    },
    raw: SHIFTS.map((shift, at) => corners(undefined, { shift, tint: everywhere(COLORS[4 + (at >> 1)]) })),
    uploads: 3,
  },
  'first-instance-and-back': {
    draw(shader) {
      const batch = triangles({ instances: shifts(), indices: new IndexBuffer(REVERSED) });
      batch.draw(shader, { count: 6, firstInstance: 3 });
      batch.draw(shader, { first: 6, instanceCount: 2 });
    },
    raw: [...instances(REVERSED.slice(0, 6), [3, 4]), ...instances(REVERSED.slice(6), [0, 1])],
    uploads: 3,
  },
  'first-instance-is-not-divided': {
    main: 'place.x += float(gl_InstanceID) / 4.0;',
    draw: (shader) =>
      triangles({ instances: { buffer: shifts(), divisor: 2 } }).draw(shader, {
        count: 3,
        firstInstance: 3,
        instanceCount: 3,
      }),
    raw: [3, 3, 4].map((at, id) => corners(run(0, 3), { shift: [SHIFTS[at][0] + id / 4, SHIFTS[at][1]] })),
    uploads: 2,
  },
  'resource-ids': {
    declare: `in uint resourceId; const vec2 PLACES[5] = vec2[](${SHIFTS.map((shift) => `vec2(${shift.join()})`).join()});`,
    main: 'place += PLACES[resourceId];',
    draw(shader) {
      const format = new VertexFormat({ id: { type: 'u16', fetch: 'integer' } });
      triangles({ resourceIds: VertexBuffer.from(format, { id: [1, 4, 0, 2] }) }).draw(shader, { firstInstance: 1 });
    },
    raw: instances(run(0, 12), [4, 0, 2]),
    uploads: 2,
  },
  'indirect-arrays-at-an-offset': {
    draw: (shader) =>
      triangles({ instances: shifts() }).drawIndirect(shader, Uint32Array.of(99, 99, 6, 2, 3, 1), { offset: 8 }),
    raw: instances(run(3, 6), [1, 2]),
    uploads: 2,
  },
  'indirect-elements-with-a-base-vertex': {
    main: 'color.r = float(gl_VertexID) / 16.0;',
    draw(shader) {
      const batch = triangles({ instances: shifts(), indices: new IndexBuffer([0, 0, 0, 2, 1, 0]) });
      const commands = VertexBuffer.from(WORDS, { word: [3, 2, 3, 7, 2] });
      for (let frame = 0; frame < 2; frame++) batch.drawIndirect(shader, commands);
    },
    raw: [2, 3].map((at) => corners([9, 8, 7], { shift: SHIFTS[at], tint: everywhere(COLORS[7].with(0, 7 / 16)) })),
    uploads: 3,
  },
  'indirect-with-a-negative-base-vertex-and-a-restart': {
    draw(shader) {
      const indices = new IndexBuffer([...run(1000, 4), RESTART, ...run(1007, 5)]);
      new Batch('triangle-strip', { vertices: zigzag(), indices }).drawIndirect(
        shader,
        Int32Array.of(10, 1, 0, -1000, 0),
      );
    },
    raw: [run(0, 4), run(7, 5)].map((strip) => corners(strip, { mode: 'TRIANGLE_STRIP' })),
    uploads: 2,
  },
  'indirect-from-a-gl-buffer': {
    draw(shader, gl) {
      const handle = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, handle);
      gl.bufferData(gl.ARRAY_BUFFER, Uint32Array.of(6, 1, 6, 0), gl.STATIC_DRAW);
      triangles().drawIndirect(shader, VertexBuffer.wrap(gl, handle, WORDS));
    },
    raw: [corners(run(6, 6))],
    uploads: 2,
    needsFullWebGL2: true,
  },
  'multi-indirect-arrays-tightly-packed': {
    draw: (shader) =>
      triangles({ instances: shifts() }).multiDrawIndirect(shader, Uint32Array.of(3, 1, 0, 4, 12, 0, 0, 0, 6, 2, 6, 0)),
    raw: [...instances(run(0, 3), [4]), ...instances(run(6, 6), [0, 1])],
    uploads: 2,
  },
  'multi-indirect-elements-with-a-stride': {
    draw(shader) {
      const commands = Int32Array.of(-1, ...[3, 1, 0, 0, 1, -1, -1], ...[6, 2, 6, 3, 3, -1, -1], ...[12, 5, 0, 0, 0]);
      const batch = triangles({ instances: shifts(), indices: new IndexBuffer(REVERSED) });
      batch.multiDrawIndirect(shader, commands, { offset: 4, stride: 28, count: 2 });
    },
    raw: [...instances([11, 10, 9], [1]), ...instances([8, 7, 6, 5, 4, 3], [3, 4])],
    uploads: 4,
  },
  'cache-holds-two-interfaces': {
    draw(shader, gl) {
      const [batch, other] = [triangles(), new Shader(gl, relocated())];
      for (const first of [0, 6]) for (const each of [shader, other]) batch.draw(each, { first, count: 6 });
    },
    raw: [run(0, 6), run(6, 6)].flatMap((half) => [corners(half), corners(half, { shift: [0, 0.5] })]),
    uploads: 1,
    vertexArrays: 2,
  },
  'cache-after-relink': {
    draw(shader) {
      const batch = triangles();
      batch.draw(shader);
      batch.draw(shader.relink(relocated()));
    },
    raw: BOTH_INTERFACES,
    uploads: 1,
    vertexArrays: 2,
  },
  'cache-after-raw-relink': {
    draw(shader, gl) {
      const batch = triangles();
      batch.draw(shader);
      const { program } = shader;
      ['tint', 'shift', 'position'].forEach((name, at) => gl.bindAttribLocation(program, 5 + at, name));
      gl.linkProgram(program);
      batch.draw(shader, { first: 1, count: 3 });
    },
    raw: [corners(), corners(run(1, 3))],
    uploads: 1,
    vertexArrays: 2,
  },
  'cache-after-deleted-program': {
    draw(shader, gl) {
      const batch = triangles();
      batch.draw(shader);
      gl.deleteProgram(shader.program);
      batch.draw(new Shader(gl, relocated()));
    },
    raw: BOTH_INTERFACES,
    uploads: 1,
    vertexArrays: 2,
  },
  'cache-after-replaced-buffer': {
    draw(shader) {
      const batch = triangles({ instances: shifts() });
      batch.draw(shader, { instanceCount: 1 });
      batch.replace({ instances: undefined, vertices: zigzag().write('tint', COLORS.toReversed()) }).draw(shader);
    },
    raw: [corners(undefined, { shift: SHIFTS[0] }), corners(undefined, { tint: COLORS.toReversed() })],
    uploads: 3,
    vertexArrays: 2,
  },
  'misuse-changes-nothing': {
    draw(shader) {
      const vertices = zigzag();
      const batch = triangles({ vertices });
      batch.draw(shader, { count: 3 });
      const misuses = [
        () => vertices.write('position', ZIGZAG, 1),
        () => batch.multiDrawIndirect(shader, Uint32Array.of(3, 1, 3, 0, 3, 1, 6)),
        () => batch.multiDrawIndirect(shader, Uint32Array.of(3, 1, 3, 0, 6, 1, 9, 0)),
      ];
      for (const misuse of misuses) {
        try {
          misuse();
        } catch {
          batch.draw(shader, { first: 9 });
        }
      }
    },
    raw: [corners([0, 1, 2, 9, 10, 11])],
    uploads: 1,
  },
};
