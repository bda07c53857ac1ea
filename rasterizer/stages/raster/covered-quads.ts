// Coverage with nothing after it: a routine that lists the quads which one primitive touches in one tile.
import { buildRoutine, Pointer, Variable } from '../../compiler/wasm/index.ts';
import type { PrimitiveKind } from '../../core/layouts/records.ts';
import { QUAD_ENTRY, storeQuad } from '../common/quad.ts';
import { forEachQuad, boundsInTile } from './coverage.ts';

/** The routine takes a primitive's address, the tile's first pixel and the list's address, and returns the list's end. */
export function buildCoverageRoutine(kind: PrimitiveKind): WebAssembly.Module {
  return buildRoutine('coverage', (address, tileX, tileY, list) => {
    const primitive = Pointer.toConstant(address);
    const end = new Variable(list);
    forEachQuad({ kind, multisample: null }, primitive, boundsInTile(primitive, tileX, tileY), (quad) => {
      storeQuad(Pointer.to(end.value), quad);
      end.value = end.value.add(QUAD_ENTRY.size);
    });
    return end.value;
  });
}
