// 32-bit words that can be read and written as any of GLSL's numeric types.

export type WordType = 'float' | 'int' | 'uint';

export class Words {
  readonly uint: Uint32Array;
  readonly int: Int32Array;
  readonly float: Float32Array;

  constructor(count: number) {
    this.uint = new Uint32Array(count);
    this.int = new Int32Array(this.uint.buffer);
    this.float = new Float32Array(this.uint.buffer);
  }

  as(type: WordType): Float32Array | Int32Array | Uint32Array {
    if (type === 'float') return this.float;
    return type === 'int' ? this.int : this.uint;
  }
}
