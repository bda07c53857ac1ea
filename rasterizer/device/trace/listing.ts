// Keeps every vertex and primitive of one draw as raw words, and describes those that are asked for.
import type { DrawDescription } from '../../core/descriptions/draw.ts';
import type { Fate, ListedPrimitive, ListedVertex } from '../../core/descriptions/trace.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { float32Value } from '../../core/numbers/small-floats.ts';
import type { DrawLayout } from '../../stages/common/draw-record.ts';
import { Assembler, primitiveKind, VERTICES_PER_PRIMITIVE } from '../../stages/primitive/assemble.ts';
import { type GeometrySettings, isFrontFacing } from '../../stages/primitive/settings.ts';
import type { IndexRange } from '../draw/indices.ts';
import { attributesOf, positionOf, type ShadedVertex, vertexOf } from './variables.ts';

/** Primitives after this many are counted and drawn, but not listed. */
const MAX_LISTED = 250_000;

interface StoredVertex extends ShadedVertex {
  readonly instance: number;
  /** The log of its batch's inputs, and its place in that batch. */
  readonly inputs: Int32Array;
  readonly place: number;
  /** The first use of it, as a count of all uses of vertices in the draw. Later ones are hits in the cache. */
  firstUse: number;
}

interface StoredPrimitive {
  readonly vertices: StoredVertex[];
  readonly fate: Fate;
  readonly area: number;
  readonly polygon: Int32Array[] | null;
}

/** Runs assembly on the places of the indices instead of on the indices. */
function placesOf({ mode, count }: DrawDescription, range: IndexRange | null): Uint32Array {
  const length = Math.min(count, 4 * MAX_LISTED);
  const isRestart = (place: number): boolean => range !== null && range.indices[place] === range.restartIndex;
  const indices = Int32Array.from({ length }, (_, place) => (isRestart(place) ? -1 : place));
  const places = new Uint32Array(3 * length + 6);
  return places.subarray(0, new Assembler({ mode, indices, first: 0, count: length, restartIndex: -1 }).next(places));
}

export class Listing {
  private readonly primitives: StoredPrimitive[] = [];
  private readonly bySlot: StoredVertex[] = [];
  private readonly places: Uint32Array;
  /** For each place in the list of indices, the restarts up to it. */
  private readonly restarts: Uint32Array;
  private readonly size: number;

  constructor(
    readonly draw: DrawDescription,
    readonly drawLayout: DrawLayout,
    private readonly settings: GeometrySettings,
    range: IndexRange | null,
  ) {
    this.size = VERTICES_PER_PRIMITIVE[primitiveKind(draw.mode)];
    this.places = placesOf(draw, range);
    let restarts = 0;
    this.restarts = Uint32Array.from(range?.indices.subarray(0, 4 * MAX_LISTED) ?? [], (index) =>
      index === range?.restartIndex ? ++restarts : restarts,
    );
  }

  get length(): number {
    return this.primitives.length;
  }

  get isFull(): boolean {
    return this.primitives.length >= MAX_LISTED;
  }

  addVertex(slot: number, { index, words }: ShadedVertex, instance: number, inputs: Int32Array, place: number): void {
    this.bySlot[slot] = { index, words, instance, inputs, place, firstUse: -1 };
  }

  addPrimitive(slots: Uint32Array, fate: Fate, area: number, polygon: Int32Array[] | null): void {
    const vertices = Array.from(slots, (slot, corner) => {
      const vertex = this.bySlot[slot];
      if (vertex.firstUse < 0) vertex.firstUse = this.primitives.length * this.size + corner;
      return vertex;
    });
    this.primitives.push({ vertices, fate, area, polygon });
  }

  fateOf(number: number): Fate {
    return this.primitives[number].fate;
  }

  wasCut(number: number): boolean {
    return this.primitives[number].polygon !== null;
  }

  /** Copies of the records of its vertices. */
  recordsOf(number: number): Int32Array[] {
    return this.primitives[number].vertices.map(({ words }) => words);
  }

  /** The x and y in the window of each corner that clipping left. */
  cornersOf(number: number): number[] {
    const { fate, polygon } = this.primitives[number];
    if (fate === 'clipped' || fate === 'discarded') return [];
    const at = VERTEX.window >> 2;
    return (polygon ?? this.recordsOf(number)).flatMap((words) => [words[at], words[at + 1]].map(float32Value));
  }

  describe(number: number): ListedPrimitive {
    const { size, places, restarts } = this;
    const { vertices, fate, area, polygon } = this.primitives[number];
    const primitive = number % (places.length / size);
    const restartsBefore = (at: number): number => restarts.at(places[at * size]) ?? 0;
    return {
      number,
      primitive,
      instance: vertices[0].instance,
      vertices: vertices.map((vertex, corner) => ({
        ...this.describeVertex(vertex),
        place: places[primitive * size + corner],
        cached: vertex.firstUse !== number * size + corner,
      })),
      afterRestart: restartsBefore(primitive) > (primitive > 0 ? restartsBefore(primitive - 1) : 0),
      fate,
      winding: area === 0 ? null : area > 0 ? 'CCW' : 'CW',
      facing: area === 0 ? null : isFrontFacing(area, this.settings) ? 'front' : 'back',
      polygon: polygon?.map(positionOf) ?? null,
    };
  }

  private describeVertex(vertex: StoredVertex): ListedVertex {
    const { program, locations } = this.drawLayout;
    const { inputs, place, instance } = vertex;
    // The log has a vector for each component of each four vertices.
    const first = (place >> 2) * 16 * locations.length + (place & 3);
    const attributes = attributesOf(program, locations, (component) => inputs[first + 4 * component]);
    return { ...vertexOf(program, vertex, this.size === 1), instance, attributes };
  }
}
