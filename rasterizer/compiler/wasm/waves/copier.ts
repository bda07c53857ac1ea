// Copies the steps of a scheduled function into the function that is being built.
import { recorder } from '../builder/recorder.ts';
import type { OperationName } from '../instructions.ts';
import { Node, type Region, type Slot, type Statement } from '../ir.ts';
import { type Step, stepsOf } from './steps.ts';

/** What stands for each value, variable and region of the old function in the new. */
export interface Copies {
  readonly values: Map<Node, Node>;
  readonly slots: Map<Slot, Slot>;
  readonly regions: Map<Region, Region>;
}

export class Copier {
  constructor(readonly copies: Copies) {}

  valueOf(node: Node): Node {
    return node.constant === null ? (this.copies.values.get(node) as Node) : recorder().constant(node.constant);
  }

  copy(step: Step): void {
    if (!(step instanceof Node)) return this.copyStatement(step);
    const operands = step.operands.map((operand) => this.valueOf(operand));
    const name = step.instruction?.name as OperationName;
    this.define(step, recorder().operation(name, operands, step.immediates ?? undefined, step.offset));
  }

  /** Builds a branch, a block or a loop like an old one, with what `fill` builds for each of its regions. */
  nestLike(regions: readonly Region[], conditions: Node[], fill: (region: Region, index: number) => void): void {
    const builders = regions.map((region, index) => (copy: Region) => {
      this.copies.regions.set(region, copy);
      fill(region, index);
    });
    recorder().nest(regions[0].kind, conditions, builders);
  }

  /** A variable is declared before the steps of its region, since its first write may be in an inner one. */
  declare(slots: readonly Slot[]): void {
    for (const slot of slots) this.copies.slots.set(slot, recorder().declareUnset(slot.type));
  }

  copyRegion(region: Region): void {
    this.declare(region.slots);
    for (const step of stepsOf(region)) this.copy(step);
  }

  protected define(node: Node, copy: Node): void {
    this.copies.values.set(node, copy);
  }

  protected copyStatement({ action, operands: old }: Statement): void {
    const { slots, regions } = this.copies;
    const operands = old.map((operand) => this.valueOf(operand));
    switch (action.kind) {
      case 'load':
        return this.define(action.value, recorder().pinLike(action.value, operands));
      case 'store':
        return void recorder().append(action, operands);
      case 'read':
        return this.define(action.value, recorder().read(slots.get(action.slot) as Slot));
      case 'write':
        return recorder().write(slots.get(action.slot) as Slot, operands[0]);
      case 'call':
        return recorder()
          .call(action.callee, operands)
          .forEach((result, i) => action.results[i].uses > 0 && this.define(action.results[i], result));
      case 'branch':
        return recorder().branch(regions.get(action.target) as Region, operands.at(0));
      case 'nest':
        if (action.regions.at(0)?.isInOrder) this.copyRegion(action.regions[0]);
        else if (action.regions.length > 0)
          this.nestLike(action.regions, operands, (region) => this.copyRegion(region));
    }
  }
}
