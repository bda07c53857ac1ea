// Holds V8's optimising compiler to the order in which code was written. No result depends on it.
//
// Before Node 24 that compiler forgets the order, and lays out a stretch with no branches level by level from its end. In a
// long shader it so starts on dozens of values at once, and half of its instructions move them to the stack and back.
// It also copies a value that only conditions use into each of them, though they may all run.
//
// Both are stopped by stores, which it cannot move past a branch. A value is *anchored* by storing it to a global that
// nothing reads, and a *fence* anchors all that is still needed and then branches on a global that is always 0.
import { features } from '../engine/features.ts';
import type { Node } from '../ir.ts';
import type { ByteWriter } from './bytes.ts';
import { END, GLOBAL_GET, GLOBAL_SET, IF, LOCAL_GET, NO_RESULT } from './opcodes.ts';

/** Instructions between fences. Fewer cost more in anchors than they save, and more use up the registers. */
const FENCE_INTERVAL = 120;

/** Every module starts its globals with these. */
export const FENCE_GLOBALS = { zero: 0, unread: 1 };

export class Fences {
  /** Since the last fence or branch: the instructions, and the vectors that were put in locals. */
  private instructions = 0;
  private readonly unanchored: Node[] = [];

  constructor(private readonly code: ByteWriter) {}

  countInstruction(): void {
    this.instructions++;
  }

  /** Call when a floating value has been put in its local. */
  afterValue(node: Node): void {
    if (node.type !== 'v128' || node.instruction === null || !features().reorders) return;
    if (node.isForInnerRegions && !node.instruction.accessesMemory) this.anchor(node);
    else this.unanchored.push(node);
    if (this.instructions >= FENCE_INTERVAL) this.fence();
  }

  /** Call where the code branches, or calls, of itself. */
  restart(): void {
    this.unanchored.length = this.instructions = 0;
  }

  private fence(): void {
    for (const node of this.unanchored) if (node.uses > 0) this.anchor(node);
    const { zero, unread } = FENCE_GLOBALS;
    this.code.all([GLOBAL_GET, zero, IF, NO_RESULT, GLOBAL_GET, unread, GLOBAL_SET, unread, END]);
    this.restart();
  }

  private anchor(node: Node): void {
    this.code.byte(LOCAL_GET);
    this.code.unsigned(node.local);
    this.code.byte(GLOBAL_SET);
    this.code.byte(FENCE_GLOBALS.unread);
  }
}
