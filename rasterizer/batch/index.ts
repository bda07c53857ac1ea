// `exact-gl/batch`: typed geometry on top of the standard WebGL 2 API, so that it draws on any implementation.
export { packAtlas, type Atlas, type AtlasImage, type AtlasOptions, type AtlasRegion } from './atlas.ts';
export type { Values } from './attribute-values.ts';
export { Batch, type BatchBuffers, type DrawRange, type InstanceBuffer } from './batch.ts';
export type { CommandBuffer, CommandRange } from './commands.ts';
export type { ComponentType } from './components.ts';
export { FETCH_ELEMENT_GLSL } from './data-texture.ts';
export { BatchError } from './errors.ts';
export { IndexBuffer } from './index-buffer.ts';
export { RESTART, type IndexArray, type IndexRange } from './indices.ts';
export { joinStrips } from './join-strips.ts';
export type { AttributeNames, Mesh } from './merge-input.ts';
export { MergedBatch, mergeMeshes, type MergeOptions, type MeshRange } from './merge.ts';
export type { Mode } from './modes.ts';
export { Shader, type ShaderSources } from './shader.ts';
export { memoryInUse, type MemoryInUse, type Usage } from './storage.ts';
export { VertexBuffer, type VertexBufferOptions } from './vertex-buffer.ts';
export { countVertexShaderRuns, reorderTriangles } from './vertex-cache.ts';
export { VertexFormat, type Attribute, type AttributeDefinition, type Fetch } from './vertex-format.ts';
