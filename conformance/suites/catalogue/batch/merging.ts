// Fewer draw calls: joined strips, merged meshes, atlases and reordered triangles.

import {
  Batch,
  IndexBuffer,
  joinStrips,
  MergedBatch,
  mergeMeshes,
  packAtlas,
  reorderTriangles,
  RESTART,
  VertexBuffer,
  VertexFormat,
  type Mesh,
} from '../../../../rasterizer/batch/index.ts';
import {
  COLORS,
  corners,
  everywhere,
  run,
  SHIFTS,
  triangles,
  ZIGZAG,
  zigzag,
  type BatchCase,
  type BatchCases,
  type RawDraw,
} from './kit.ts';

function joined(by: 'restart' | 'degenerate', strips: number[][]): BatchCase {
  return {
    draw: (shader) =>
      new Batch('triangle-strip', { vertices: zigzag(), indices: new IndexBuffer(joinStrips(strips, { by })) }).draw(
        shader,
      ),
    raw: strips.map((strip) => corners(strip, { mode: 'TRIANGLE_STRIP' })),
    uploads: 2,
  };
}

/** Scales, then moves by one of the shifts. */
function placed(shift: number, [x, y, z] = [1, 1, 1]): number[] {
  return [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, ...SHIFTS[shift], 0, 1];
}

/** A mirrored mesh keeps its front faces, which raw GL gets by calling the other winding the front. */
function rawPlaced(shift: number, [x, y] = [1, 1], changes: Partial<RawDraw> = {}): RawDraw {
  const position = ZIGZAG.map(([u, v]) => [u * x, v * y]);
  return corners(undefined, { position, shift: SHIFTS[shift], clockwise: x * y < 0, ...changes });
}

function zigzags(...transforms: number[][]): Mesh[] {
  const vertices = zigzag();
  return transforms.map((transform) => ({ vertices, transform }));
}

/** Draws the zigzag with a normal of (1, 1, 1) / sqrt 3, packed into bytes, as its colour. */
function lit(scale: [number, number, number], expected: number[]): BatchCase {
  return {
    declare: 'in vec3 normal;',
    main: 'color = vec4(normal * 0.5 + 0.5, 1.0);',
    draw(shader) {
      const format = new VertexFormat({
        position: { type: 'f32', size: 2 },
        normal: { type: 'i8', size: 3, fetch: 'normalized' },
      });
      const vertices = VertexBuffer.from(format, { position: ZIGZAG, normal: everywhere([0.577, 0.577, 0.577]) });
      new MergedBatch([{ vertices, transform: placed(2, scale) }]).draw(shader);
    },
    raw: [rawPlaced(2, [scale[0], scale[1]], { tint: everywhere([...expected.map((axis) => axis / 2 + 0.5), 1]) })],
    uploads: 2,
  };
}

/** Of different sizes, with even levels, which a back face halves without a tie. The zigzag samples their corners. */
const IMAGES = [2, 5, 3].map((width, image) => ({
  width,
  height: 2,
  data: Uint8Array.from(run(0, width * 8), (at) => (at % 4 === 3 ? 254 : (at * 58 + image * 80) % 256)),
}));
const UVS = run(0, 12).map((at) => [at % 2, (at >> 1) % 2]);

/** Every third triangle of the zigzag's strip, then the rest: none overlaps another, so their order cannot show. */
const SCATTERED = [0, 3, 6, 9, 1, 4, 7, 2, 5, 8].flatMap((first) => run(first, 3));

export const merging: BatchCases = {
  'strips-joined-by-restart': joined('restart', [run(0, 5), run(8, 4)]),
  'strips-joined-after-an-even-one': joined('degenerate', [run(0, 4), run(8, 4)]),
  'strips-joined-after-an-odd-one': joined('degenerate', [run(0, 5), run(8, 4)]),
  'strips-joined-three-odd-ones': joined('degenerate', [run(0, 3), run(3, 5), run(9, 3)]),
  'merge-by-material': {
    draw(shader) {
      const meshes = zigzags(placed(0), placed(2), placed(4)).map((mesh, at) => ({ ...mesh, material: at % 2 }));
      for (const batch of mergeMeshes(meshes).values()) batch.draw(shader);
    },
    raw: [rawPlaced(0), rawPlaced(4), rawPlaced(2)],
    uploads: 4,
    vertexArrays: 2,
  },
  'merge-strips-and-fans': {
    draw(shader) {
      const [strip, fan] = zigzags(placed(0), placed(4));
      const indices = [...run(0, 5), RESTART, ...run(6, 6)];
      new MergedBatch([
        { ...strip, mode: 'triangle-strip', indices },
        { ...fan, mode: 'triangle-fan' },
      ]).draw(shader);
    },
    raw: [
      ...[run(0, 5), run(6, 6)].map((strip) => corners(strip, { mode: 'TRIANGLE_STRIP', shift: SHIFTS[0] })),
      rawPlaced(4, [1, 1], { mode: 'TRIANGLE_FAN' }),
    ],
    uploads: 2,
  },
  'merge-line-loops-and-strips': {
    draw(shader) {
      const [loop, strip] = zigzags(placed(0), placed(4, [-1, 1, 1]));
      new MergedBatch([
        { ...loop, mode: 'line-loop' },
        { ...strip, mode: 'line-strip' },
      ]).draw(shader);
    },
    raw: [rawPlaced(0, [1, 1], { mode: 'LINE_LOOP' }), rawPlaced(4, [-1, 1], { mode: 'LINE_STRIP' })],
    uploads: 2,
  },
  // A normal is divided by the scale: (1, 1, 1) becomes (4, 1, 8) / 9.
  'merge-with-uneven-scale': lit([0.5, 2, 0.25], [4 / 9, 1 / 9, 8 / 9]),
  'merge-mirrored': lit([-0.5, 2, 0.25], [-4 / 9, 1 / 9, 8 / 9]),
  'merge-mirrored-twice': lit([-1, -0.5, 4], [-4 / 9, -8 / 9, 1 / 9]),
  'merge-with-one-mesh-moved': {
    draw(shader) {
      const meshes = zigzags(placed(0), placed(1), placed(2));
      const batch = new MergedBatch(meshes);
      batch.draw(shader, batch.ranges[0]);
      batch.move(meshes[1], placed(4)).draw(shader);
    },
    raw: [rawPlaced(0), rawPlaced(4), rawPlaced(2)],
    uploads: 3,
  },
  'merge-moved-through-a-mirror': {
    draw(shader) {
      const batch = new MergedBatch(zigzags(placed(0), placed(1, [-1, 1, 1])));
      batch.draw(shader, batch.ranges[0]);
      batch
        .move(0, placed(2, [1, -1, 1]))
        .move(1, placed(4))
        .draw(shader);
    },
    raw: [rawPlaced(0), rawPlaced(2, [1, -1]), rawPlaced(4)],
    uploads: 4,
  },
  'merge-frozen': {
    draw(shader) {
      const batch = new MergedBatch(zigzags(placed(0), placed(1))).move(1, placed(3)).freeze();
      for (let frame = 0; frame < 3; frame++) batch.draw(shader);
    },
    raw: [rawPlaced(0), rawPlaced(3)],
    uploads: 2,
  },
  'merge-into-an-atlas': {
    declare: 'in vec2 uv; uniform highp sampler2D atlas;',
    main: 'color = texture(atlas, uv);',
    draw(shader, gl) {
      const { width, height, data, regions } = packAtlas(IMAGES);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      const format = new VertexFormat({
        position: { type: 'f32', size: 2 },
        uv: { type: 'u8', size: 2, fetch: 'normalized' },
      });
      const vertices = VertexBuffer.from(format, { position: ZIGZAG, uv: UVS });
      new MergedBatch(regions.map((region, at) => ({ vertices, region, transform: placed(at * 2) }))).draw(shader);
    },
    raw: IMAGES.map(({ width, data }, at) => {
      const texels = UVS.map(([u, v]) => (v * width + u * (width - 1)) * 4);
      return rawPlaced(at * 2, [1, 1], {
        tint: texels.map((start) => Array.from(data.subarray(start, start + 4), (level) => level / 255)),
      });
    }),
    uploads: 3,
  },
  'triangles-reordered': {
    draw: async (shader) => triangles({ indices: new IndexBuffer(await reorderTriangles(SCATTERED)) }).draw(shader),
    raw: [{ position: SCATTERED.map((at) => ZIGZAG[at]), tint: SCATTERED.map((at) => COLORS[at]) }],
    uploads: 2,
  },
};
