// The geometry routines depend on no program or state, so each is built once, when it is first needed.
import { compileModule, instantiate } from '../../compiler/wasm/index.ts';
import { THREAD } from '../../core/layouts/records.ts';
import { GEOMETRY_ROUTINES, GeometryRoutines } from '../../stages/primitive/geometry-routines.ts';
import { GEOMETRY_BUILDERS } from '../../stages/raster/setup-routine.ts';
import type { Heap } from '../memory/heap.ts';

const modules: (WebAssembly.Module | undefined)[] = [];

export function geometryModule(number: number): WebAssembly.Module {
  return (modules[number] ??= compileModule(GEOMETRY_BUILDERS[GEOMETRY_ROUTINES[number]]()));
}

/** For tools that run the geometry stages on a heap that has no device. */
export function geometryRoutinesOn(heap: Heap): GeometryRoutines {
  const thread = heap.allocate(THREAD.size, 'any').address;
  return new GeometryRoutines({ views: heap, thread }, (number) => instantiate(geometryModule(number), heap.memory));
}
