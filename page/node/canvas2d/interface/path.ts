// The methods that build a path, and `Path2D`.
import { IDENTITY } from '../../geometry/affine.ts';
import { affineFromInit } from '../../geometry/matrix-init.ts';
import type { Realm } from '../../realm/realm.ts';
import { type Commands, Outline, parsePathData, type Point, sweepOf } from '../drawing/outline.ts';
import { areFinite, include, REALM } from './mixins.ts';

export const OUTLINE = Symbol('outline');

type Radius = number | DOMPointInit;

/** For each number of radii, which of them each corner takes. */
const CORNERS = [undefined, [0, 0, 0, 0], [0, 1, 0, 1], [0, 1, 2, 1], [0, 1, 2, 3]];

function checkRadii(realm: Realm, ...radii: number[]): void {
  const negative = radii.find((radius) => radius < 0);
  if (negative !== undefined) throw realm.error('IndexSizeError', `The radius provided (${negative}) is negative.`);
}

export abstract class CanvasPath {
  declare readonly [OUTLINE]: Outline;
  declare readonly [REALM]: Realm;

  closePath(): void {
    this[OUTLINE].closePath();
  }

  moveTo(x: number, y: number): void {
    if (areFinite(x, y)) this[OUTLINE].moveTo(+x, +y);
  }

  lineTo(x: number, y: number): void {
    if (areFinite(x, y)) this[OUTLINE].lineTo(+x, +y);
  }

  quadraticCurveTo(x1: number, y1: number, x: number, y: number): void {
    if (areFinite(x1, y1, x, y)) this[OUTLINE].quadraticCurveTo(+x1, +y1, +x, +y);
  }

  bezierCurveTo(x1: number, y1: number, x2: number, y2: number, x: number, y: number): void {
    if (areFinite(x1, y1, x2, y2, x, y)) this[OUTLINE].bezierCurveTo(+x1, +y1, +x2, +y2, +x, +y);
  }

  arcTo(x1: number, y1: number, x2: number, y2: number, radius: number): void {
    if (!areFinite(x1, y1, x2, y2, radius)) return;
    checkRadii(this[REALM], radius);
    this[OUTLINE].arcTo(+x1, +y1, +x2, +y2, +radius);
  }

  rect(x: number, y: number, width: number, height: number): void {
    if (areFinite(x, y, width, height)) this[OUTLINE].rect(+x, +y, +width, +height);
  }

  roundRect(x: number, y: number, width: number, height: number, radii: Radius | Iterable<Radius> = 0): void {
    if (!areFinite(x, y, width, height)) return;
    const list = typeof radii === 'object' && radii !== null && Symbol.iterator in radii ? [...radii] : [radii];
    const corners = CORNERS[list.length];
    if (corners === undefined) throw this[REALM].error('RangeError', `${list.length} radii provided. Give 1 to 4.`);
    const points = list.map((radius = 0): Point =>
      typeof radius === 'object' ? [+(radius?.x ?? 0), +(radius?.y ?? 0)] : [+radius, +radius],
    );
    if (!areFinite(...points.flat())) return;
    if (points.flat().some((radius) => radius < 0)) throw this[REALM].error('RangeError', 'A radius is negative.');
    this[OUTLINE].roundRect(
      +x,
      +y,
      +width,
      +height,
      corners.map((index) => points[index]),
    );
  }

  arc(x: number, y: number, radius: number, start: number, end: number, counterclockwise: unknown = false): void {
    CanvasPath.prototype.ellipse.call(this, x, y, radius, radius, 0, start, end, counterclockwise);
  }

  ellipse(
    x: number,
    y: number,
    radiusX: number,
    radiusY: number,
    rotation: number,
    start: number,
    end: number,
    counterclockwise: unknown = false,
  ): void {
    if (!areFinite(x, y, radiusX, radiusY, rotation, start, end)) return;
    checkRadii(this[REALM], radiusX, radiusY);
    const sweep = sweepOf(+start, +end, Boolean(counterclockwise));
    this[OUTLINE].ellipse([+x, +y], [+radiusX, +radiusY], +rotation, +start, sweep);
  }
}

/** Undefined for a value that is no `Path2D`. */
export function commandsOf(value: unknown): Commands | undefined {
  return value instanceof Path2D ? [...value[OUTLINE].commands] : undefined;
}

export class Path2D {
  declare readonly [OUTLINE]: Outline;
  declare readonly [REALM]: Realm;

  constructor(realm: Realm, source?: unknown) {
    Object.defineProperties(this, { [OUTLINE]: { value: new Outline() }, [REALM]: { value: realm } });
    if (source !== undefined) this[OUTLINE].append(commandsOf(source) ?? parsePathData(String(source)));
  }

  addPath(path: unknown, matrix?: unknown): void {
    const commands = commandsOf(path);
    if (commands === undefined) throw this[REALM].error('TypeError', "The argument is not of type 'Path2D'.");
    const transform = affineFromInit(this[REALM], matrix);
    if (!areFinite(...transform)) return;
    this[OUTLINE].transform = transform;
    this[OUTLINE].append(commands);
    this[OUTLINE].transform = IDENTITY;
  }
}

include(Path2D, CanvasPath);
