// What this engine and processor offer beyond plain Wasm SIMD. All of it serves only speed.
//
// Wasm's *relaxed* instructions may give other results on other processors. So each is tried once, on operands that
// tell the allowed results apart, and is used only if it gives those of the plain code that it replaces.
import { laneBytes } from '../encoder/bytes.ts';
import { encodeModule } from '../encoder/encode-module.ts';
import { I32_CONST, V128_CONST } from '../encoder/opcodes.ts';
import { floatToBits, INSTRUCTIONS, type OperationName } from '../instructions.ts';
import { createMemory, instantiate } from '../memory.ts';
import { compileModule } from './compile.ts';
import { V8_VERSION } from './flags.ts';

const floats = (...values: number[]): number[] => values.map(floatToBits);
const LOWEST = -0x80000000;

/** For each relaxed instruction: the bits of its operands, and last those of the result that it must give. */
const PROBES = {
  // In lane 0 a rounded product would cancel to nothing. Lane 1 is just past a tie, onto which a double would round.
  // Lane 2 has a subnormal result, and lane 3 a product that is too large for a float.
  'f32x4.relaxed_madd': [
    [0x3f800001, 0x3f800001, 0x00000003, 0x7f000000],
    [0x3f800001, 0x337ffffe, 0x3f000000, 0x40000000],
    [0xbf800002, 0x3f800001, 0x00000001, 0xff000000],
    [0x28800000, 0x3f800001, 0x00000002, 0x7f000000],
  ],
  'i32x4.relaxed_trunc_f32x4_s': [floats(NaN, 3e9, -3e9, -1.5), [LOWEST, LOWEST, LOWEST, -1]],
  'i32x4.relaxed_laneselect': [
    [1, 2, 3, 4],
    [5, 6, 7, 8],
    [-1, 0, 0, -1],
    [1, 6, 7, 4],
  ],
  // It is left open only for -32768 times itself, which is never asked for.
  'i16x8.relaxed_q15mulr_s': [
    [1, -1, 255, 3],
    [0x4000, 0x40004000, 0x8000, 0x2000],
    [1, 0, 0xff01, 1],
  ],
} satisfies Partial<Record<OperationName, number[][]>>;

export type RelaxedName = keyof typeof PROBES;

export interface Features {
  readonly relaxed: readonly RelaxedName[];
  /** Whether the optimising compiler forgets the order of the code. See encoder/fences.ts. */
  readonly reorders: boolean;
}

/** The code of a function that has a bit for each probe which passes. It is written by hand, as the builder needs it. */
function probeCode(): number[] {
  const op = (name: OperationName): readonly number[] => INSTRUCTIONS[name].opcode;
  return Object.entries(PROBES).flatMap(([name, vectors], index) => {
    const constants = vectors.map((lanes) => [...V128_CONST, ...laneBytes(lanes)]);
    const result = [...constants.slice(0, -1).flat(), ...op(name as RelaxedName)];
    const passes = [...result, ...constants[constants.length - 1], ...op('i32x4.eq'), ...op('i32x4.all_true')];
    return [...passes, I32_CONST, index, ...op('i32.shl'), ...(index > 0 ? op('i32.or') : [])];
  });
}

function probeRelaxed(): RelaxedName[] {
  const code = Uint8Array.from(probeCode());
  const bytes = encodeModule({
    name: 'probe',
    parameters: [],
    results: ['i32'],
    locals: [],
    code,
    calls: [],
    constants: [],
  });
  let module: WebAssembly.Module;
  try {
    module = compileModule(bytes);
  } catch {
    return [];
  }
  const passed = instantiate(module, createMemory(1))();
  return (Object.keys(PROBES) as RelaxedName[]).filter((_, index) => passed & (1 << index));
}

let found: Features | undefined;

export function features(): Features {
  return (found ??= {
    relaxed: globalThis.process?.env?.EXACT_GL_SIMD === 'plain' ? [] : probeRelaxed(),
    reorders: parseInt(V8_VERSION ?? '') < 13,
  });
}

export const hasInstruction = (name: RelaxedName): boolean => features().relaxed.includes(name);

/** Names all of the above that a routine's code depends on. */
export const targetFeatures = (): string => JSON.stringify(features());
