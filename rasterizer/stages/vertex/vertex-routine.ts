// The vertex routine: fetches and shades vertices four at a time, and writes a record for each.
import { emitVertexShader, type Program, type ShaderEnvironment, varyingsRead } from '../../compiler/index.ts';
import {
  block,
  countUp,
  encodeRoutine,
  Float4,
  type Int,
  Int4,
  Pointer,
  transpose,
  type Vector,
} from '../../compiler/wasm/index.ts';
import { alignUp } from '../../core/layouts/layout.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { DRAW, type DrawLayout } from '../common/draw-record.ts';
import { probeInputs, type ProbeKey, shaderBlockOf } from '../common/probes.ts';
import { logSteps, type ProbedSampler } from '../common/shader-probes.ts';
import { type EncodedRoutine, depthRange, shaderResources, ThreadMemory } from '../common/shader-resources.ts';
import type { SamplerKey } from '../texture/index.ts';
import { fetchAttribute, type FetchKey, STREAM } from './fetch.ts';

export interface VertexKey {
  readonly streams: readonly FetchKey[];
  readonly samplers: readonly (SamplerKey | null)[];
  /** Null unless the draw is traced. */
  readonly probe: ProbeKey | null;
}

export function vertexRecordSize({ varyings }: Program): number {
  return VERTEX.size + alignUp(4 * (varyings.smooth + varyings.noperspective + varyings.flat), 16);
}

/** Whether a later stage looks at a scalar of the varyings. What is not stored is not computed either. */
function varyingsNeeded(program: Program): (offset: number) => boolean {
  const { clipDistances, cullDistances } = program.varyings;
  const captured = program.transformFeedback.varyings.filter(({ source }) => source === 'varying');
  const ranges = [
    clipDistances,
    cullDistances,
    ...captured.map(({ offset, components }) => ({ offset, count: components })),
  ];
  const read = varyingsRead(program);
  return (at) => read.has(at) || ranges.some(({ offset, count }) => at >= offset && at < offset + count);
}

/** The shader has one vector for each component; a record has all components of one vertex side by side. */
function storeByVertex(first: Pointer, stride: number, components: readonly Vector[]): void {
  for (let start = 0; start < components.length; start += 4) {
    const four = [0, 1, 2, 3].map((i) => components.at(start + i)?.asInt4() ?? Int4.of(0));
    transpose(four).forEach((ofOneVertex, lane) => first.at(lane * stride + 4 * start).store(ofOneVertex));
  }
}

/** The debugger shades one vertex, so the log ends up with that of its last instance. */
function logFirstLane(key: ProbeKey, sampler: ProbedSampler): ShaderEnvironment['probe'] {
  return logSteps(shaderBlockOf(key), Int4.of(-1, 0, 0, 0), sampler);
}

function forEachFour(instances: Int, count: Int, shade: (instancesDone: Int, done: Int) => void): void {
  countUp(0, instances, 1, (instancesDone) => countUp(0, count, 4, (done) => shade(instancesDone, done)));
}

/**
 * The routine takes the addresses of a draw record, of the thread's memory and of a list of vertex indices; their
 * count, a multiple of four; the first instance and the number of instances; and the address of the first record to write.
 */
export function buildVertexRoutine(drawLayout: DrawLayout, key: VertexKey): EncodedRoutine {
  const stride = vertexRecordSize(drawLayout.program);
  const isNeeded = key.probe === null ? varyingsNeeded(drawLayout.program) : (): boolean => true;
  const memory = new ThreadMemory();
  const bytes = encodeRoutine(
    'vertex',
    (drawAddress, threadAddress, indices, count, firstInstance, instances, output) => {
      const draw = Pointer.toConstant(drawAddress);
      block((exit) => {
        forEachFour(instances, count, (instancesDone, done) => {
          const instance = firstInstance.add(instancesDone);
          const vertexIds = Pointer.toConstant(indices).at(done.shl(2)).loadVector();
          const inputs: Vector[][] = [];
          drawLayout.locations.forEach((location, i) => {
            const stream = draw.at(drawLayout.streams + i * STREAM.size);
            inputs[location] = fetchAttribute(key.streams[i], stream, vertexIds, instance.splat());
          });
          if (key.probe !== null) probeInputs(key.probe, inputs);
          const builtIns: Record<string, Vector[]> = {
            gl_VertexID: [vertexIds],
            gl_InstanceID: [instance.splat()],
            gl_DrawID: [draw.at(DRAW.drawId).loadSplat()],
            gl_ViewID_OVR: [draw.at(DRAW.viewId).loadSplat()],
            gl_NumSamples: [draw.at(DRAW.samples).loadSplat()],
            gl_DepthRange: depthRange(draw),
          };

          const thread = Pointer.to(threadAddress);
          const resources = shaderResources({ drawLayout, draw, thread, memory, exit }, key.samplers);
          const { position, pointSize, varyings } = emitVertexShader(drawLayout.program, {
            ...resources,
            probe: key.probe?.shader === 'steps' ? logFirstLane(key.probe, resources.sampler) : undefined,
            input: (index) => inputs[index >> 2][index & 3],
            builtIn: (name, component) => builtIns[name][component],
          });

          const records = Pointer.to(output).at(instancesDone.mul(count).add(done).mul(stride));
          storeByVertex(records.at(VERTEX.clip), stride, position);
          storeByVertex(
            records.at(VERTEX.size),
            stride,
            varyings.map((value, at) => (isNeeded(at) ? value : Int4.of(0))),
          );
          for (const lane of [0, 1, 2, 3]) {
            records.at(lane * stride + VERTEX.pointSize).storeLane(pointSize ?? Float4.of(1), 32, lane);
          }
        });
      });
    },
  );
  return { bytes, threadBytes: memory.size };
}
