// A draw's geometry settings and its vertices, as generated code sees them: four primitives at a time, one in each lane.
import { type Float4, type Int, type Int4, Pointer, transpose } from '../../compiler/wasm/index.ts';
import { GEOMETRY, SETTINGS } from '../../core/layouts/geometry.ts';
import { THREAD, VERTEX } from '../../core/layouts/records.ts';

type Field = Exclude<keyof typeof SETTINGS, 'size'>;

/** Each gives one of the settings, in every lane. */
export class Settings4 {
  private readonly record: Pointer;

  constructor(thread: Int) {
    this.record = Pointer.toConstant(thread).at(THREAD.geometry + GEOMETRY.settings);
  }

  int(field: Field): Int4 {
    return this.record.at(SETTINGS[field]).loadSplat();
  }

  float(field: Field): Float4 {
    return this.int(field).asFloat4();
  }

  mask(field: Field): Int4 {
    return this.int(field);
  }

  get gridShift(): Int {
    return this.record.at(SETTINGS.gridShift).loadInt();
  }
}

/** One classified vertex for each lane. Only the fields that a stage uses are really loaded. */
export interface Vertex4 {
  readonly address: Int4;
  /** In window coordinates. */
  readonly x: Float4;
  readonly y: Float4;
  readonly z: Float4;
  readonly pointSize: Float4;
  readonly outcode: Int4;
  readonly snappedX: Int4;
  readonly snappedY: Int4;
}

export function loadVertices(addresses: readonly Int[]): Vertex4 {
  const fourWords = (offset: number): Int4[] =>
    transpose(addresses.map((address) => Pointer.toConstant(address).at(offset).loadVector()));
  const [x, y, z] = fourWords(VERTEX.window).map((words) => words.asFloat4());
  const [pointSize, outcode, snappedX, snappedY] = fourWords(VERTEX.pointSize);
  const address = [1, 2, 3].reduce((lanes, lane) => lanes.withLane(lane, addresses[lane]), addresses[0].splat());
  return { address, x, y, z, pointSize: pointSize.asFloat4(), outcode, snappedX, snappedY };
}

/** `ifSet` in the lanes of the mask, and `ifClear` in the others. */
export function selectVertices(mask: Int4, ifSet: Vertex4, ifClear: Vertex4): Vertex4 {
  const fields = Object.keys(ifSet) as (keyof Vertex4)[];
  return Object.assign({}, ...fields.map((field) => ({ [field]: mask.select(ifSet[field], ifClear[field]) })));
}
