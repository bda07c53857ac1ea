// Constant folding and exact identities, applied to each operation as it is built.
import { floatToBits, type Instruction } from '../instructions.ts';
import type { Node } from '../ir.ts';

/** An operand that is the result already, the lanes of a constant result, or null if the operation must run. */
export type Simplified = Node | readonly number[] | null;

const GIVES_0_OR_1 = /^i32\.(eqz?|ne|lt_s|le_s)$|_true$/;
const ONE = floatToBits(1);

/** For each operation, the constant that changes nothing and the one that decides the result alone. */
const IDENTITIES: Record<string, { neutral: number; absorbing?: number; commutes?: true } | undefined> = {
  'i32.add': { neutral: 0, commutes: true },
  'i32.sub': { neutral: 0 },
  'i32.mul': { neutral: 1, absorbing: 0, commutes: true },
  'i32.and': { neutral: -1, absorbing: 0, commutes: true },
  'i32.or': { neutral: 0, absorbing: -1, commutes: true },
  'i32.shl': { neutral: 0 },
  'i32.shr_s': { neutral: 0 },
  'v128.and': { neutral: -1, absorbing: 0, commutes: true },
  'v128.or': { neutral: 0, absorbing: -1, commutes: true },
  'v128.xor': { neutral: 0, commutes: true },
  'v128.andnot': { neutral: 0 },
  'i32x4.add': { neutral: 0, commutes: true },
  'i32x4.sub': { neutral: 0 },
  'i32x4.mul': { neutral: 1, absorbing: 0, commutes: true },
  'i32x4.shl': { neutral: 0 },
  'i32x4.shr_s': { neutral: 0 },
  'i32x4.shr_u': { neutral: 0 },
  'f32x4.sub': { neutral: 0 },
  'f32x4.mul': { neutral: ONE, commutes: true },
  'f32x4.div': { neutral: ONE },
};

/** What every lane of a value holds, if that is known and the same. */
export function uniformBits({ constant }: Node): number | undefined {
  if (constant === null) return undefined;
  const bits = constant[0];
  return constant.length === 1 || (constant[1] === bits && constant[2] === bits && constant[3] === bits)
    ? bits
    : undefined;
}

export function isAll(node: Node, bits: number | undefined): boolean {
  return node.constant !== null && bits !== undefined && uniformBits(node) === bits;
}

export function simplify(instruction: Instruction, operands: Node[], immediates?: readonly number[]): Simplified {
  if (operands[0].constant !== null && operands.every((operand) => operand.constant !== null)) {
    const folded = fold(instruction, operands, immediates);
    if (folded !== null) return folded;
  }
  const { 0: a, 1: b, 2: c } = operands;
  const identity = IDENTITIES[instruction.name];
  if (identity !== undefined && (a.constant !== null || b.constant !== null)) {
    if (isAll(b, identity.neutral)) return a;
    if (isAll(b, identity.absorbing)) return b;
    if (identity.commutes && isAll(a, identity.neutral)) return b;
    if (identity.commutes && isAll(a, identity.absorbing)) return a;
  }
  switch (instruction.name) {
    case 'v128.and':
    case 'v128.or':
      return a === b ? a : null;
    case 'v128.andnot':
      return a === b || isAll(a, 0) || isAll(b, -1) ? [0, 0, 0, 0] : null;
    case 'v128.not':
      return a.instruction === instruction ? a.operands[0] : null;
    case 'v128.xor':
      return a.instruction === instruction && a.operands[1] === b ? a.operands[0] : null;
    case 'v128.bitselect':
    case 'i32x4.relaxed_laneselect':
      return a === b || isAll(c, -1) ? a : isAll(c, 0) ? b : null;
    case 'i32.ne':
      return isAll(b, 0) && GIVES_0_OR_1.test(a.instruction?.name ?? '') ? a : null;
    case 'select':
      return c.constant === null ? null : c.constant[0] !== 0 ? a : b;
    case 'i32x4.extract_lane':
      return a.instruction?.name === 'i32x4.splat' ? a.operands[0] : null;
    default:
      return null;
  }
}

function fold(instruction: Instruction, operands: Node[], immediates: readonly number[] = []): Simplified {
  // A scalar operand, such as a shift count, stands for every lane.
  const lane = (operand: number, index: number): number => {
    const constant = operands.at(operand)?.constant ?? [0];
    return constant[index % constant.length];
  };
  const lanes = [0, 1, 2, 3];
  switch (instruction.name) {
    case 'i32x4.extract_lane':
      return [lane(0, immediates[0])];
    case 'v128.any_true':
      return [Number(!isAll(operands[0], 0))];
    case 'i32x4.all_true':
      return [Number(lanes.every((index) => lane(0, index) !== 0))];
    case 'i8x16.shuffle': {
      const byte = (from: number): number => (lane(from >> 4, (from >> 2) & 3) >>> ((from & 3) * 8)) & 0xff;
      return lanes.map((index) => lanes.reduce((word, at) => word | (byte(immediates[index * 4 + at]) << (at * 8)), 0));
    }
  }
  const compute = instruction.fold;
  if (compute === undefined) return null;
  return (instruction.result === 'i32' ? [0] : lanes).map((i) => compute(lane(0, i), lane(1, i), lane(2, i)) | 0);
}
