// The block of the heap that probes write to: sets it up before a routine runs, and reads it afterwards.
import type { Resource } from '../../core/layouts/resources.ts';
import { MAP_QUAD, type Mark, MARKS, PROBE, PROBE_RESULT, SHADER_RUN } from '../../stages/common/probes.ts';
import { SHADER_PROBE } from '../../stages/common/shader-probes.ts';
import type { Heap } from '../memory/heap.ts';

export type Pixel = readonly [x: number, y: number];

/** Enough for every attribute of the vertices of several batches. */
const INPUT_BYTES = 4 << 20;
/** Enough for the most entries that a shader logs, if each has a matrix. */
const LOG_BYTES = 16 << 20;
/** That of a call of a function with the most parameters, each of the largest size that is logged. */
const LARGEST_ENTRY = 2 << 20;

/** A copy of a shader's log, as stages/common/shader-probes.ts lays it out. */
export interface RawLog {
  readonly words: Int32Array;
  /** The lane that was watched. */
  readonly lane: number;
  readonly fired: number;
}

/** A copy of what the probes saw at the watched pixel. */
export class ProbeResult {
  constructor(
    private readonly words: Int32Array,
    private readonly lane: number,
  ) {}

  /** One bit for each sample that got the mark. */
  samples(mark: Mark): number {
    return this.words[(PROBE_RESULT.marks >> 2) + MARKS.indexOf(mark)];
  }

  word(field: 'frontFacing' | 'depthOffset' | 'shaded'): number {
    return this.words[PROBE_RESULT[field] >> 2];
  }

  /** The pixel's bits in one of a field's vectors. */
  value(field: 'z' | 'testedDepth', index = 0): number {
    return this.words[(PROBE_RESULT[field] >> 2) + 4 * index + this.lane];
  }

  /** Likewise for one run of the shader. */
  shaderValue(run: number, field: Exclude<keyof typeof SHADER_RUN, 'size'>, index = 0): number {
    return this.words[((PROBE_RESULT.runs + run * SHADER_RUN.size + SHADER_RUN[field]) >> 2) + 4 * index + this.lane];
  }
}

/** Counts for each pixel of a framebuffer, which probes add to. */
export class SampleMap {
  readonly block: Resource;
  readonly pitch: number;

  constructor(
    private readonly heap: Heap,
    readonly width: number,
    readonly height: number,
  ) {
    this.pitch = Math.ceil(width / 2) * MAP_QUAD.size;
    this.block = heap.allocate(this.pitch * Math.ceil(height / 2), 'zeroed');
  }

  read(field: 'covered' | 'passed' | 'samples'): Uint32Array {
    const { width, height } = this;
    const { i32 } = this.heap;
    const counts = new Uint32Array(width * height);
    for (let y = 0; y < height; y++) {
      const row = this.block.address + (y >> 1) * this.pitch + MAP_QUAD[field] + 8 * (y & 1);
      for (let x = 0; x < width; x++) counts[y * width + x] = i32[((row + (x >> 1) * MAP_QUAD.size) >> 2) + (x & 1)];
    }
    return counts;
  }

  free(): void {
    this.heap.free(this.block);
  }
}

export class ProbeBlock {
  readonly address: number;
  private lane = 0;
  private log: number | undefined;

  constructor(private readonly heap: Heap) {
    this.address = heap.allocate(PROBE.size + INPUT_BYTES, 'zeroed').address;
    // A probe always writes its entry, so until a log is started it gets one that is full.
    const spare = heap.allocate(LARGEST_ENTRY, 'any').address;
    this.setForShader({ start: spare, next: spare, end: spare });
  }

  /** Sets the pixel and the map that the probes report on, and zeroes their counts. */
  setTarget(pixel: Pixel | null, map: SampleMap | null): void {
    const [x, y] = pixel ?? [-1, -1];
    this.lane = (x & 1) + 2 * (y & 1);
    this.heap.u8.fill(0, this.address, this.address + PROBE.probed);
    this.set('x', x);
    this.set('y', y);
    this.set('map', map?.block.address ?? 0);
    this.set('mapPitch', map?.pitch ?? 0);
  }

  /** Takes the count of a mark, which has only 32 bits here. */
  takeCount(mark: Mark): number {
    const at = ((this.address + PROBE.counts) >> 2) + MARKS.indexOf(mark);
    const count = this.heap.i32[at] >>> 0;
    this.heap.i32[at] = 0;
    return count;
  }

  /** What the probes saw while `run` drew. */
  capture(run: () => void): ProbeResult {
    const start = (this.address + PROBE.probed) >> 2;
    this.heap.i32.fill(0, start, start + (PROBE_RESULT.z >> 2));
    run();
    return new ProbeResult(this.heap.i32.slice(start, start + (PROBE_RESULT.size >> 2)), this.lane);
  }

  /** Returns the log of vertex inputs, and starts it again. Until the first call nothing is logged. */
  takeInputs(): Int32Array {
    const start = this.address + PROBE.size;
    const logged = this.heap.i32.slice(start >> 2, this.heap.i32[(this.address + PROBE.inputs) >> 2] >> 2);
    this.set('inputs', start);
    this.set('inputsEnd', start + INPUT_BYTES);
    return logged;
  }

  /** Gives a shader's probes room for their log. `sample` is the run to watch, if there is one for each sample. */
  startLog(sample: number): void {
    this.log ??= this.heap.allocate(LOG_BYTES + LARGEST_ENTRY, 'any').address;
    this.setForShader({ start: this.log, next: this.log, end: this.log + LOG_BYTES, watched: sample });
  }

  readLog(): RawLog {
    const { i32 } = this.heap;
    const [start, next, fired] = (['start', 'next', 'fired'] as const).map((field) => i32[this.shaderWord(field)]);
    return { words: i32.slice(start >> 2, next >> 2), lane: this.lane, fired: fired >>> 0 };
  }

  setForShader(fields: Partial<typeof SHADER_PROBE>): void {
    for (const [field, value] of Object.entries(fields)) {
      this.heap.i32[this.shaderWord(field as keyof typeof SHADER_PROBE)] = value;
    }
  }

  private shaderWord(field: keyof typeof SHADER_PROBE): number {
    return (this.address + PROBE.shader + SHADER_PROBE[field]) >> 2;
  }

  private set(field: keyof typeof PROBE, value: number): void {
    this.heap.i32[(this.address + PROBE[field]) >> 2] = value;
  }
}
