// `exact-gl/batch`: typed geometry on top of the standard WebGL 2 API, so that it draws on any implementation.
export { packAtlas, type Atlas, type AtlasImage, type AtlasOptions, type AtlasRegion } from './merging/atlas.ts';
export type { Values } from './buffers/attribute-values.ts';
export { Batch, type BatchBuffers, type DrawRange, type InstanceBuffer } from './drawing/batch.ts';
export type { CommandBuffer, CommandRange } from './drawing/commands.ts';
export type { ComponentType } from './buffers/components.ts';
export { FETCH_ELEMENT_GLSL } from './buffers/data-texture.ts';
export { BatchError } from './errors.ts';
export { IndexBuffer } from './buffers/index-buffer.ts';
export { RESTART, type IndexArray, type IndexRange } from './buffers/indices.ts';
export { joinStrips } from './merging/join-strips.ts';
export type { AttributeNames, Mesh } from './merging/merge-input.ts';
export { MergedBatch, mergeMeshes, type MergeOptions, type MeshRange } from './merging/merge.ts';
export type { Mode } from './drawing/modes.ts';
export { Shader, type ShaderSources } from './drawing/shader.ts';
export { memoryInUse, type MemoryInUse, type Usage } from './buffers/storage.ts';
export { VertexBuffer, type VertexBufferOptions } from './buffers/vertex-buffer.ts';
export { countVertexShaderRuns, reorderTriangles } from './merging/vertex-cache.ts';
export { VertexFormat, type Attribute, type AttributeDefinition, type Fetch } from './buffers/vertex-format.ts';
