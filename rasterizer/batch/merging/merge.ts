// Merges meshes into one batch, with each mesh's transform applied on the CPU, so that they take one draw call.
import { IndexBuffer } from '../buffers/index-buffer.ts';
import { STORAGE } from '../buffers/shared-buffer.ts';
import { VertexBuffer } from '../buffers/vertex-buffer.ts';
import { Batch } from '../drawing/batch.ts';
import { BatchError, checkWhole } from '../errors.ts';
import {
  checkAlike,
  convert,
  listModeOf,
  listOf,
  mergedFormatOf,
  remap,
  type AttributeNames,
  type Mesh,
} from './merge-input.ts';
import { prepareTransform, IDENTITY, transformVertices, type Transform, type TransformLayout } from './transform.ts';

/** Where one mesh lies in the merged buffers. `first` and `count` are in indices, as `draw` takes them. */
export interface MeshRange {
  first: number;
  count: number;
  firstVertex: number;
  vertexCount: number;
}

/** What it takes to move a mesh. Each move starts from these vertices, so that rounding does not build up. */
interface Movable {
  untransformed: Uint8Array;
  isMirrored: boolean;
}

export interface MergeOptions {
  attributes?: AttributeNames;
}

/** Swapping the first two corners reverses a triangle and keeps its provoking vertex. */
function reverseWinding(indices: { length: number; [at: number]: number }): void {
  for (let at = 0; at < indices.length; at += 3) [indices[at], indices[at + 1]] = [indices[at + 1], indices[at]];
}

/** A batch of meshes that share a material. It holds a copy of them, and none of their buffers. */
export class MergedBatch extends Batch {
  /** One for each mesh, in their order. */
  readonly ranges: readonly MeshRange[];
  readonly #numbers: Map<Mesh, number>;
  readonly #layout: TransformLayout;
  readonly #indices: IndexBuffer;
  #vertices: VertexBuffer;
  /** Undefined once frozen. */
  #movables: Movable[] | undefined;

  constructor(meshes: readonly Mesh[], { attributes = {} }: MergeOptions = {}) {
    if (meshes.length === 0) throw new BatchError('A merge needs at least one mesh.');
    meshes.forEach((mesh, number) => checkAlike(mesh, meshes[0], number));
    const mode = listModeOf(meshes[0], 0);
    const merged = mergedFormatOf(meshes, attributes);
    const transforms = meshes.map(({ transform = IDENTITY }, number) => prepareTransform(transform, number));
    const converted = new Map<VertexBuffer, Uint8Array>();
    const movables = meshes.map(({ vertices, region }, number): Movable => {
      if (!converted.has(vertices)) converted.set(vertices, convert(vertices, merged.format));
      const bytes = converted.get(vertices)!;
      const untransformed = region === undefined ? bytes : remap(bytes, merged, region, number);
      return { untransformed, isMirrored: transforms[number].mirrors };
    });

    const indices: number[] = [];
    let length = 0;
    const ranges = meshes.map((mesh, number): MeshRange => {
      const list = listOf(mesh, number);
      if (mode === 'triangles' && movables[number].isMirrored) reverseWinding(list);
      const range = {
        first: indices.length,
        count: list.length,
        firstVertex: length,
        vertexCount: mesh.vertices.length,
      };
      for (const index of list) indices.push(length + index);
      length += range.vertexCount;
      return Object.freeze(range);
    });

    const buffers = {
      vertices: new VertexBuffer(merged.format, { usage: 'dynamic', length, name: 'merged meshes' }),
      indices: new IndexBuffer(indices, { name: 'merged meshes' }),
    };
    super(mode, buffers);
    this.ranges = ranges;
    this.#numbers = new Map(meshes.map((mesh, number) => [mesh, number]));
    this.#layout = merged.layout;
    this.#vertices = buffers.vertices;
    this.#indices = buffers.indices;
    this.#movables = movables;
    transforms.forEach((transform, number) => this.#place(number, transform));
    // The batch's own references are the only ones.
    for (const buffer of Object.values(buffers)) buffer.release();
  }

  get isFrozen(): boolean {
    return this.#movables === undefined;
  }

  /**
   * Gives a mesh, or the mesh of that number, another transform. Only its own vertices are rewritten and uploaded, and
   * its own indices if it becomes mirrored or stops being so.
   */
  move(mesh: Mesh | number, matrix: ArrayLike<number>): this {
    if (this.#movables === undefined) throw new BatchError('Cannot move a mesh: the merge is frozen.');
    const number = typeof mesh === 'number' ? mesh : this.#numbers.get(mesh);
    if (number === undefined) throw new BatchError('Cannot move the mesh: it is not in this merge.');
    const movable = this.#movables[checkWhole('The number of the mesh', number, 0, this.ranges.length - 1)];
    const transform = prepareTransform(matrix, number);
    this.#place(number, transform);
    if (this.mode === 'triangles' && transform.mirrors !== movable.isMirrored) {
      const { first, count } = this.ranges[number];
      const indices = this.#indices.read(first, count);
      reverseWinding(indices);
      this.#indices.write(indices, first);
    }
    movable.isMirrored = transform.mirrors;
    return this;
  }

  /** Makes the vertices static, and lets go of what moving needs. */
  freeze(): this {
    if (this.#movables === undefined) return this;
    this.#vertices = this.#vertices.duplicate({ usage: 'static' });
    this.replace({ vertices: this.#vertices });
    this.#vertices.release();
    this.#movables = undefined;
    this.#numbers.clear();
    return this;
  }

  #place(number: number, transform: Transform): void {
    const { untransformed } = this.#movables![number];
    const start = this.ranges[number].firstVertex * this.#vertices.format.stride;
    const bytes = this.#vertices[STORAGE].edit(start, start + untransformed.length);
    bytes.set(untransformed);
    transformVertices(new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4), this.#layout, transform);
  }
}

/** One batch for each material, in the order in which the materials first appear. */
export function mergeMeshes<Material>(
  meshes: readonly Mesh<Material>[],
  options?: MergeOptions,
): Map<Material, MergedBatch> {
  const groups = new Map<Material, Mesh[]>();
  for (const mesh of meshes) {
    const material = mesh.material as Material;
    if (!groups.has(material)) groups.set(material, []);
    groups.get(material)!.push(mesh);
  }
  const batches = new Map<Material, MergedBatch>();
  try {
    for (const [material, group] of groups) batches.set(material, new MergedBatch(group, options));
  } catch (error) {
    for (const batch of batches.values()) batch.release();
    if (error instanceof BatchError) error.message = `Among the meshes of material ${batches.size}: ${error.message}`;
    throw error;
  }
  return batches;
}
