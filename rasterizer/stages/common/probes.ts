// Probes: code that a traced routine has in addition to its own, which copies out what each stage saw.
// They only store to the probe block, so a routine draws the same with and without them.
import type { FragmentOutputs } from '../../compiler/index.ts';
import { type Float4, Int, Int4, Pointer, type Vector, when } from '../../compiler/wasm/index.ts';
import { layout } from '../../core/layouts/layout.ts';
import { MAX_DRAW_BUFFERS, MAX_SAMPLES, MAX_VARYINGS } from '../../core/layouts/limits.ts';
import { PRIMITIVE } from '../../core/layouts/records.ts';
import { laneXs, laneYs, type Quad } from './quad.ts';
import { SHADER_PROBE, type ShaderProbeMode } from './shader-probes.ts';

/** What can be said of a sample on its way through the fragment routine. */
export const MARKS = ['covered', 'stencilFailed', 'depthFailed', 'discarded', 'passed'] as const;
export type Mark = (typeof MARKS)[number];

/** One run of the fragment shader. A vector holds the whole quad. */
export const SHADER_RUN = layout({
  fragDepth: 16,
  sampleMask: 16,
  varyings: 16 * MAX_VARYINGS,
  colors: 64 * MAX_DRAW_BUFFERS,
  secondary: 64,
});

/** What the probes saw at the watched pixel. A vector holds its whole quad. */
export const PROBE_RESULT = layout({
  /** For each mark, one bit for each sample that got it. */
  marks: 4 * MARKS.length,
  frontFacing: 4,
  depthOffset: 4,
  /** One bit for each of `runs` that has happened. */
  shaded: 4,
  /** Window z at the pixel's centre. */
  z: 16,
  /** By sample: what the depth test compared, as the buffer would store it. */
  testedDepth: 16 * MAX_SAMPLES,
  /** By sample, if the shader runs for each; otherwise only the first is used. */
  runs: SHADER_RUN.size * MAX_SAMPLES,
});

/** A quad's entry in a map of the framebuffer: counts of samples, and one bit for each sample that was ever covered. */
export const MAP_QUAD = layout({ covered: 16, passed: 16, samples: 16 });

export const PROBE = layout({
  /** The watched pixel; -1 for none. */
  x: 4,
  y: 4,
  /** The address of the map, or 0, and its bytes for each row of quads. */
  map: 4,
  mapPitch: 4,
  /** Where the next four vertices' inputs go, and where their room ends. */
  inputs: 4,
  inputsEnd: 4,
  /** For each mark, how many samples got it. */
  counts: 4 * MARKS.length,
  probed: PROBE_RESULT.size,
  shader: SHADER_PROBE.size,
});

/** The part of a routine's key that turns its probes on. */
export interface ProbeKey {
  /** Of the probe block. */
  readonly address: number;
  /** Run the fragment shader even if nothing uses its results. */
  readonly alwaysShade: boolean;
  /** What the shader's own probes do, if its program has any. */
  readonly shader: ShaderProbeMode | null;
}

export const shaderBlockOf = (key: ProbeKey): Pointer => Pointer.to(Int.of(key.address)).at(PROBE.shader);

/** Logs the fetched attributes of four vertices: one vector for each component, location by location. */
export function probeInputs(key: ProbeKey, inputs: readonly (readonly Vector[])[]): void {
  const block = Pointer.to(Int.of(key.address));
  const components = inputs.flat();
  const start = block.at(PROBE.inputs).loadInt();
  const end = start.add(16 * components.length);
  when(end.le(block.at(PROBE.inputsEnd).loadInt()), () => {
    components.forEach((component, i) =>
      Pointer.to(start)
        .at(16 * i)
        .store(component),
    );
    block.at(PROBE.inputs).store(end);
  });
}

function update(word: Pointer, change: (old: Int) => Int): void {
  word.store(change(word.loadInt()));
}

/** The probes of one primitive. With four samples a pixel, `mark` and `tested` are built once for each sample. */
export class FragmentProbe {
  private readonly block: Pointer;
  private readonly probed: Pointer;

  constructor(
    key: ProbeKey,
    private readonly primitive: Pointer,
  ) {
    this.block = Pointer.to(Int.of(key.address));
    this.probed = this.block.at(PROBE.probed);
  }

  /** Gives the mark to one sample of each pixel in the quad's mask. */
  mark(mark: Mark, quad: Quad, sample = 0): void {
    const word = 4 * MARKS.indexOf(mark);
    update(this.block.at(PROBE.counts + word), (count) => count.add(quad.mask.signBits().countOnes()));
    if (mark === 'covered' || mark === 'passed') this.map(mark, quad, sample);
    this.whenWatched(quad, () => {
      update(this.probed.at(PROBE_RESULT.marks + word), (samples) => samples.or(1 << sample));
      for (const field of mark === 'covered' ? (['frontFacing', 'depthOffset'] as const) : []) {
        this.probed.at(PROBE_RESULT[field]).store(this.primitive.at(PRIMITIVE[field]).loadInt());
      }
    });
  }

  /** The stencil test comes first, so a sample that fails both has failed that one. */
  tested(quad: Quad, stencilPassed: Int4, depthPassed: Int4, depth: Int4 | null, sample = 0): void {
    this.mark('stencilFailed', { ...quad, mask: quad.mask.andNot(stencilPassed) }, sample);
    this.mark('depthFailed', { ...quad, mask: quad.mask.and(stencilPassed).andNot(depthPassed) }, sample);
    if (depth !== null)
      this.whenWatched(quad, () => this.probed.at(PROBE_RESULT.testedDepth + 16 * sample).store(depth));
  }

  shaded(quad: Quad, z: Float4 | null, varyings: readonly Vector[], outputs: FragmentOutputs, sample: number): void {
    const { colors, secondary, depth, sampleMask } = outputs;
    this.whenWatched(quad, () => {
      const run = this.probed.at(PROBE_RESULT.runs + sample * SHADER_RUN.size);
      const store = (field: number, vectors: readonly Vector[]): void =>
        vectors.forEach((vector, i) => run.at(field + 16 * i).store(vector));
      update(this.probed.at(PROBE_RESULT.shaded), (runs) => runs.or(1 << sample));
      if (z !== null) this.probed.at(PROBE_RESULT.z).store(z);
      store(SHADER_RUN.fragDepth, depth === undefined ? [] : [depth]);
      store(SHADER_RUN.sampleMask, sampleMask === undefined ? [] : [sampleMask]);
      store(SHADER_RUN.varyings, varyings.slice(0, MAX_VARYINGS));
      store(SHADER_RUN.secondary, secondary ?? []);
      colors.forEach((color, location) => store(SHADER_RUN.colors + 64 * location, color ?? []));
    });
  }

  /** The lane of the quad's mask that is the watched pixel, if any is. */
  watchedLane({ x, y, mask }: Quad): Int4 {
    const [watchedX, watchedY] = [PROBE.x, PROBE.y].map((field) => this.block.at(field).loadSplat());
    return mask.and(laneXs(x).eq(watchedX)).and(laneYs(y).eq(watchedY));
  }

  private whenWatched(quad: Quad, then: () => void): void {
    when(this.watchedLane(quad).any(), then);
  }

  private map(mark: 'covered' | 'passed', { x, y, mask }: Quad, sample: number): void {
    const map = this.block.at(PROBE.map).loadInt();
    when(map.ne(0), () => {
      const row = Pointer.to(map).at(y.shr(1).mul(this.block.at(PROBE.mapPitch).loadInt()));
      const entry = row.at(x.shr(1).mul(MAP_QUAD.size));
      // A mask's lanes are -1.
      entry.at(MAP_QUAD[mark]).store(entry.at(MAP_QUAD[mark]).loadVector().sub(mask));
      const samples = entry.at(MAP_QUAD.samples);
      if (mark === 'covered') samples.store(samples.loadVector().or(mask.and(Int4.of(1 << sample))));
    });
  }
}
