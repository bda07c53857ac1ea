// Builds a scheduled function again, with each wave as loops over its segments. builder/wave.ts says what a wave is.
import { countUp, loop, Variable, when } from '../builder/control.ts';
import { recordFunction, recorder } from '../builder/recorder.ts';
import { Int } from '../builder/values.ts';
import { type Wave, WAVE_SIZE, type FunctionBody, ITEM_BYTES, type Region, type Statement } from '../ir.ts';
import { CELL_BYTES, Cells } from './cells.ts';
import { Copier } from './copier.ts';
import { ItemCopier, type Plan } from './item-copier.ts';
import { type Part, type Segment, Segments, type Split } from './segments.ts';
import { backEdgeOf, regionsOf } from './steps.ts';
import { Variation } from './variation.ts';

const ITEM_BITS = 31 - Math.clz32(ITEM_BYTES);

class WaveBuilder {
  private readonly plan: Plan;
  private readonly parts: readonly Part[];
  /** The first item's first cell. An item's *cursor* is the address of its own. */
  private readonly cells: Int;
  /** Of the wave that is running: a bit for each item, the end of their cursors, and the way from a cursor to its item. */
  private wave = { all: Int.of(0), end: Int.of(0), distance: Int.of(0) };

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
  }

  build(start: Int, end: Int): void {
    countUp(start, end, WAVE_SIZE * ITEM_BYTES, (first) => {
      const bytes = end.sub(first).min(WAVE_SIZE * ITEM_BYTES);
      const all = Int.of(2).shl(bytes.shr(ITEM_BITS).sub(1)).sub(1);
      this.wave = { all, end: this.cells.add(bytes), distance: first.sub(this.cells) };
      this.region(this.plan.wave, this.parts, all);
    });
  }

  /** `items` has a bit for each that runs the region, and is not 0. Returns those that a loop's last segment has chosen. */
  private region(region: Region, parts: readonly Part[], items: Int): Int {
    this.copier.declare(region.slots.filter((slot) => !this.plan.variation.varies(slot)));
    let chosen = items;
    for (const part of parts) {
      if (part.kind === 'split') this.split(part, items, chosen);
      else chosen = this.segment(part, items);
    }
    return chosen;
  }

  /** Returns the items for which its condition holds. */
  private segment(segment: Segment, items: Int): Int {
    const { own, shared, sortsBy } = segment;
    for (const step of shared) this.copier.copy(step);
    if (own.length === 0 && sortsBy === undefined) return items;
    const copier = new ItemCopier(this.copier.copies, this.plan, segment);
    const run = (cursor: Int): void => copier.copySegment(cursor, cursor.add(this.wave.distance));
    if (items === this.wave.all && sortsBy === undefined) {
      countUp(this.cells, this.wave.end, ITEM_BYTES, run);
      return items;
    }
    const [left, chosen] = [new Variable(items), new Variable(Int.of(0))];
    loop((repeat) => {
      const before = left.value;
      run(this.cells.add(before.countTrailingZeros().shl(ITEM_BITS)));
      left.value = before.and(before.sub(1));
      if (sortsBy !== undefined)
        chosen.value = chosen.value.or(new Int(copier.valueOf(sortsBy)).select(before.xor(left.value), 0));
      repeat(left.value);
    });
    return chosen.value;
  }

  private split({ statement, regions: parts }: Split, items: Int, chosen: Int): void {
    const { copier } = this;
    const regions = regionsOf(statement);
    const backEdge = backEdgeOf(regions[0]);
    if (!this.plan.variation.diverges(regions[0])) {
      const conditions = statement.operands.map((operand) => copier.valueOf(operand));
      copier.nestLike(regions, conditions, (region, arm) => {
        this.region(region, parts[arm], items);
        if (backEdge !== undefined) copier.copy(backEdge);
      });
    } else if (backEdge === undefined) {
      const arms = [chosen, items.xor(chosen)];
      regions.forEach((region, arm) => when(arms[arm], () => this.region(region, parts[arm], arms[arm])));
    } else {
      const staying = new Variable(items);
      loop((repeat) => {
        staying.value = this.region(regions[0], parts[0], staying.value);
        repeat(staying.value);
      });
    }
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
