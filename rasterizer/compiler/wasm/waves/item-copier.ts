// Copies the steps that one segment runs for each item. What other segments compute or need goes through cells.
import { Pointer } from '../builder/pointer.ts';
import { recorder } from '../builder/recorder.ts';
import { isAll } from '../builder/simplify.ts';
import { Int, Int4 } from '../builder/values.ts';
import type { Node, Region, Slot, Statement } from '../ir.ts';
import { CELL_BYTES, type Cells } from './cells.ts';
import { Copier, type Copies } from './copier.ts';
import type { Segment } from './segments.ts';
import { forEachStep, isLaneOf, isWithin, resultsOf, slotOf, type Step } from './steps.ts';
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
    const { wave, cells, variation } = this.plan;
    this.firstCell = Pointer.to(cursor);
    this.atHand.set(wave.wave?.item as Node, address.node);
    const steps: Step[] = [];
    for (const step of this.segment.own) forEachStep(step, (inner) => steps.push(inner));
    const written = new Set<Slot>();
    const made = new Set<Node>();
    // A value that lies in a variable's cell, and is needed after that changes, is fetched first.
    const fetchIfOverwritten = (value: Node): unknown =>
      written.has(cells.borrowers.get(value) as Slot) && !made.has(value) && this.valueOf(value);
    for (const step of steps) {
      step.operands.forEach(fetchIfOverwritten);
      for (const result of resultsOf(step)) made.add(result);
      const slot = slotOf(step);
      if (slot !== undefined && resultsOf(step).length === 0) written.add(slot);
    }
    if (this.segment.sortsBy !== undefined) fetchIfOverwritten(this.segment.sortsBy);
    this.declare(
      [...written].filter((slot) => variation.varies(slot) && isWithin(slot.home, wave) && !cells.numbers.has(slot)),
    );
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

  override copy(step: Step): void {
    if (!isLaneOf(step) || !this.plan.cells.numbers.has(step.operands[0])) return super.copy(step);
    const [lane] = step.immediates as readonly number[];
    this.define(
      step,
      this.cellOf(step.operands[0])
        .at(4 * lane)
        .loadInt().node,
    );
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
