// Loads and stores of the heap, for generated code.
import { INSTRUCTIONS, type LoadName, type StoreName } from '../instructions.ts';
import type { Node } from '../ir.ts';
import { recorder } from './recorder.ts';
import { Int, Int4, type Value, type Vector } from './values.ts';

type LaneBits = 16 | 32 | 64;

export class Pointer {
  private constructor(
    private readonly base: Int,
    private readonly offset: number,
    private readonly isConstant: boolean,
  ) {}

  /** Memory that the routine may write. Its loads and stores happen in the order in which they are built. */
  static to(address: Int): Pointer {
    return new Pointer(address, 0, false);
  }

  /**
   * Memory that stays the same for the whole call. Equal loads are shared and move out of loops and conditions,
   * so the address must lie in the heap even where the load is not wanted.
   */
  static toConstant(address: Int): Pointer {
    return new Pointer(address, 0, true);
  }

  get address(): Int {
    return this.base.add(this.offset);
  }

  /** This many bytes further on. A number becomes part of the instruction, and must not be negative. */
  at(bytes: Int | number): Pointer {
    return typeof bytes === 'number'
      ? new Pointer(this.base, this.offset + bytes, this.isConstant)
      : new Pointer(this.base.add(bytes), this.offset, this.isConstant);
  }

  loadInt(): Int {
    return new Int(this.load('i32.load'));
  }

  /** Loads an address of constant memory. */
  follow(): Pointer {
    return Pointer.toConstant(this.loadInt());
  }

  loadVector(): Int4 {
    return new Int4(this.load('v128.load'));
  }

  /** One number into every lane. */
  loadSplat(bits: LaneBits = 32): Int4 {
    return new Int4(this.load(`v128.load${bits}_splat`));
  }

  /** The lowest bits of a vector; the rest is zero. */
  loadLow(bits: 32 | 64): Int4 {
    return new Int4(this.load(`v128.load${bits}_zero`));
  }

  /** `vector` with one lane replaced. */
  loadLane<T extends Vector>(vector: T, bits: LaneBits, lane: number): T {
    return vector.with(this.load(`v128.load${bits}_lane`, [vector.node], [lane]));
  }

  /** One 32-bit word for each lane, each at its own byte offset from here. */
  gather(offsets: Int4): Int4 {
    let words = this.at(offsets.lane(0)).loadLow(32);
    for (const lane of [1, 2, 3]) words = this.at(offsets.lane(lane)).loadLane(words, 32, lane);
    return words;
  }

  store(value: Int | Vector): void {
    this.emitStore(value instanceof Int ? 'i32.store' : 'v128.store', value);
  }

  storeLane(vector: Vector, bits: LaneBits, lane: number): void {
    this.emitStore(`v128.store${bits}_lane`, vector, lane);
  }

  private load(name: LoadName, others: Node[] = [], lane?: number[]): Node {
    const operands = [this.base.node, ...others];
    return this.isConstant
      ? recorder().operation(name, operands, lane, this.offset)
      : recorder().load(name, operands, lane, this.offset);
  }

  private emitStore(name: StoreName, value: Value, lane?: number): void {
    if (this.isConstant) throw new Error('A store went through a pointer to constant memory.');
    const action = { kind: 'store' as const, instruction: INSTRUCTIONS[name], offset: this.offset, lane };
    recorder().append(action, [this.base.node, value.node]);
  }
}
