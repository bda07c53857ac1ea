// What the vertex and the fragment routine both give their shader: uniforms, textures and memory of its own.
import type { Sampler, ShaderEnvironment } from '../../compiler/environment.ts';
import { WAVE_SIZE, type Float4, Int, type Jump, type Pointer } from '../../compiler/wasm/index.ts';
import { alignUp } from '../../core/layouts/layout.ts';
import { THREAD } from '../../core/layouts/records.ts';
import { createSampler, type LookupProbe, type SamplerKey } from '../texture/index.ts';
import { DRAW, type DrawLayout } from './draw-record.ts';

/** A routine as plain data, which can be stored. */
export interface EncodedRoutine {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** How much memory each thread must give it. */
  readonly threadBytes: number;
  /** For a fragment routine that could run in waves: after how much `THREAD.work` it is worth building for those. */
  readonly wavesAfter?: number;
}

export interface CompiledRoutine extends Omit<EncodedRoutine, 'bytes'> {
  readonly module: WebAssembly.Module;
  /** What the calling thread has done with it so far, in all contexts. */
  readonly usage: { work: number };
}

/** Hands out parts of a thread's memory while a routine is being built. */
export class ThreadMemory {
  size = THREAD.size;

  /** Returns the offset. */
  reserve(bytes: number): number {
    const start = this.size;
    this.size += alignUp(bytes, 16);
    return start;
  }

  allocate(thread: Pointer, bytes: number): Pointer {
    return thread.at(this.reserve(bytes));
  }
}

export interface RoutineContext {
  readonly drawLayout: DrawLayout;
  readonly draw: Pointer;
  readonly thread: Pointer;
  readonly memory: ThreadMemory;
  /** In a wave: which of its `WAVE_SIZE` items is being shaded. */
  readonly placeInWave?: Int;
  /** Leaves the routine. */
  readonly exit: Jump;
}

/** `samplers` is by slot, and has null where this stage's shader does not sample. */
export function shaderResources(
  { drawLayout, draw, thread, memory, placeInWave, exit }: RoutineContext,
  samplers: readonly (SamplerKey | null)[],
): Omit<ShaderEnvironment, 'input' | 'builtIn' | 'sampler'> & { sampler(slot: number, probe?: LookupProbe): Sampler } {
  return {
    uniforms: draw.at(drawLayout.uniforms),
    uniformBlock: (index) => draw.at(drawLayout.blocks + 4 * index).follow(),
    sampler: (slot, probe) =>
      createSampler(
        samplers[slot] as SamplerKey,
        drawLayout.program.uniforms.samplers[slot].type,
        draw.at(drawLayout.textures + 4 * slot).follow(),
        probe,
      ),
    allocate: (bytes) =>
      placeInWave === undefined
        ? memory.allocate(thread, bytes)
        : memory.allocate(thread, WAVE_SIZE * bytes).at(placeInWave.mul(bytes)),
    allocateShared: (bytes) => memory.allocate(thread, bytes),
    reportEndlessLoop: () => {
      thread.at(THREAD.endlessLoop).store(Int.of(1));
      exit();
    },
  };
}

/** The fields of gl_DepthRange: near, far and diff. */
export function depthRange(draw: Pointer): Float4[] {
  const [near, far] = [DRAW.depthNear, DRAW.depthFar].map((field) => draw.at(field).loadSplat().asFloat4());
  return [near, far, far.sub(near)];
}
