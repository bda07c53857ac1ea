// Finds what can differ between the items of a wave. All else is *shared*, and is computed once for the whole wave.
import { Node, type Region, type Slot, type Statement } from '../ir.ts';
import { backEdgeOf, isWithin, regionsOf, resultsOf, slotOf, type Step, stepsOf } from './steps.ts';

/** A branch of fewer steps than this is cheaper to take for each item than to sort the items for. */
const MIN_SPLIT_STEPS = 40;

export class Variation {
  private readonly varying = new Set<Step | Slot>();
  /** Branches and loops that are not cut into segments, with all that they hold. */
  private readonly whole = new Set<Step>();
  private readonly reads = new Map<Slot, Statement[]>();

  constructor(
    private readonly wave: Region,
    item: Node,
  ) {
    this.varying.add(item);
    this.survey(wave);
    // A loop can bring a value back to an earlier step.
    for (let size = 0; size < this.varying.size;) {
      size = this.varying.size;
      this.spread(wave, false);
    }
  }

  varies(subject: Step | Slot): boolean {
    return this.varying.has(subject);
  }

  /** Whether a step is a branch or a loop with segments of its own. */
  isSplit(step: Step): boolean {
    return regionsOf(step).length > 0 && this.varies(step) && !this.whole.has(step);
  }

  /** Whether the items of a wave may part ways at the start of this arm, or at the end of this loop. */
  diverges(region: Region): boolean {
    const { operands } = backEdgeOf(region) ?? (region.owner as Statement);
    return operands.some((condition) => this.varies(condition));
  }

  /** Returns how many steps a region has. A loop counts as many. */
  private survey(region: Region): number {
    let count = 0;
    for (const step of stepsOf(region)) {
      count++;
      if (step instanceof Node) continue;
      const { action } = step;
      if (action.kind === 'read') this.reads.set(action.slot, [...(this.reads.get(action.slot) ?? []), step]);
      if (action.kind === 'branch' && step !== backEdgeOf(region) && isWithin(action.target, this.wave))
        this.whole.add(action.target.owner as Statement);
      if (action.kind !== 'nest') continue;
      const [first] = action.regions;
      const inner = action.regions.reduce((sum, arm) => sum + this.survey(arm), 0);
      const repeats = backEdgeOf(first) !== undefined;
      if (!repeats && (first.kind !== 'if' || inner < MIN_SPLIT_STEPS)) this.whole.add(step);
      count += inner + (repeats ? MIN_SPLIT_STEPS : 0);
    }
    return count;
  }

  /** Returns whether any step of the region varies. `isForced` inside a whole one that each item runs by itself. */
  private spread(region: Region, isForced: boolean): boolean {
    let any = false;
    for (const step of stepsOf(region)) {
      let varies =
        this.varies(step) ||
        regionsOf(step).some(({ isInOrder }) => isInOrder) ||
        step.operands.some((operand) => this.varies(operand));
      if (!(step instanceof Node)) varies = this.statementVaries(step, varies || isForced, isForced);
      if (!varies) continue;
      any = true;
      this.varying.add(step);
      for (const result of resultsOf(step)) this.varying.add(result);
      const slot = slotOf(step);
      if (slot?.isAcrossItems === false) this.varying.add(slot);
    }
    return any;
  }

  private statementVaries(statement: Statement, varies: boolean, isForced: boolean): boolean {
    const { action } = statement;
    switch (action.kind) {
      case 'load':
      case 'store':
        return true;
      case 'read':
        return varies || this.varies(action.slot);
      case 'write':
        return varies || this.varies(action.slot) || this.onlySomeWrite(statement, action.slot);
      case 'nest': {
        const forcesInner = isForced || (varies && this.whole.has(statement));
        return action.regions.map((inner) => this.spread(inner, forcesInner)).includes(true) || varies;
      }
      default:
        return varies;
    }
  }

  /** The items that are still in a loop are all in the same pass of it, so they share its counter. */
  private onlySomeWrite(write: Statement, slot: Slot): boolean {
    if (!isWithin(slot.home, this.wave)) return true;
    for (let { region } = write; region !== slot.home; region = region.parent as Region) {
      if (!this.diverges(region)) continue;
      if (region.kind !== 'loop' || this.reads.get(slot)?.some((read) => !isWithin(read.region, region))) return true;
    }
    return false;
  }
}
