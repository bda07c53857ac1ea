// Builds a scheduled function again, with each wave as loops over its segments. builder/wave.ts says what a wave is.
import { countUp, Variable, when } from '../builder/control.ts';
import { Pointer } from '../builder/pointer.ts';
import { recordFunction, recorder } from '../builder/recorder.ts';
import { Int } from '../builder/values.ts';
import { type Wave, WAVE_SIZE, type FunctionBody, ITEM_BYTES, type Region, type Statement } from '../ir.ts';
import { CELL_BYTES, Cells } from './cells.ts';
import { Copier } from './copier.ts';
import { ItemCopier, type Plan } from './item-copier.ts';
import { type Part, type Segment, Segments, type Split } from './segments.ts';
import { backEdgeOf } from './steps.ts';
import { Variation } from './variation.ts';

const LIST_BYTES = 4 * (WAVE_SIZE + 4);

/** The items that run some code: all of the wave, as a range of their cursors, or some, as a list of those. */
interface Items {
  readonly start: Int;
  readonly end: Int;
  readonly isList: boolean;
}

/** Those for which a condition holds, and the others. */
type Sorted = readonly Items[];

function depthOf(parts: readonly Part[]): number {
  return Math.max(
    0,
    ...parts.flatMap((part) => (part.kind === 'split' ? part.regions.map((inner) => 1 + depthOf(inner)) : [])),
  );
}

class WaveBuilder {
  private readonly plan: Plan;
  private readonly parts: readonly Part[];
  /** The first item's first cell. An item's *cursor* is the address of its own. */
  private readonly cells: Int;
  /** Two for each depth of nesting. */
  private readonly lists: Int;
  /** From a cursor to its item. */
  private distance = Int.of(0);

  constructor(
    private readonly copier: Copier,
    wave: Region,
    memory: Int,
  ) {
    const { item, reserve } = wave.wave as Wave;
    const variation = new Variation(wave, item);
    const segments = new Segments(wave, variation);
    const cells = new Cells(wave, segments, variation);
    this.plan = { wave, variation, cells };
    this.parts = segments.parts;
    this.cells = memory.add(reserve(cells.count * CELL_BYTES));
    this.lists = memory.add(reserve(2 * depthOf(this.parts) * LIST_BYTES));
  }

  build(start: Int, end: Int): void {
    countUp(start, end, WAVE_SIZE * ITEM_BYTES, (first) => {
      const bytes = end.sub(first).min(WAVE_SIZE * ITEM_BYTES);
      this.distance = first.sub(this.cells);
      this.region(this.plan.wave, this.parts, { start: this.cells, end: this.cells.add(bytes), isList: false }, 0);
    });
  }

  private listAt(depth: number, arm: number): Int {
    return this.lists.add((2 * depth + arm) * LIST_BYTES);
  }

  /** Returns the items that a loop's last segment has chosen to go round again. */
  private region(region: Region, parts: readonly Part[], items: Items, depth: number): Sorted {
    this.copier.declare(region.slots.filter((slot) => !this.plan.variation.varies(slot)));
    let sorted: Sorted = [];
    parts.forEach((part, index) => {
      if (part.kind === 'split') return this.split(part, items, sorted, depth + 1);
      const next = parts.at(index + 1);
      // A loop's items only ever get fewer, so its list is rewritten in place.
      const lists =
        next?.kind === 'split' ? next.regions.map((_, arm) => this.listAt(depth, arm)) : [this.listAt(depth - 1, 0)];
      sorted = this.segment(part, items, part.sortsBy === undefined ? [] : lists);
    });
    return sorted;
  }

  private segment(segment: Segment, items: Items, lists: readonly Int[]): Sorted {
    const { own, shared, sortsBy } = segment;
    for (const step of shared) this.copier.copy(step);
    if (own.length === 0 && sortsBy === undefined) return [];
    const copier = new ItemCopier(this.copier.copies, this.plan, segment);
    const ends = lists.map((list) => new Variable(list));
    countUp(items.start, items.end, items.isList ? 4 : ITEM_BYTES, (at) => {
      const cursor = items.isList ? Pointer.to(at).loadInt() : at;
      copier.copySegment(cursor, cursor.add(this.distance));
      ends.forEach((end, arm) => {
        const condition = new Int(copier.valueOf(sortsBy as NonNullable<typeof sortsBy>));
        // The item is always stored and only sometimes kept, which needs no branch.
        Pointer.to(end.value).store(cursor);
        const bytes = condition.ne(0).shl(2);
        end.value = arm === 0 ? end.value.add(bytes) : end.value.sub(bytes).add(4);
      });
    });
    return lists.map((start, arm) => ({ start, end: ends[arm].value, isList: true }));
  }

  private split({ statement, regions: parts }: Split, items: Items, sorted: Sorted, depth: number): void {
    const { copier } = this;
    const { regions } = statement.action as Statement['action'] & { kind: 'nest' };
    const diverges = this.plan.variation.diverges(regions[0]);
    const backEdge = backEdgeOf(regions[0]);
    if (diverges && backEdge !== undefined) return this.divergentLoop(regions[0], parts[0], items, depth);
    if (diverges) {
      return regions.forEach((region, arm) =>
        when(sorted[arm].end.ne(sorted[arm].start), () => this.region(region, parts[arm], sorted[arm], depth)),
      );
    }
    const conditions = statement.operands.map((operand) => copier.valueOf(operand));
    copier.nestLike(regions, conditions, (region, arm) => {
      this.region(region, parts[arm], items, depth);
      if (backEdge !== undefined) copier.copy(backEdge);
    });
  }

  private divergentLoop(region: Region, parts: readonly Part[], items: Items, depth: number): void {
    const start = this.listAt(depth - 1, 0);
    const end = new Variable(start);
    countUp(items.start, items.end, items.isList ? 4 : ITEM_BYTES, (at) => {
      Pointer.to(end.value).store(items.isList ? Pointer.to(at).loadInt() : at);
      end.value = end.value.add(4);
    });
    this.copier.nestLike([region], [], () => {
      const [staying] = this.region(region, parts, { start, end: end.value, isList: true }, depth);
      end.value = staying.end;
      recorder().branch(this.copier.copies.regions.get(region) as Region, staying.end.ne(start).node);
    });
  }
}

class FunctionCopier extends Copier {
  protected override copyStatement(statement: Statement): void {
    const region = statement.action.kind === 'nest' ? statement.action.regions.at(0) : undefined;
    if (region?.wave === undefined) return super.copyStatement(statement);
    const [start, end, memory] = statement.operands.map((operand) => new Int(this.valueOf(operand)));
    new WaveBuilder(this, region, memory).build(start, end);
  }
}

export function rebuildWaves({ root, parameters, results }: FunctionBody): FunctionBody {
  return recordFunction(() => {
    const values = new Map(parameters.map((parameter) => [parameter, recorder().parameter(parameter.type)]));
    const copier = new FunctionCopier({ values, slots: new Map(), regions: new Map() });
    copier.copyRegion(root);
    return results.map((result) => copier.valueOf(result));
  });
}
