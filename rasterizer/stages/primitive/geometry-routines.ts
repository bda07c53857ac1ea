// Calls the generated geometry stages from those that are plain TypeScript. Each thread has one of these for a heap.
// A vertex is named by the word of the heap at which its record starts.
import type { Routine } from '../../compiler/wasm/index.ts';
import type { PipelineStatistics } from '../../core/descriptions/statistics.ts';
import { GEOMETRY } from '../../core/layouts/geometry.ts';
import type { HeapViews } from '../../core/layouts/layout.ts';
import { PRIMITIVE, THREAD } from '../../core/layouts/records.ts';
import { VERTICES_PER_PRIMITIVE } from './assemble.ts';
import { classifyDistances } from './distances.ts';
import type { PrimitiveBuffer } from './primitive-buffer.ts';
import { type GeometrySettings, writeSettings } from './settings.ts';

/** These serve every program. A routine's number is its place here. */
export const GEOMETRY_ROUTINES = [
  'classify',
  'measure',
  'point',
  'line',
  'rectangle',
  'triangle',
  'offsetTriangle',
] as const;
export type GeometryRoutineName = (typeof GEOMETRY_ROUTINES)[number];

const [CLASSIFY, MEASURE, POINT, LINE, RECTANGLE, TRIANGLE, OFFSET_TRIANGLE] = GEOMETRY_ROUTINES.keys();

export type Counts = Pick<PipelineStatistics, 'primitivesClipped' | 'primitivesCulled'>;

/** The corners of primitives, which are the same for each instance. Addresses are in bytes. */
export interface CornerList {
  /** The cache slots of the corners, and how many primitives they make. */
  readonly slots: number;
  readonly primitives: number;
  /** By slot, the word at which the first instance's vertex starts. */
  readonly records: number;
  /** From a vertex to the same vertex of the next instance. */
  readonly instanceWords: number;
}

/** The vertex at a corner of a list. */
export function vertexAt(i32: Int32Array, list: CornerList, instance: number, corner: number): number {
  return i32[(list.records >> 2) + i32[(list.slots >> 2) + corner]] + instance * list.instanceWords;
}

function setupRoutineOf({ rasterKind, sampleReach, isOffset }: GeometrySettings): number {
  if (rasterKind === 'triangle') return isOffset ? OFFSET_TRIANGLE : TRIANGLE;
  return rasterKind === 'point' ? POINT : sampleReach > 0 ? RECTANGLE : LINE;
}

/** The numbers of the routines that a draw may call. */
export function routinesNeededFor(settings: GeometrySettings): number[] {
  return [CLASSIFY, setupRoutineOf(settings), ...(settings.rasterKind === settings.kind ? [] : [MEASURE])];
}

export class GeometryRoutines {
  private readonly routines: (Routine | undefined)[] = GEOMETRY_ROUTINES.map(() => undefined);
  /** Those that are in the thread's memory. */
  private settings: GeometrySettings | null = null;

  /** `state.thread` is the address of the thread's own memory. */
  constructor(
    private readonly state: { readonly views: HeapViews; readonly thread: number },
    private readonly findRoutine: (number: number) => Routine,
  ) {}

  get views(): HeapViews {
    return this.state.views;
  }

  /** Gives each of `count` shaded vertices its outcode, and window coordinates if it is inside the volume. */
  classify(settings: GeometrySettings, first: number, count: number, stride: number): void {
    const last = first + (count - 1) * stride;
    this.routine(CLASSIFY, settings)(this.state.thread, first << 2, last << 2, stride << 2, 0);
    if (settings.enabledClipDistances !== 0) classifyDistances(this.views, first, count, stride, settings);
  }

  /** Gives window coordinates to a vertex that clipping has made. Its outcode is 0 unless it has none. */
  project(settings: GeometrySettings, vertex: number): void {
    this.routine(CLASSIFY, settings)(this.state.thread, vertex << 2, vertex << 2, 4, -1);
  }

  /** Sets up primitives `from` to `to` of a list, for which `out` has room. Returns early at one that must be clipped. */
  setUpList(
    out: PrimitiveBuffer,
    settings: GeometrySettings,
    counts: Counts,
    list: CornerList,
    from: number,
    to: number,
  ): number {
    const { slots, records, primitives, instanceWords } = list;
    const run = this.routine(setupRoutineOf(settings), settings);
    const next = run(
      this.state.thread,
      slots,
      records,
      primitives,
      instanceWords,
      from,
      to,
      out.drawAddress,
      out.end << 2,
    );
    const { i32 } = this.views;
    out.end = i32[this.field(GEOMETRY.end) >> 2] >> 2;
    counts.primitivesClipped += i32[this.field(GEOMETRY.clipped) >> 2];
    counts.primitivesCulled += i32[this.field(GEOMETRY.culled) >> 2];
    return next;
  }

  /** Sets up one primitive inside the volume. A line does not use `c`, nor a point `b`. Returns false if it is culled. */
  setUpOne(
    out: PrimitiveBuffer,
    settings: GeometrySettings,
    a: number,
    b: number,
    c: number,
    provoking: number,
  ): boolean {
    const { i32 } = this.views;
    const slots = this.field(GEOMETRY.slots);
    const records = this.field(GEOMETRY.records);
    for (let corner = 0; corner < VERTICES_PER_PRIMITIVE.triangle; corner++) {
      i32[(slots >> 2) + corner] = corner;
      i32[(records >> 2) + corner] = corner === 0 ? a : corner === 1 ? b : c;
    }
    const record = out.end;
    this.routine(setupRoutineOf(settings), settings)(
      this.state.thread,
      slots,
      records,
      1,
      0,
      0,
      1,
      out.drawAddress,
      record << 2,
    );
    out.end = i32[this.field(GEOMETRY.end) >> 2] >> 2;
    i32[record + (PRIMITIVE.provoking >> 2)] = provoking << 2;
    return i32[this.field(GEOMETRY.culled) >> 2] === 0;
  }

  /** Twice the area of a snapped triangle, in square subpixels: positive if it is counter-clockwise in the window. */
  signedArea(settings: GeometrySettings, a: number, b: number, c: number): number {
    this.routine(MEASURE, settings)(this.state.thread, a << 2, b << 2, c << 2);
    return this.views.f64[this.field(GEOMETRY.area) >> 3];
  }

  polygonOffset(settings: GeometrySettings, a: number, b: number, c: number): number {
    if (!settings.isOffset) return 0;
    this.routine(MEASURE, settings)(this.state.thread, a << 2, b << 2, c << 2);
    return this.views.f32[this.field(GEOMETRY.polygonOffset) >> 2];
  }

  /** A routine, ready to run with these settings. */
  private routine(number: number, settings: GeometrySettings): Routine {
    if (settings !== this.settings)
      writeSettings(this.views, this.field(GEOMETRY.settings), (this.settings = settings));
    return (this.routines[number] ??= this.findRoutine(number));
  }

  private field(offset: number): number {
    return this.state.thread + THREAD.geometry + offset;
  }
}
