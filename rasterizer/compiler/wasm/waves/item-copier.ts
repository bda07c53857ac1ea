// Copies the steps that one segment runs for each item. What other segments compute or need goes through cells.
import { Pointer } from '../builder/pointer.ts';
import { recorder } from '../builder/recorder.ts';
import { isAll } from '../builder/simplify.ts';
import { Int, Int4 } from '../builder/values.ts';
import type { Node, Region, Slot, Statement } from '../ir.ts';
import { CELL_BYTES, type Cells } from './cells.ts';
import { Copier, type Copies } from './copier.ts';
import type { Segment } from './segments.ts';
import { forEachStep, isWithin, resultsOf, slotOf, type Step } from './steps.ts';
import type { Variation } from './variation.ts';

export interface Plan {
  readonly wave: Region;
  readonly variation: Variation;
  readonly cells: Cells;
}

export class ItemCopier extends Copier {
  /** The values that are at hand in the innermost region that is being built. */
  private atHand = new Map<Node, Node>();
  private firstCell: Pointer | undefined;

  /** Call before the segment's loop. */
  constructor(
    copies: Copies,
    private readonly plan: Plan,
    private readonly segment: Segment,
  ) {
    super(copies);
    for (const { operands } of segment.own)
      for (const operand of operands) if (this.isReloaded(operand)) this.valueOf(operand);
  }

  /** Call inside the loop. `cursor` is the address of the item's first cell, and `address` that of the item. */
  copySegment(cursor: Int, address: Int): void {
    const { wave, cells } = this.plan;
    this.firstCell = Pointer.to(cursor);
    this.atHand.set(wave.wave?.item as Node, address.node);
    const steps: Step[] = [];
    for (const step of this.segment.own) forEachStep(step, (inner) => steps.push(inner));
    const written = new Set(steps.filter((step) => resultsOf(step).length === 0).map(slotOf));
    this.declare(
      [...written].filter(
        (slot): slot is Slot => slot !== undefined && isWithin(slot.home, wave) && !cells.numbers.has(slot),
      ),
    );
    // A value that lies in a variable's cell is fetched before that changes.
    const made = new Set(steps.flatMap(resultsOf));
    for (const operand of [...steps.flatMap(({ operands }) => operands), this.segment.sortsBy]) {
      const slot = operand && cells.borrowers.get(operand);
      if (operand !== undefined && slot !== undefined && written.has(slot) && !made.has(operand)) this.valueOf(operand);
    }
    for (const step of this.segment.own) this.copy(step);
  }

  override valueOf(node: Node): Node {
    let value = this.atHand.get(node);
    if (value !== undefined) return value;
    if (this.plan.variation.varies(node)) value = this.load(this.plan.cells.borrowers.get(node) ?? node);
    else if (!this.isReloaded(node)) return super.valueOf(node);
    else
      value = recorder().pinLike(
        node,
        node.operands.map((operand) => this.valueOf(operand)),
      );
    this.atHand.set(node, value);
    return value;
  }

  override copyRegion(region: Region): void {
    const { atHand } = this;
    this.atHand = new Map(atHand);
    super.copyRegion(region);
    this.atHand = atHand;
  }

  protected override define(node: Node, copy: Node): void {
    this.atHand.set(node, copy);
    if (this.plan.cells.numbers.has(node)) this.store(node, copy);
  }

  protected override copyStatement(statement: Statement): void {
    const { action, operands } = statement;
    const { numbers, borrowers } = this.plan.cells;
    if (action.kind === 'write' && numbers.has(action.slot)) return this.store(action.slot, this.valueOf(operands[0]));
    if (action.kind !== 'read' || !numbers.has(action.slot)) return super.copyStatement(statement);
    if (!borrowers.has(action.value)) this.define(action.value, this.load(action.slot));
  }

  /** Constants and uniforms are loaded just before each loop that needs them, so that they get its registers. */
  private isReloaded(node: Node): boolean {
    if (node.type !== 'v128' || node.pinnedIn !== null || this.plan.variation.varies(node)) return false;
    return node.constant === null
      ? node.instruction?.accessesMemory === true && node.operands.length === 1
      : !isAll(node, 0);
  }

  private cellOf(holder: Node | Slot): Pointer {
    return (this.firstCell as Pointer).at((this.plan.cells.numbers.get(holder) as number) * CELL_BYTES);
  }

  private load(holder: Node | Slot): Node {
    const cell = this.cellOf(holder);
    return (holder.type === 'i32' ? cell.loadInt() : cell.loadVector()).node;
  }

  private store(holder: Node | Slot, value: Node): void {
    this.cellOf(holder).store(holder.type === 'i32' ? new Int(value) : new Int4(value));
  }
}
