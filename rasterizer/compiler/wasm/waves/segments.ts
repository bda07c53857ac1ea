// Cuts the body of a wave into *segments*, each of which runs for all items before the next one starts.
import type { Node, Region, Statement } from '../ir.ts';
import { chooseCuts } from './cuts.ts';
import { backEdgeOf, regionsOf, type Step, stepsOf } from './steps.ts';
import type { Variation } from './variation.ts';

export interface Segment {
  readonly kind: 'segment';
  /** Segments are numbered in the order of the code. */
  readonly number: number;
  /** What runs once, first, and what then runs for each item. */
  readonly shared: readonly Step[];
  readonly own: readonly Step[];
  /** If the items part ways next: the condition by which they are sorted. */
  readonly sortsBy: Node | undefined;
}

/** A branch or a loop, with the parts of each of its regions. */
export interface Split {
  readonly kind: 'split';
  readonly statement: Statement;
  readonly regions: readonly (readonly Part[])[];
}

export type Part = Segment | Split;

export class Segments {
  readonly parts: readonly Part[];
  readonly all: Segment[] = [];
  /** The numbers of the first and the last segment of each loop that is split. */
  readonly loops = new Map<Region, readonly [first: number, last: number]>();

  constructor(
    wave: Region,
    private readonly variation: Variation,
  ) {
    this.parts = this.partsOf(wave);
  }

  private partsOf(region: Region): Part[] {
    const { variation } = this;
    const parts: Part[] = [];
    const first = this.all.length;
    const backEdge = backEdgeOf(region);
    let run: Step[] = [];
    const endRun = (sortsBy: Node | undefined): void => {
      if (run.length === 0 && sortsBy === undefined) return;
      const cuts = chooseCuts(
        run.filter((step) => variation.varies(step)),
        variation,
      );
      const pieces: Step[][] = [[]];
      for (const step of run) {
        if (cuts.has(step)) pieces.push([]);
        pieces[pieces.length - 1].push(step);
      }
      for (const steps of pieces) {
        const [own, shared] = [true, false].map((varies) => steps.filter((step) => variation.varies(step) === varies));
        const number = this.all.length;
        this.all.push({ kind: 'segment', number, shared, own, sortsBy: steps === pieces.at(-1) ? sortsBy : undefined });
        parts.push(this.all[number]);
      }
      run = [];
    };
    const varyingCondition = ({ operands }: Step): Node | undefined => operands.find((node) => variation.varies(node));
    for (const step of stepsOf(region)) {
      if (variation.isSplit(step)) {
        endRun(varyingCondition(step));
        parts.push({
          kind: 'split',
          statement: step as Statement,
          regions: regionsOf(step).map((inner) => this.partsOf(inner)),
        });
      } else if (step !== backEdge) run.push(step);
    }
    endRun(backEdge && varyingCondition(backEdge));
    if (backEdge !== undefined) this.loops.set(region, [first, this.all.length - 1]);
    return parts;
  }
}
