// A small typed builder: TypeScript that reads like arithmetic, and emits Wasm SIMD.
export { acrossItems, inWaves, inOrder, isInWave, type Scratch } from './builder/wave.ts';
export { WAVE_SIZE, ITEM_BYTES } from './ir.ts';
export { atStart, block, countUp, type Jump, loop, Variable, when } from './builder/control.ts';
export { createMemory, instantiate, MAX_PAGES, PAGE_SIZE, type Routine } from './memory.ts';
export { compileModule } from './engine/compile.ts';
export { targetFeatures } from './engine/features.ts';
export { buildRoutine, encodeRoutine } from './module.ts';
export { bitsToFloat, floatToBits } from './instructions.ts';
export { Pointer } from './builder/pointer.ts';
export { subroutine } from './builder/subroutine.ts';
export { Byte16, Double2, Float4, Int, Int4, Short8, transpose, type Value, type Vector } from './builder/values.ts';
