// The record in which a primitive's planes wait for its quads to be shaded. It has only those that the shader needs.
import type { Program } from '../../compiler/index.ts';
import { Float4, type Pointer } from '../../compiler/wasm/index.ts';
import { layout } from '../../core/layouts/layout.ts';
import { PRIMITIVE, SUBPIXELS, VERTEX } from '../../core/layouts/records.ts';
import {
  INVERSE_W,
  type Planes,
  planesOf,
  type PrimitiveSetup,
  vertexOf,
  windowCoordinate,
  windowPlanes,
} from './planes.ts';

/** The planes of four values. */
const GROUP = layout({ slopeX: 16, slopeY: 16, origin: 16 });
/** A point's gl_PointCoord, with x in lane 0 and y in lane 1. */
const SPRITE = layout({ slope: 16, origin: 16, w: 16 });
/** A group for each four varyings follows. */
const HEADER = layout({ primitive: 4, window: GROUP.size, sprite: SPRITE.size });

/** Each number in all lanes. */
export interface StoredPlanes {
  readonly varyings: Program['varyings'];
  readonly primitive: Pointer;
  window(axis: number): Planes;
  varying(index: number): Planes;
  sprite(axis: number): Record<'slope' | 'origin' | 'w', Float4>;
}

function storeGroup(group: Pointer, { kind }: PrimitiveSetup, planes: Planes): void {
  for (const field of kind === 'point' ? (['origin'] as const) : (['slopeX', 'slopeY', 'origin'] as const))
    group.at(GROUP[field]).store(planes[field]);
}

const loadLane = (vector: Pointer, lane: number): Float4 =>
  vector
    .at(4 * lane)
    .loadSplat()
    .asFloat4();

function loadPlane(group: Pointer, lane: number): Planes {
  const [slopeX, slopeY, origin] = [GROUP.slopeX, GROUP.slopeY, GROUP.origin].map((at) => loadLane(group.at(at), lane));
  return { slopeX, slopeY, origin };
}

/** It goes through the same multiplication and division by 1/w as a varying, which shows in its last bit. */
function storeSprite(sprite: Pointer, primitive: Pointer): void {
  const vertex = vertexOf(primitive, 0);
  const inverseW = windowCoordinate(vertex, INVERSE_W);
  const [minX, maxX] = [0, 8].map((corner) => primitive.at(PRIMITIVE.cornersX + corner).loadSplat());
  const slope = Float4.of(SUBPIXELS, -SUBPIXELS, 0, 0).div(maxX.sub(minX).toFloat());
  const centre = vertex.at(VERTEX.window).loadVector().asFloat4();
  sprite.at(SPRITE.slope).store(slope.mul(inverseW));
  sprite.at(SPRITE.origin).store(
    Float4.of(0.5)
      .sub(slope.mul(centre.sub(0.5)))
      .mul(inverseW),
  );
  sprite.at(SPRITE.w).store(inverseW.reciprocal());
}

export class PlaneRecord {
  readonly size: number;
  /** The first varying of each group. Four that are partly smooth and partly not make two groups. */
  private readonly groups: readonly number[];

  constructor(
    private readonly varyings: Program['varyings'],
    needed: Iterable<number>,
  ) {
    const interpolated = [...needed].filter((index) => index < varyings.sampling.length);
    this.groups = [...new Set(interpolated.map((index) => this.groupOf(index)))];
    this.size = HEADER.size + this.groups.length * GROUP.size;
  }

  store(record: Pointer, setup: PrimitiveSetup): void {
    const { kind, primitive } = setup;
    record.at(HEADER.primitive).store(primitive.address);
    storeGroup(record.at(HEADER.window), setup, windowPlanes(setup));
    if (kind === 'point') storeSprite(record.at(HEADER.sprite), primitive);
    this.groups.forEach((first, group) => {
      const planes = planesOf(setup, (vertex) => {
        const four = vertex
          .at(VERTEX.size + 4 * (first & ~3))
          .loadVector()
          .asFloat4();
        if (first >= this.varyings.smooth) return four;
        const inverseW = windowCoordinate(vertex, INVERSE_W);
        // A point's varyings are the same everywhere, so the division by 1/w is made here.
        return kind === 'point' ? four.mul(inverseW).mul(inverseW.reciprocal()) : four.mul(inverseW);
      });
      storeGroup(record.at(HEADER.size + group * GROUP.size), setup, planes);
    });
  }

  load(record: Pointer): StoredPlanes {
    const sprite = record.at(HEADER.sprite);
    return {
      varyings: this.varyings,
      primitive: record.at(HEADER.primitive).follow(),
      window: (axis) => loadPlane(record.at(HEADER.window), axis),
      varying: (index) =>
        loadPlane(record.at(HEADER.size + this.groups.indexOf(this.groupOf(index)) * GROUP.size), index & 3),
      sprite: (axis) => ({
        slope: loadLane(sprite.at(SPRITE.slope), axis),
        origin: loadLane(sprite.at(SPRITE.origin), axis),
        w: loadLane(sprite.at(SPRITE.w), axis),
      }),
    };
  }

  private groupOf(index: number): number {
    const { smooth } = this.varyings;
    return index < smooth ? index & ~3 : Math.max(index & ~3, smooth);
  }
}
