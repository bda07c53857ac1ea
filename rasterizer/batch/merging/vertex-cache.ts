// What an order of indices costs under a GPU's post-transform vertex cache, and a cheaper order.
import { narrow, RESTART, widen, type IndexArray } from '../buffers/indices.ts';
import { BatchError, checkWhole } from '../errors.ts';

/** The misses of a first-in, first-out cache of `cacheSize` vertices. A hit does not renew its vertex. */
export function countVertexShaderRuns(indices: ArrayLike<number>, cacheSize: number): number {
  checkWhole('The size of the cache', cacheSize);
  /** The count of runs just after each vertex last entered the cache. */
  const entered = new Map<number, number>();
  let runs = 0;
  for (const index of widen(indices, 'the list')) {
    if (index !== RESTART && runs - (entered.get(index) ?? -Infinity) >= cacheSize) entered.set(index, ++runs);
  }
  return runs;
}

/**
 * The same triangles, with the same windings and vertex numbers, in the order that meshoptimizer finds. The library
 * is loaded by the first call, so that drawing does not depend on it.
 */
export async function reorderTriangles(indices: ArrayLike<number>): Promise<IndexArray> {
  const list = widen(indices, 'the triangles');
  if (list.length % 3 !== 0 || list.includes(RESTART)) {
    throw new BatchError('reorderTriangles takes a list of triangles: three indices each, and no restarts.');
  }
  if (list.length === 0) return narrow(list);
  const { MeshoptEncoder } = await import('meshoptimizer/encoder');
  await MeshoptEncoder.ready;
  // The library allocates by the highest index, so it gets the vertices numbered without gaps.
  const vertices = [...new Set(list)];
  const numbers = new Map(vertices.map((vertex, number) => [vertex, number]));
  const reordered = list.map((vertex) => numbers.get(vertex)!);
  // It also renumbers the vertices, in place. That is undone, so that the vertex buffers can stay as they are.
  const [renumbering] = MeshoptEncoder.reorderMesh(reordered, true, false);
  const original = new Uint32Array(vertices.length);
  renumbering.forEach((renumbered, number) => (original[renumbered] = vertices[number]));
  return narrow(reordered.map((renumbered) => original[renumbered]));
}
