// What the pipeline counts as it runs.

export interface PipelineStatistics {
  /** Runs of the vertex shader. */
  verticesShaded: number;
  /** Points, lines and triangles out of primitive assembly. */
  primitivesAssembled: number;
  /** Primitives with a vertex outside the clip volume, which were cut or dropped. */
  primitivesClipped: number;
  /** Triangles dropped for their facing, or for having no area. */
  primitivesCulled: number;
  /** Fragments that the fragment shader ran for, not counting the helpers that fill up a quad. */
  fragmentsShaded: number;
  /** Samples that passed the scissor, stencil and depth tests and were not discarded. */
  samplesPassed: number;
}
