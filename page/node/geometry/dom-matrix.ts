// `DOMMatrixReadOnly` and `DOMMatrix`, from Geometry Interfaces.
import { CLONE } from '../realm/cloneable.ts';
import { defineMembers } from '../realm/expose.ts';
import type { Realm } from '../realm/realm.ts';
import { lengthOf } from './affine.ts';
import { coordinatesOf, DOMPoint, jsonOf } from './dom-point.ts';
import { AFFINE_NAMES, CELL_NAMES, matrixFromInit } from './matrix-init.ts';
import {
  AFFINE_CELLS,
  fromAffine,
  IDENTITY_MATRIX,
  inverse,
  type Matrix,
  parseTransform,
  product,
  rotationAbout,
  scaling,
  skewing,
  transformPoint,
  translation,
} from './matrix.ts';

const STATE = Symbol('state');

function numbersOf({ cells, is2D }: Matrix): readonly number[] {
  return is2D ? AFFINE_CELLS.map((cell) => cells[cell]) : cells;
}

function matrixFrom(realm: Realm, init: unknown): Matrix {
  if (init === undefined) return IDENTITY_MATRIX;
  if (typeof init === 'object' && init !== null && Symbol.iterator in init) {
    const numbers = Array.from(init as Iterable<unknown>, Number);
    if (numbers.length === 6) return fromAffine(numbers);
    if (numbers.length === 16) return { cells: numbers, is2D: false };
    throw realm.error('TypeError', 'The sequence must have 6 elements for a 2D matrix, or 16 for a 3D matrix.');
  }
  const matrix = parseTransform(String(init));
  if (matrix === undefined) throw realm.error('SyntaxError', `Failed to parse '${String(init)}' as a transform.`);
  return matrix;
}

export class DOMMatrixReadOnly {
  declare readonly [STATE]: { realm: Realm; matrix: Matrix };

  constructor(realm: Realm, init?: string | readonly number[]) {
    Object.defineProperty(this, STATE, { value: { realm, matrix: matrixFrom(realm, init) } });
  }

  static fromMatrix(init?: DOMMatrixInit): object {
    const made: DOMMatrixReadOnly = Reflect.construct(this, []);
    made[STATE].matrix = matrixFromInit(made[STATE].realm, init);
    return made;
  }

  static fromFloat32Array(array: Float32Array): object {
    return Reflect.construct(this, [array]);
  }

  static fromFloat64Array(array: Float64Array): object {
    return Reflect.construct(this, [array]);
  }

  get is2D(): boolean {
    return this[STATE].matrix.is2D;
  }

  get isIdentity(): boolean {
    return this[STATE].matrix.cells.every((cell, index) => cell === IDENTITY_MATRIX.cells[index]);
  }

  scaleNonUniform(x = 1, y = 1): DOMMatrix {
    return copyOf(product(this[STATE].matrix, scaling(+x, +y)), this[STATE].realm);
  }

  flipX(): DOMMatrix {
    return this.scaleNonUniform(-1, 1);
  }

  flipY(): DOMMatrix {
    return this.scaleNonUniform(1, -1);
  }

  inverse(): DOMMatrix {
    return copyOf(inverse(this[STATE].matrix), this[STATE].realm);
  }

  transformPoint(point?: DOMPointInit): DOMPoint {
    return this[STATE].realm.create(DOMPoint, ...transformPoint(this[STATE].matrix, coordinatesOf(point)));
  }

  toFloat32Array(): Float32Array {
    return new this[STATE].realm.builtIns.Float32Array(this[STATE].matrix.cells);
  }

  toFloat64Array(): Float64Array {
    return new this[STATE].realm.builtIns.Float64Array(this[STATE].matrix.cells);
  }

  toJSON(): object {
    return jsonOf(this[STATE].realm, this, [...AFFINE_NAMES, ...CELL_NAMES, 'is2D', 'isIdentity']);
  }

  toString(): string {
    const { realm, matrix } = this[STATE];
    if (!matrix.cells.every(Number.isFinite))
      throw realm.error('InvalidStateError', 'A matrix with NaN or Infinity cannot be written as a string.');
    return `${matrix.is2D ? 'matrix' : 'matrix3d'}(${numbersOf(matrix).join(', ')})`;
  }

  [CLONE](target: Realm): object {
    return target.create(DOMMatrixReadOnly, numbersOf(this[STATE].matrix));
  }
}

export class DOMMatrix extends DOMMatrixReadOnly {
  preMultiplySelf(other?: DOMMatrixInit): this {
    this[STATE].matrix = product(matrixFromInit(this[STATE].realm, other), this[STATE].matrix);
    return this;
  }

  invertSelf(): this {
    this[STATE].matrix = inverse(this[STATE].matrix);
    return this;
  }

  setMatrixValue(transforms: string): this {
    this[STATE].matrix = matrixFrom(this[STATE].realm, String(transforms));
    return this;
  }

  override [CLONE](target: Realm): object {
    return copyOf(this[STATE].matrix, target);
  }
}

function copyOf(matrix: Matrix, realm: Realm): DOMMatrix {
  return realm.create(DOMMatrix, numbersOf(matrix));
}

function scalingAbout(factors: number[], x: number, y: number, z: number): Matrix {
  return product(translation(+x, +y, +z), scaling(+factors[0], +factors[1], +factors[2]), translation(-x, -y, -z));
}

/** The matrix by which each method multiplies. Each has a twin, such as `scaleSelf`, that changes the matrix itself. */
const OPERATIONS: Record<string, (realm: Realm, ...args: never[]) => Matrix> = {
  multiply: matrixFromInit,
  translate: (_, x: number = 0, y: number = 0, z: number = 0) => translation(+x, +y, +z),
  scale: (
    _,
    x: number = 1,
    y: number = x,
    z: number = 1,
    originX: number = 0,
    originY: number = 0,
    originZ: number = 0,
  ) => scalingAbout([x, y, z], originX, originY, originZ),
  scale3d: (_, scale: number = 1, x: number = 0, y: number = 0, z: number = 0) =>
    scalingAbout([scale, scale, scale], x, y, z),
  rotate(_, x: number = 0, y?: number, z?: number) {
    if (y === undefined && z === undefined) return rotationAbout(0, 0, 1, +x);
    return product(rotationAbout(0, 0, 1, +(z ?? 0)), rotationAbout(0, 1, 0, +(y ?? 0)), rotationAbout(1, 0, 0, +x));
  },
  rotateFromVector(_, x: number = 0, y: number = 0) {
    const length = lengthOf(x, y);
    return length === 0 ? IDENTITY_MATRIX : fromAffine([x / length, y / length, -y / length, x / length, 0, 0]);
  },
  rotateAxisAngle: (_, x: number = 0, y: number = 0, z: number = 0, angle: number = 0) =>
    rotationAbout(+x, +y, +z, +angle),
  skewX: (_, angle: number = 0) => skewing(+angle, 0),
  skewY: (_, angle: number = 0) => skewing(0, +angle),
};

for (const [name, operation] of Object.entries(OPERATIONS)) {
  const resultOf = ({ [STATE]: { realm, matrix } }: DOMMatrixReadOnly, args: never[]): Matrix =>
    product(matrix, operation(realm, ...args));
  defineMembers(DOMMatrixReadOnly.prototype, {
    [name](...args: never[]): DOMMatrix {
      return copyOf(resultOf(this, args), this[STATE].realm);
    },
  });
  defineMembers(DOMMatrix.prototype, {
    [`${name}Self`](...args: never[]): DOMMatrix {
      this[STATE].matrix = resultOf(this, args);
      return this;
    },
  });
}

for (const [position, name] of [...CELL_NAMES, ...AFFINE_NAMES].entries()) {
  const index = AFFINE_CELLS[position - CELL_NAMES.length] ?? position;
  defineMembers(DOMMatrixReadOnly.prototype, {
    get [name](): number {
      return this[STATE].matrix.cells[index];
    },
  });
  defineMembers(DOMMatrix.prototype, {
    get [name](): number {
      return this[STATE].matrix.cells[index];
    },
    set [name](value: number) {
      const { cells, is2D } = this[STATE].matrix;
      const staysFlat = AFFINE_CELLS.includes(index) || +value === IDENTITY_MATRIX.cells[index];
      this[STATE].matrix = { cells: cells.with(index, +value), is2D: is2D && staysFlat };
    },
  });
}
