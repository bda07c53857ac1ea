// Gives a *cell* of memory to each value and variable that an item takes from one segment to another.
import { WAVE_SIZE, ITEM_BYTES, type Node, type Region, type Slot } from '../ir.ts';
import type { Segments } from './segments.ts';
import { forEachStep, isLaneOf, isWithin, resultsOf, slotOf, type Step } from './steps.ts';
import type { Variation } from './variation.ts';

/** One cell of all items. The spare line keeps the cells of one item apart in the processor's cache. */
export const CELL_BYTES = WAVE_SIZE * ITEM_BYTES + 64;

/** The numbers of the first and the last segment in which something must be kept. */
interface Lifetime {
  readonly first: number;
  last: number;
}

export class Cells {
  /** The number of the cell of each that has one. */
  readonly numbers = new Map<Node | Slot, number>();
  /** Values that were read from a variable, and can stay in its cell for as long as they are needed. */
  readonly borrowers = new Map<Node, Slot>();
  count = 0;
  /** Vectors that get a cell even within a segment, since loading a lane costs less than extracting it. */
  private readonly takenApart = new Set<Node | Slot>();
  private readonly lifetimes = new Map<Node | Slot, Lifetime>();

  constructor(
    wave: Region,
    private readonly segments: Segments,
    variation: Variation,
  ) {
    /** For each variable, the reads and writes so far. */
    const accesses = new Map<Slot, { step: Step; segment: number }[]>();
    for (const { number, own, sortsBy } of segments.all) {
      const visit = (step: Step): void => {
        for (const operand of step.operands) this.extend(operand, number);
        if (isLaneOf(step) && this.lifetimes.has(step.operands[0])) this.takenApart.add(step.operands[0]);
        for (const result of resultsOf(step)) this.lifetimes.set(result, { first: number, last: number });
        const slot = slotOf(step);
        if (slot === undefined || !variation.varies(slot) || !isWithin(slot.home, wave)) return;
        if (!accesses.has(slot)) this.lifetimes.set(slot, { first: number, last: number });
        accesses.set(slot, [...(accesses.get(slot) ?? []), { step, segment: number }]);
        this.extend(slot, number);
      };
      for (const step of own) forEachStep(step, visit);
      if (sortsBy !== undefined) this.extend(sortsBy, number);
    }
    accesses.forEach((list, slot) => this.lend(slot, list));
    this.assign();
  }

  /** What was made before a loop and is used in it must last for all of its passes. */
  private extend(holder: Node | Slot, segment: number): void {
    const lifetime = this.lifetimes.get(holder);
    if (lifetime === undefined || lifetime.last >= segment) return;
    lifetime.last = segment;
    for (const [first, last] of this.segments.loops.values()) {
      if (lifetime.first < first && first <= segment) lifetime.last = Math.max(lifetime.last, last);
    }
  }

  private lend(slot: Slot, accesses: readonly { step: Step; segment: number }[]): void {
    const lifetime = this.lifetimes.get(slot) as Lifetime;
    if (lifetime.first === lifetime.last) return;
    let nextWrite = Infinity;
    for (const { step, segment } of accesses.toReversed()) {
      const value = resultsOf(step).at(0);
      if (value === undefined) nextWrite = segment;
      const last = value && this.lifetimes.get(value)?.last;
      if (value === undefined || last === undefined || last === segment || last > nextWrite) continue;
      // A write in a loop comes round again, before uses that stand ahead of it.
      const isInLaterLoop = ([first, end]: readonly number[]): boolean =>
        segment < first && first <= nextWrite && nextWrite <= end;
      if (last === nextWrite && [...this.segments.loops.values()].some(isInLaterLoop)) continue;
      this.borrowers.set(value, slot);
      this.lifetimes.delete(value);
      lifetime.last = Math.max(lifetime.last, last);
    }
  }

  /** Lifetimes are listed in the order of their starts. */
  private assign(): void {
    /** For each cell, the last segment that needs it so far. */
    const busyUntil: number[] = [];
    for (const [holder, { first, last }] of this.lifetimes) {
      if (first === last && !this.takenApart.has(holder)) continue;
      const free = busyUntil.findIndex((until) => until < first);
      const cell = free < 0 ? busyUntil.length : free;
      busyUntil[cell] = last;
      this.numbers.set(holder, cell);
    }
    this.count = busyUntil.length;
  }
}
