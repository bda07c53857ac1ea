// Remembers costly results that change from pass to pass of a loop, but not from lane to lane, such as the sines of a
// filter's sample pattern. Every quad asks for the same ones in the same order, so only the first computes them.
import { MEMO_ENTRIES, MEMO_ENTRY } from '../../core/layouts/records.ts';
import { forEachNode, type Node } from '../ir/node.ts';
import { Int, Int4, type Pointer, Variable, when } from '../wasm/index.ts';
import { isCostly } from './cost.ts';
import { OPERATION_CODE } from './operations.ts';

/** An entry's key: its two arguments and its operation. */
const KEY_LANES = 0b0111;
const KINDS = Object.keys(OPERATION_CODE);

export class Memo {
  /** The nodes to remember, each with its place among those of one pass. */
  private readonly places = new Map<Node, number>();
  private readonly passes = new Variable(Int.of(0));

  constructor(
    body: readonly Node[],
    private readonly table: Pointer,
  ) {
    // The builder moves all other shared values out of their loops.
    const changing = new Set<Node>();
    forEachNode(body, (node) => {
      if (node.varies || (node.kind !== 'carried' && !node.args.some((arg) => changing.has(arg)))) return;
      changing.add(node);
      if (isCostly(node)) this.places.set(node, this.places.size);
    });
  }

  covers(node: Node): boolean {
    return this.places.has(node);
  }

  /** Call in each loop. */
  countPass(): void {
    this.passes.value = this.passes.value.add(this.places.size);
  }

  /** An entry holds the whole key, so one that another pass, draw or shader left can never give a wrong result. */
  lookUp(node: Node, [first, second = first]: readonly Int4[], compute: () => Int4): Int4 {
    const index = this.passes.value.add(this.places.get(node) as number).and(MEMO_ENTRIES - 1);
    const entry = this.table.at(index.mul(MEMO_ENTRY.size));
    const key = first.shuffle([0, 4, 1, 5], second).shuffle([0, 2], Int4.of(KINDS.indexOf(node.kind) + 1));
    const agreeing = entry.loadVector().eq(key).signBits();
    when(agreeing.and(KEY_LANES).ne(KEY_LANES), () => entry.store(key.shuffle([0, 1, 2, 7], compute())));
    return entry.at(MEMO_ENTRY.result).loadSplat();
  }
}
