// Loads and stores for the nodes that use memory: uniforms, tables of constants and large variables.
import type { ShaderEnvironment } from '../environment.ts';
import { type MemoryVariable, DEFAULT_BLOCK, type Node } from '../ir/node.ts';
import { atStart, countUp, Int4, Pointer } from '../wasm/index.ts';

/** Log 2 of the bytes from one word to the next. A variable has a copy of each word for every lane, side by side. */
const SHARED_WORD = 2;
const LANE_WORDS = 4;

const laneOffsets = (): Int4 => Int4.of(0, 4, 8, 12);

export class Memory {
  private readonly variables = new Map<MemoryVariable, Pointer>();
  private readonly tables = new Map<string, Pointer>();
  private readonly tableOf = new Map<Node, Pointer>();

  constructor(
    private readonly environment: ShaderEnvironment,
    private readonly valueOf: (node: Node) => Int4,
  ) {}

  /** Call this outside any condition or loop. */
  prepare(node: Node): void {
    if (node.kind === 'table') {
      const words = node.detail as readonly number[];
      const key = words.join();
      if (!this.tables.has(key)) this.tables.set(key, this.writeTable(words));
      this.tableOf.set(node, this.tables.get(key) as Pointer);
    } else if (node.kind === 'load' || node.kind === 'store' || node.kind === 'clear') {
      const variable = node.detail as MemoryVariable;
      if (!this.variables.has(variable))
        this.variables.set(variable, this.environment.allocate(variable.words << LANE_WORDS));
    }
  }

  loadShared(node: Node): Int4 {
    const { environment } = this;
    const block = node.detail as number;
    const start =
      this.tableOf.get(node) ?? (block === DEFAULT_BLOCK ? environment.uniforms : environment.uniformBlock(block));
    const { base, offsets } = this.locate(start, node.args[0], SHARED_WORD);
    return offsets === undefined ? base.loadSplat() : base.gather(offsets);
  }

  load(node: Node): Int4 {
    const { base, offsets } = this.locate(this.variableOf(node), node.args[0], LANE_WORDS);
    return offsets === undefined ? base.loadVector() : base.gather(offsets.add(laneOffsets()));
  }

  store(node: Node): void {
    const [word, value, mask] = node.args;
    const stored = this.valueOf(mask).select(this.valueOf(value), this.load(node));
    const { base, offsets } = this.locate(this.variableOf(node), word, LANE_WORDS);
    if (offsets === undefined) base.store(stored);
    else for (const lane of [0, 1, 2, 3]) base.at(offsets.add(laneOffsets()).lane(lane)).storeLane(stored, 32, lane);
  }

  clear(node: Node): void {
    countUp(0, (node.detail as MemoryVariable).words << LANE_WORDS, 1 << LANE_WORDS, (offset) => {
      const word = this.variableOf(node).at(offset);
      word.store(word.loadVector().andNot(this.valueOf(node.args[0])));
    });
  }

  private writeTable(words: readonly number[]): Pointer {
    const table = this.environment.allocateShared(Math.ceil(words.length / 4) * 16);
    atStart(() => {
      for (let i = 0; i < words.length; i += 4)
        table.at(i * 4).store(Int4.of(words[i], words[i + 1], words[i + 2], words[i + 3]));
    });
    return Pointer.toConstant(table.address);
  }

  private variableOf(node: Node): Pointer {
    return this.variables.get(node.detail as MemoryVariable) as Pointer;
  }

  /** `offsets` is there only when lanes may want different words. */
  private locate(start: Pointer, word: Node, scale: number): { base: Pointer; offsets?: Int4 } {
    if (word.known !== undefined) return { base: start.at(word.known << scale) };
    const offsets = this.valueOf(word).shl(scale);
    return word.varies ? { base: start, offsets } : { base: start.at(offsets.lane(0)) };
  }
}
