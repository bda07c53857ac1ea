// `exact-gl/pipeline`: the geometry stages on plain arrays. Each function copies its arguments into the records that
// the pipeline uses, calls the very stage that draws use, and copies the result out.
import { instantiate, type Routine } from './compiler/wasm/index.ts';
import type { RasterState } from './core/descriptions/draw.ts';
import { initialRasterState } from './core/descriptions/initial.ts';
import { DEFAULT_RULES } from './core/descriptions/rules.ts';
import { GL } from './core/formats/enums.ts';
import { MAX_IMAGE_SIZE, MAX_VARYINGS } from './core/layouts/limits.ts';
import { PRIMITIVE, type PrimitiveKind, TILE_SIZE, VERTEX } from './core/layouts/records.ts';
import { geometryRoutinesOn } from './device/cache/geometry-modules.ts';
import { Heap } from './device/memory/heap.ts';
import { QUAD_ENTRY } from './stages/common/quad.ts';
import { Assembler, MODES, primitiveKind, VERTICES_PER_PRIMITIVE } from './stages/primitive/assemble.ts';
import { clipLine, clipTriangle, MAX_CORNERS, MAX_NEW_VERTICES } from './stages/primitive/clip.ts';
import { PrimitiveBuffer } from './stages/primitive/primitive-buffer.ts';
import { GeometrySettings, isFrontFacing, type Surface } from './stages/primitive/settings.ts';
import { buildCoverageRoutine } from './stages/raster/covered-quads.ts';

const KINDS = ['point', 'line', 'triangle'] as const;
/** In words. */
const STRIDE = (VERTEX.size >> 2) + MAX_VARYINGS;
const BUFFER_WORDS = MAX_CORNERS * (PRIMITIVE.size >> 2) + MAX_NEW_VERTICES * STRIDE;
const [CLIP, WINDOW, VARYINGS] = [VERTEX.clip >> 2, VERTEX.window >> 2, VERTEX.size >> 2];

export type Mode = (typeof MODES)[number];
export type Vertex = ArrayLike<number>;

/** Room for three vertices, for what the stages make of them, and for the quads of a tile. */
class Bench {
  readonly heap = new Heap();
  readonly geometry = geometryRoutinesOn(this.heap);
  readonly first = this.heap.allocate(4 * (3 * STRIDE + BUFFER_WORDS), 'any').address >> 2;
  readonly quads = this.heap.allocate((QUAD_ENTRY.size * TILE_SIZE * TILE_SIZE) / 4, 'any').address;
  readonly routines: Partial<Record<PrimitiveKind, Routine>> = {};

  output(interpolated = 0): PrimitiveBuffer {
    const out = new PrimitiveBuffer(this.geometry, this.first + 3 * STRIDE, BUFFER_WORDS);
    return Object.assign(out, { vertexWords: STRIDE, interpolated });
  }

  /** Returns their records. */
  placeInClip(vertices: readonly Vertex[]): number[] {
    return vertices.map((vertex, i) => {
      const [record, values] = [this.first + i * STRIDE, Array.from(vertex)];
      this.heap.f32.set(values.slice(0, 4), record + CLIP);
      this.heap.f32.set(values.slice(4), record + VARYINGS);
      return record;
    });
  }

  /** They go through a viewport that changes nothing, and so are snapped. */
  placeInWindow(vertices: readonly Vertex[]): number[] {
    const unchanged = settingsFor(3, { viewport: { x: -1, y: -1, width: 2, height: 2 }, depthNear: -1, depthFar: 1 });
    const records = this.placeInClip(vertices.map((vertex) => [vertex[0], vertex[1], vertex[2] ?? 0, 1]));
    for (const record of records) this.geometry.project(unchanged, record);
    return records;
  }

  read(record: number, field: number, length: number): number[] {
    return [...this.heap.f32.subarray(record + field, record + field + length)];
  }
}

let shared: Bench | undefined;
const openBench = (): Bench => (shared ??= new Bench());

function settingsFor(
  corners: number,
  raster: Partial<RasterState> = {},
  surface: Partial<Surface> = {},
): GeometrySettings {
  const whole = { width: MAX_IMAGE_SIZE, height: MAX_IMAGE_SIZE, samples: 1, depthBits: 24, ...surface };
  const state = { ...initialRasterState(whole.width, whole.height), ...raster };
  return new GeometrySettings(KINDS[corners - 1], state, whole, DEFAULT_RULES);
}

function checkChoice<T>(name: string, value: T, choices: readonly T[]): void {
  if (!choices.includes(value))
    throw new RangeError(`The ${name} cannot be ${value}. Use one of ${choices.join(', ')}.`);
}

function checkVertices(vertices: readonly Vertex[], counts: number[], least: number, shape: string): void {
  const isVertex = (vertex: Vertex): boolean =>
    vertex?.length >= least && Array.from(vertex).every((value) => typeof value === 'number');
  if (!Array.isArray(vertices) || !counts.includes(vertices.length) || !vertices.every(isVertex)) {
    throw new TypeError(`Give an array of ${counts.join(' or ')} vertices, each ${shape}.`);
  }
}

function checkInWindow(vertices: readonly Vertex[], counts: number[], least: 2 | 3): void {
  checkVertices(vertices, counts, least, `${least === 2 ? '[x, y]' : '[x, y, z]'} in window coordinates`);
  if (!vertices.every((vertex) => Math.abs(vertex[0]) <= MAX_IMAGE_SIZE && Math.abs(vertex[1]) <= MAX_IMAGE_SIZE)) {
    throw new RangeError(`Window coordinates must lie within ${MAX_IMAGE_SIZE} of 0. Clip the primitive first.`);
  }
}

/**
 * The vertex indices of each point, line or triangle, with the provoking vertex last. `indices` may be a count, which
 * stands for 0, 1, 2 and so on. An index equal to `restartIndex` ends a strip, fan, loop or list.
 */
export function assemble(
  mode: Mode | number,
  indices: ArrayLike<number> | number,
  { restartIndex = -1 } = {},
): number[][] {
  const name = typeof mode === 'number' ? (MODES[mode] ?? mode) : mode;
  checkChoice('mode', name, MODES);
  const [list, count] = typeof indices === 'number' ? [null, indices] : [indices, indices?.length];
  const isIndex = (index: number): boolean => index === index >>> 0;
  if (!isIndex(count) || !Array.from(list ?? []).every((index) => isIndex(index) || index === restartIndex)) {
    throw new TypeError('Give a count of vertices or an array of indices, in whole numbers from 0.');
  }
  const out = new Uint32Array(3 * count + 3);
  const length = new Assembler({ mode: GL[name], indices: list, first: 0, count, restartIndex }).next(out);
  const size = VERTICES_PER_PRIMITIVE[primitiveKind(GL[name])];
  return Array.from({ length: length / size }, (_, i) => [...out.subarray(i * size, (i + 1) * size)]);
}

/**
 * What is left of a point, line or triangle inside -w <= x, y, z <= w: the corners of a polygon, in the same winding.
 * A vertex is [x, y, z, w] and then any varyings, which new corners get by interpolation.
 */
export function clip(vertices: readonly Vertex[]): number[][] {
  checkVertices(vertices, [1, 2, 3], 4, '[x, y, z, w] in clip coordinates');
  const varyings = vertices[0].length - 4;
  if (varyings > MAX_VARYINGS || vertices.some(({ length }) => length !== 4 + varyings)) {
    throw new RangeError(`Give every vertex the same number of varyings, and at most ${MAX_VARYINGS}.`);
  }
  const bench = openBench();
  const settings = settingsFor(vertices.length);
  const corners = new Int32Array(MAX_CORNERS);
  corners.set(bench.placeInClip(vertices));
  bench.geometry.classify(settings, bench.first, vertices.length, STRIDE);
  let count = bench.heap.i32[bench.first + (VERTEX.outcode >> 2)] === 0 ? 1 : 0;
  if (settings.kind === 'line') count = clipLine(bench.output(varyings), settings, corners) ? 2 : 0;
  if (settings.kind === 'triangle') count = clipTriangle(bench.output(varyings), settings, corners);
  return Array.from(corners.subarray(0, count), (at) => [
    ...bench.read(at, CLIP, 4),
    ...bench.read(at, VARYINGS, varyings),
  ]);
}

/** The window x, y and z of a vertex that clipping has left. `viewport` is [x, y, width, height]. */
export function toWindow(vertex: Vertex, viewport: readonly number[], { depthRange = [0, 1] } = {}): number[] {
  checkVertices([vertex], [1], 4, '[x, y, z, w] in clip coordinates');
  if (viewport?.length !== 4) throw new TypeError('The viewport must be [x, y, width, height].');
  const bench = openBench();
  const [[x, y, width, height], [depthNear, depthFar]] = [viewport, depthRange];
  const [record] = bench.placeInClip([Array.from(vertex).slice(0, 4)]);
  const settings = settingsFor(1, { viewport: { x, y, width, height }, depthNear, depthFar });
  // Rounding can leave a corner just outside the volume, so no plane counts here.
  bench.geometry.classify({ ...settings, keepOutsidePoints: true, depthClamp: true }, record, 1, STRIDE);
  if (bench.heap.i32[record + (VERTEX.outcode >> 2)] !== 0) {
    throw new RangeError('This vertex has no window coordinates. Clip its primitive first.');
  }
  return bench.read(record, WINDOW, 3);
}

/** Which way a triangle in window coordinates faces; null if it has no area once its corners are snapped. */
export function facing(
  triangle: readonly Vertex[],
  { frontFace = 'CCW' }: { frontFace?: 'CCW' | 'CW' } = {},
): 'front' | 'back' | null {
  checkInWindow(triangle, [3], 2);
  checkChoice('frontFace', frontFace, ['CCW', 'CW']);
  const bench = openBench();
  const settings = settingsFor(3, { frontFace: GL[frontFace] });
  const [a, b, c] = bench.placeInWindow(triangle);
  const area = bench.geometry.signedArea(settings, a, b, c);
  return area === 0 ? null : isFrontFacing(area, settings) ? 'front' : 'back';
}

/** What `gl.polygonOffset(factor, units)` adds to the depth of a triangle in window coordinates. 32 bits are a float. */
export function polygonOffset(
  triangle: readonly Vertex[],
  factor: number,
  units: number,
  { depthBits = 24 } = {},
): number {
  checkInWindow(triangle, [3], 3);
  checkChoice('depthBits', depthBits, [16, 24, 32]);
  const bench = openBench();
  const [polygonOffsetFactor, polygonOffsetUnits] = [factor, units].map(Math.fround);
  const settings = settingsFor(3, { polygonOffsetFill: true, polygonOffsetFactor, polygonOffsetUnits }, { depthBits });
  const [a, b, c] = bench.placeInWindow(triangle);
  // Setup turns a triangle clockwise first, which decides the rounding.
  const [first, second] = bench.geometry.signedArea(settings, a, b, c) > 0 ? [b, a] : [a, b];
  return bench.geometry.polygonOffset(settings, first, second, c);
}

/**
 * The pixels that a point, line or triangle in window coordinates covers, as [x, y], row by row from the bottom.
 * The window starts at (0, 0), and is `size` large.
 */
export function coverage(
  vertices: readonly Vertex[],
  { size = [1024, 1024], pointSize = 1, lineWidth = 1 } = {},
): [x: number, y: number][] {
  checkInWindow(vertices, [1, 2, 3], 2);
  const [width, height] = size;
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= 4096)) {
    throw new RangeError('The size must be [width, height], in whole numbers from 1 to 4096.');
  }
  const bench = openBench();
  const { heap } = bench;
  const settings = settingsFor(vertices.length, { lineWidth }, { width, height });
  const out = bench.output();
  const [a, b = a, c = a] = bench.placeInWindow(vertices);
  heap.f32[a + (VERTEX.pointSize >> 2)] = pointSize;
  bench.geometry.setUpOne(out, settings, a, b, c, a);
  if (out.end === out.start) return [];

  const routine = (bench.routines[settings.kind] ??= instantiate(buildCoverageRoutine(settings.kind), heap.memory));
  const [left, bottom, right, top] = heap.i32.subarray(out.start + (PRIMITIVE.bounds >> 2));
  const pixels: [number, number][] = [];
  for (let tileY = bottom & -TILE_SIZE; tileY < top; tileY += TILE_SIZE) {
    for (let tileX = left & -TILE_SIZE; tileX < right; tileX += TILE_SIZE) {
      const end = routine(out.start << 2, tileX, tileY, bench.quads);
      for (let quad = bench.quads; quad < end; quad += QUAD_ENTRY.size) {
        const [x, y, mask] = [QUAD_ENTRY.x, QUAD_ENTRY.y, QUAD_ENTRY.masks].map((at) => heap.i32[(quad + at) >> 2]);
        for (const lane of [0, 1, 2, 3]) if (((mask >> lane) & 1) === 1) pixels.push([x + (lane & 1), y + (lane >> 1)]);
      }
    }
  }
  return pixels.sort(([x0, y0], [x1, y1]) => y0 - y1 || x0 - x1);
}
