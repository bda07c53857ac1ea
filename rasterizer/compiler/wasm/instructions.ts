// The Wasm instructions that the builder can emit: their opcodes, result types and, where useful, their arithmetic.
import { float32Bits, float32Value } from '../../core/numbers/small-floats.ts';

export type WasmType = 'i32' | 'v128';

export interface Instruction {
  readonly name: string;
  readonly opcode: readonly number[];
  readonly result: WasmType | null;
  /** Takes an alignment and an offset. */
  readonly accessesMemory: boolean;
  /** Computes one 32-bit lane of the result from the same lane of each operand, for constant folding. */
  readonly fold?: Fold;
}

type Fold = (a: number, b: number, c: number) => number;
type Row = readonly [opcode: number, fold?: Fold];

/** The builder keeps bits as signed integers. */
export const floatToBits = (value: number): number => float32Bits(value) | 0;
export const bitsToFloat = float32Value;

/** Doubles hold enough bits that rounding their +, -, *, / and square root to float32 is correct rounding. */
const arithmetic =
  (compute: (a: number, b: number) => number): Fold =>
  (a, b) =>
    floatToBits(compute(bitsToFloat(a), bitsToFloat(b)));
const mask =
  (test: (a: number, b: number) => boolean): Fold =>
  (a, b) =>
    test(a, b) ? -1 : 0;
const floatMask = (test: (a: number, b: number) => boolean): Fold =>
  mask((a, b) => test(bitsToFloat(a), bitsToFloat(b)));

const SCALAR = {
  select: [0x1b, (a, b, condition) => (condition !== 0 ? a : b)],
  'i32.eqz': [0x45, (a) => Number(a === 0)],
  'i32.eq': [0x46, (a, b) => Number(a === b)],
  'i32.ne': [0x47, (a, b) => Number(a !== b)],
  'i32.lt_s': [0x48, (a, b) => Number(a < b)],
  'i32.le_s': [0x4c, (a, b) => Number(a <= b)],
  'i32.ctz': [0x68],
  'i32.popcnt': [0x69],
  'i32.add': [0x6a, (a, b) => a + b],
  'i32.sub': [0x6b, (a, b) => a - b],
  'i32.mul': [0x6c, Math.imul],
  'i32.div_u': [0x6e],
  'i32.and': [0x71, (a, b) => a & b],
  'i32.or': [0x72, (a, b) => a | b],
  'i32.xor': [0x73, (a, b) => a ^ b],
  'i32.shl': [0x74, (a, b) => a << b],
  'i32.shr_s': [0x75, (a, b) => a >> b],
} satisfies Record<string, Row>;

const SCALAR_LOADS = {
  'i32.load': [0x28],
} satisfies Record<string, Row>;

const SCALAR_STORES = { 'i32.store': [0x36] } satisfies Record<string, Row>;

const VECTOR_LOADS = {
  'v128.load': [0],
  'v128.load16_splat': [8],
  'v128.load32_splat': [9],
  'v128.load64_splat': [10],
  'v128.load16_lane': [85],
  'v128.load32_lane': [86],
  'v128.load64_lane': [87],
  'v128.load32_zero': [92],
  'v128.load64_zero': [93],
} satisfies Record<string, Row>;

const VECTOR_STORES = {
  'v128.store': [11],
  'v128.store16_lane': [89],
  'v128.store32_lane': [90],
  'v128.store64_lane': [91],
} satisfies Record<string, Row>;

const VECTOR_TO_SCALAR = {
  'i32x4.extract_lane': [27],
  'v128.any_true': [83],
  'i32x4.all_true': [163],
  'i32x4.bitmask': [164],
} satisfies Record<string, Row>;

const VECTOR = {
  'i8x16.shuffle': [13],
  'i32x4.splat': [17, (a) => a],
  'i32x4.replace_lane': [28],

  'v128.not': [77, (a) => ~a],
  'v128.and': [78, (a, b) => a & b],
  'v128.andnot': [79, (a, b) => a & ~b],
  'v128.or': [80, (a, b) => a | b],
  'v128.xor': [81, (a, b) => a ^ b],
  'v128.bitselect': [82, (a, b, choice) => (a & choice) | (b & ~choice)],

  'i8x16.lt_s': [37],
  'i8x16.add_sat_u': [112],
  'i8x16.sub_sat_u': [115],

  'i16x8.extend_low_i8x16_u': [137],
  'i16x8.shl': [139],
  'i16x8.shr_u': [141],
  'i16x8.add': [142],
  'i16x8.sub': [145],
  'i16x8.mul': [149],
  'i16x8.min_u': [151],
  'i16x8.max_u': [153],

  'i32x4.eq': [55, mask((a, b) => a === b)],
  'i32x4.ne': [56, mask((a, b) => a !== b)],
  'i32x4.lt_s': [57, mask((a, b) => a < b)],
  'i32x4.lt_u': [58, mask((a, b) => a >>> 0 < b >>> 0)],
  'i32x4.le_s': [61, mask((a, b) => a <= b)],
  'i32x4.le_u': [62, mask((a, b) => a >>> 0 <= b >>> 0)],
  'i32x4.abs': [160, Math.abs],
  'i32x4.neg': [161, (a) => -a],
  'i32x4.extend_low_i16x8_u': [169],
  'i32x4.shl': [171, (a, b) => a << b],
  'i32x4.shr_s': [172, (a, b) => a >> b],
  'i32x4.shr_u': [173, (a, b) => a >>> b],
  'i32x4.add': [174, (a, b) => a + b],
  'i32x4.sub': [177, (a, b) => a - b],
  'i32x4.mul': [181, Math.imul],
  'i32x4.min_s': [182, (a, b) => Math.min(a, b)],
  'i32x4.min_u': [183, (a, b) => Math.min(a >>> 0, b >>> 0)],
  'i32x4.max_s': [184, (a, b) => Math.max(a, b)],
  'i32x4.max_u': [185, (a, b) => Math.max(a >>> 0, b >>> 0)],
  'i32x4.dot_i16x8_s': [186],
  'i32x4.trunc_sat_f32x4_s': [248, (a) => Math.min(Math.max(bitsToFloat(a), -0x80000000), 0x7fffffff)],
  'i32x4.trunc_sat_f64x2_s_zero': [252],
  'i32x4.trunc_sat_f64x2_u_zero': [253],

  'f32x4.eq': [65, floatMask((a, b) => a === b)],
  'f32x4.ne': [66, floatMask((a, b) => a !== b)],
  'f32x4.lt': [67, floatMask((a, b) => a < b)],
  'f32x4.le': [69, floatMask((a, b) => a <= b)],
  'f32x4.demote_f64x2_zero': [94],
  'f32x4.ceil': [103, arithmetic(Math.ceil)],
  'f32x4.floor': [104, arithmetic(Math.floor)],
  'f32x4.trunc': [105, arithmetic(Math.trunc)],
  'f32x4.nearest': [106],
  'f32x4.sqrt': [227, arithmetic(Math.sqrt)],
  'f32x4.add': [228, arithmetic((a, b) => a + b)],
  'f32x4.sub': [229, arithmetic((a, b) => a - b)],
  'f32x4.mul': [230, arithmetic((a, b) => a * b)],
  'f32x4.div': [231, arithmetic((a, b) => a / b)],
  'f32x4.pmin': [234, (a, b) => (bitsToFloat(b) < bitsToFloat(a) ? b : a)],
  'f32x4.pmax': [235, (a, b) => (bitsToFloat(a) < bitsToFloat(b) ? b : a)],
  'f32x4.convert_i32x4_s': [250, (a) => floatToBits(a)],
  'f32x4.convert_i32x4_u': [251, (a) => floatToBits(a >>> 0)],

  'i64x2.add': [206],

  'f64x2.lt': [73],
  'f64x2.promote_low_f32x4': [95],
  'f64x2.add': [240],
  'f64x2.sub': [241],
  'f64x2.mul': [242],
  'f64x2.div': [243],
  'f64x2.pmin': [246],
  'f64x2.pmax': [247],
  'f64x2.convert_low_i32x4_s': [254],
  'f64x2.convert_low_i32x4_u': [255],

  // engine/features.ts says which of these may be used.
  'i32x4.relaxed_trunc_f32x4_s': [257],
  'f32x4.relaxed_madd': [261],
  'i32x4.relaxed_laneselect': [267],
  'i16x8.relaxed_q15mulr_s': [273],
} satisfies Record<string, Row>;

export type LoadName = keyof typeof SCALAR_LOADS | keyof typeof VECTOR_LOADS;
export type StoreName = keyof typeof SCALAR_STORES | keyof typeof VECTOR_STORES;
export type OperationName = keyof typeof SCALAR | keyof typeof VECTOR | keyof typeof VECTOR_TO_SCALAR;

function describe(rows: Record<string, Row>, result: WasmType | null, simd: boolean): [string, Instruction][] {
  return Object.entries(rows).map(([name, [code, fold]]) => {
    // SIMD opcodes follow a prefix byte, as an unsigned LEB128 number.
    const opcode = !simd ? [code] : code < 0x80 ? [0xfd, code] : [0xfd, (code & 0x7f) | 0x80, code >> 7];
    return [name, { name, opcode, result, accessesMemory: name.includes('.load') || name.includes('.store'), fold }];
  });
}

export const INSTRUCTIONS = Object.fromEntries([
  ...describe({ ...SCALAR, ...SCALAR_LOADS }, 'i32', false),
  ...describe(SCALAR_STORES, null, false),
  ...describe({ ...VECTOR, ...VECTOR_LOADS }, 'v128', true),
  ...describe(VECTOR_STORES, null, true),
  ...describe(VECTOR_TO_SCALAR, 'i32', true),
]) as Record<OperationName | LoadName | StoreName, Instruction>;
