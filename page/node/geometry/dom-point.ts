// `DOMPoint`, `DOMRect` and `DOMQuad`, from Geometry Interfaces.
import { CLONE } from '../realm/cloneable.ts';
import { defineMembers, realmOf } from '../realm/expose.ts';
import type { Realm } from '../realm/realm.ts';
import { transformPoint } from './matrix.ts';
import { matrixFromInit } from './matrix-init.ts';

const NUMBERS = Symbol('numbers');
const POINT_NAMES = ['x', 'y', 'z', 'w'];
const RECT_NAMES = ['x', 'y', 'width', 'height'];

export function coordinatesOf(init?: DOMPointInit | null): number[] {
  const { x = 0, y = 0, z = 0, w = 1 } = init ?? {};
  return [+x, +y, +z, +w];
}

function sidesOf(init?: DOMRectInit | null): number[] {
  const { x = 0, y = 0, width = 0, height = 0 } = init ?? {};
  return [+x, +y, +width, +height];
}

export function jsonOf(realm: Realm, source: object, names: string[]): object {
  return realm.builtIns.Object.fromEntries(names.map((name) => [name, Reflect.get(source, name)]));
}

export class DOMPointReadOnly {
  readonly #realm: Realm;
  declare readonly [NUMBERS]: number[];

  constructor(realm: Realm, x?: number, y?: number, z?: number, w?: number) {
    this.#realm = realm;
    Object.defineProperty(this, NUMBERS, { value: coordinatesOf({ x, y, z, w }) });
  }

  static fromPoint(init?: DOMPointInit): object {
    return Reflect.construct(this, coordinatesOf(init));
  }

  matrixTransform(matrix?: DOMMatrixInit): DOMPoint {
    return this.#realm.create(DOMPoint, ...transformPoint(matrixFromInit(this.#realm, matrix), this[NUMBERS]));
  }

  toJSON(): object {
    return jsonOf(this.#realm, this, POINT_NAMES);
  }

  [CLONE](target: Realm): object {
    return target.create(DOMPointReadOnly, ...this[NUMBERS]);
  }
}

export class DOMPoint extends DOMPointReadOnly {
  override [CLONE](target: Realm): object {
    return target.create(DOMPoint, ...this[NUMBERS]);
  }
}

export class DOMRectReadOnly {
  readonly #realm: Realm;
  declare readonly [NUMBERS]: number[];

  constructor(realm: Realm, x?: number, y?: number, width?: number, height?: number) {
    this.#realm = realm;
    Object.defineProperty(this, NUMBERS, { value: sidesOf({ x, y, width, height }) });
  }

  static fromRect(init?: DOMRectInit): object {
    return Reflect.construct(this, sidesOf(init));
  }

  get top(): number {
    return this[NUMBERS][1] + Math.min(this[NUMBERS][3], 0);
  }

  get right(): number {
    return this[NUMBERS][0] + Math.max(this[NUMBERS][2], 0);
  }

  get bottom(): number {
    return this[NUMBERS][1] + Math.max(this[NUMBERS][3], 0);
  }

  get left(): number {
    return this[NUMBERS][0] + Math.min(this[NUMBERS][2], 0);
  }

  toJSON(): object {
    return jsonOf(this.#realm, this, [...RECT_NAMES, 'top', 'right', 'bottom', 'left']);
  }
}

export class DOMRect extends DOMRectReadOnly {}

function defineNumbers<Instance extends { [NUMBERS]: number[] }>(
  names: string[],
  readOnly: Instance,
  writable: Instance,
): void {
  for (const [index, name] of names.entries()) {
    defineMembers(readOnly, {
      get [name](): number {
        return this[NUMBERS][index];
      },
    });
    defineMembers(writable, {
      get [name](): number {
        return this[NUMBERS][index];
      },
      set [name](value: number) {
        this[NUMBERS][index] = +value;
      },
    });
  }
}

defineNumbers(POINT_NAMES, DOMPointReadOnly.prototype, DOMPoint.prototype);
defineNumbers(RECT_NAMES, DOMRectReadOnly.prototype, DOMRect.prototype);

export class DOMQuad {
  readonly #realm: Realm;
  readonly #points: DOMPoint[];

  constructor(realm: Realm, ...corners: (DOMPointInit | undefined)[]) {
    this.#realm = realm;
    this.#points = [0, 1, 2, 3].map((index) => realm.create(DOMPoint, ...coordinatesOf(corners[index])));
  }

  static fromRect(init?: DOMRectInit): DOMQuad {
    const [x, y, width, height] = sidesOf(init);
    const [right, bottom] = [x + width, y + height];
    return realmOf(this).create(DOMQuad, { x, y }, { x: right, y }, { x: right, y: bottom }, { x, y: bottom });
  }

  static fromQuad(init?: DOMQuadInit): DOMQuad {
    return realmOf(this).create(DOMQuad, init?.p1, init?.p2, init?.p3, init?.p4);
  }

  getBounds(): object {
    const [xs, ys] = [0, 1].map((axis) => this.#points.map((point) => point[NUMBERS][axis]));
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return new this.#realm.global.DOMRect(x, y, Math.max(...xs) - x, Math.max(...ys) - y);
  }

  toJSON(): object {
    return this.#realm.builtIns.Object.fromEntries(this.#points.map((point, i) => [`p${i + 1}`, point.toJSON()]));
  }

  static {
    for (const index of [0, 1, 2, 3]) {
      defineMembers(this.prototype, {
        get [`p${index + 1}`](): DOMPoint {
          return this.#points[index];
        },
      });
    }
  }
}
