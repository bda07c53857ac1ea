// EXACT_pipeline_statistics: exact counts of what the pipeline did, as running totals and as query targets.
import type { PipelineStatistics } from '../../core/descriptions/statistics.ts';
import { getter, type Extension } from '../bindings/module.ts';

/** SAMPLES_PASSED is desktop OpenGL's. The others lie above 16 bits, clear of the enums that WebGL uses. */
const ENUMS = {
  SAMPLES_PASSED: 0x8914,
  VERTICES_SHADED: 0x1e001,
  PRIMITIVES_ASSEMBLED: 0x1e002,
  PRIMITIVES_CLIPPED: 0x1e003,
  PRIMITIVES_CULLED: 0x1e004,
  FRAGMENTS_SHADED: 0x1e005,
} as const;

export const STATISTICS_TARGETS = new Map<number, keyof PipelineStatistics>([
  [ENUMS.SAMPLES_PASSED, 'samplesPassed'],
  [ENUMS.VERTICES_SHADED, 'verticesShaded'],
  [ENUMS.PRIMITIVES_ASSEMBLED, 'primitivesAssembled'],
  [ENUMS.PRIMITIVES_CLIPPED, 'primitivesClipped'],
  [ENUMS.PRIMITIVES_CULLED, 'primitivesCulled'],
  [ENUMS.FRAGMENTS_SHADED, 'fragmentsShaded'],
]);

export type EXACT_pipeline_statistics = typeof ENUMS & {
  /** The totals since the context was made, or in a page since the extension was enabled; null on a lost context. */
  getStatistics(): PipelineStatistics | null;
};

export const pipelineStatistics: Extension = {
  name: 'EXACT_pipeline_statistics',
  versions: [1, 2],
  enums: ENUMS,
  onEnable: ({ device }) => device.beginCounting(),
  calls: { getStatistics: getter([], ({ device }) => device.statistics()) },
};
