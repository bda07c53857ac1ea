// The geometry routines depend on no program or state, so each is built once, when it is first needed.
import { instantiate } from '../../compiler/wasm/index.ts';
import { THREAD } from '../../core/layouts/records.ts';
import type { CompiledRoutine } from '../../stages/common/shader-resources.ts';
import { GEOMETRY_ROUTINES, GeometryRoutines } from '../../stages/primitive/geometry-routines.ts';
import { GEOMETRY_BUILDERS } from '../../stages/raster/setup-routine.ts';
import type { Heap } from '../memory/heap.ts';
import { fixedRoutine } from './routine-cache.ts';

const modules: (CompiledRoutine | undefined)[] = [];

export function geometryModule(number: number): CompiledRoutine {
  const name = GEOMETRY_ROUTINES[number];
  return (modules[number] ??= fixedRoutine(name, () => ({ bytes: GEOMETRY_BUILDERS[name](), threadBytes: 0 })));
}

/** For tools that run the geometry stages on a heap that has no device. */
export function geometryRoutinesOn(heap: Heap): GeometryRoutines {
  const thread = heap.allocate(THREAD.size, 'any').address;
  return new GeometryRoutines({ views: heap, thread }, (number) =>
    instantiate(geometryModule(number).module, heap.memory),
  );
}
