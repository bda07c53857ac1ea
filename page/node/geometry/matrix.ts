// The arithmetic of 4x4 matrices, and the transforms that CSS names.
import {
  type CssValue,
  DEGREES,
  FACTORS,
  keywordOf,
  parseValues,
  PIXELS,
  quantityOf,
  splitAtCommas,
  type Units,
} from '../css/values.ts';
import type { Affine } from './affine.ts';
import { sinCosOfDegrees, tanOfDegrees } from './angles.ts';

export interface Matrix {
  /** Column by column: m11, m12, m13, m14, m21 and so on. */
  readonly cells: readonly number[];
  readonly is2D: boolean;
}

/** Where a to f stand among the cells. */
export const AFFINE_CELLS = [0, 1, 4, 5, 12, 13];

export const IDENTITY_MATRIX = fromAffine([1, 0, 0, 1, 0, 0]);

export function fromAffine([a, b, c, d, e, f]: Affine | number[]): Matrix {
  return { cells: [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e, f, 0, 1], is2D: true };
}

export function transformPoint({ cells }: Matrix, [x, y, z, w]: readonly number[]): number[] {
  return [0, 1, 2, 3].map((row) => cells[row] * x + cells[4 + row] * y + cells[8 + row] * z + cells[12 + row] * w);
}

export function product(...matrices: Matrix[]): Matrix {
  return matrices.reduce((left, right) => ({
    cells: [0, 4, 8, 12].flatMap((start) => transformPoint(left, right.cells.slice(start, start + 4))),
    is2D: left.is2D && right.is2D,
  }));
}

/** By Cramer's rule. A matrix that has no inverse gives NaN in every cell. */
export function inverse({ cells, is2D }: Matrix): Matrix {
  const cofactor = (column: number, row: number): number => {
    const [a, b, c, d, e, f, g, h, i] = cells.filter((_, index) => index >> 2 !== column && (index & 3) !== row);
    const minor = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);
    return (column + row) % 2 === 0 ? minor : -minor;
  };
  const determinant = [0, 1, 2, 3].reduce((sum, row) => sum + cells[row] * cofactor(0, row), 0);
  if (determinant === 0 || !Number.isFinite(determinant)) return { cells: cells.map(() => NaN), is2D: false };
  // Adding zero turns -0 into 0.
  return { cells: cells.map((_, index) => cofactor(index & 3, index >> 2) / determinant + 0), is2D };
}

export function translation(x: number, y: number, z = 0): Matrix {
  return { cells: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1], is2D: z === 0 };
}

export function scaling(x: number, y: number, z = 1): Matrix {
  return { cells: [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1], is2D: z === 1 };
}

export function skewing(degreesX: number, degreesY: number): Matrix {
  return fromAffine([1, tanOfDegrees(degreesY), tanOfDegrees(degreesX), 1, 0, 0]);
}

export function rotationAbout(axisX: number, axisY: number, axisZ: number, degrees: number): Matrix {
  const length = Math.sqrt(axisX * axisX + axisY * axisY + axisZ * axisZ);
  if (length === 0 || degrees === 0) return IDENTITY_MATRIX;
  const [x, y, z] = [axisX / length, axisY / length, axisZ / length];
  const [sin, cos] = sinCosOfDegrees(degrees);
  const across = (first: number, second: number, third: number): number => first * second * (1 - cos) + third * sin + 0;
  const along = (part: number): number => part * part + (1 - part * part) * cos;
  const cells = [
    ...[along(x), across(x, y, z), across(x, z, -y), 0],
    ...[across(x, y, -z), along(y), across(y, z, x), 0],
    ...[across(x, z, y), across(y, z, -x), along(z), 0],
    ...[0, 0, 0, 1],
  ];
  return { cells, is2D: x === 0 && y === 0 };
}

function perspective(distance: number): Matrix {
  return { cells: IDENTITY_MATRIX.cells.with(11, -1 / Math.max(distance, 1)), is2D: false };
}

const NUMBER: Units = { '': 1 };

/** Each function's kinds of arguments, how many of them are required, and its matrix. */
const FUNCTIONS: Record<string, [Units[], required: number, (...numbers: number[]) => Matrix]> = {
  matrix: [Array(6).fill(NUMBER), 6, (...cells) => fromAffine(cells)],
  matrix3d: [Array(16).fill(NUMBER), 16, (...cells) => ({ cells, is2D: false })],
  translate: [[PIXELS, PIXELS], 1, (x, y = 0) => translation(x, y)],
  translatex: [[PIXELS], 1, (x) => translation(x, 0)],
  translatey: [[PIXELS], 1, (y) => translation(0, y)],
  translatez: [[PIXELS], 1, (z) => translation(0, 0, z)],
  translate3d: [[PIXELS, PIXELS, PIXELS], 3, translation],
  scale: [[FACTORS, FACTORS], 1, (x, y = x) => scaling(x, y)],
  scalex: [[FACTORS], 1, (x) => scaling(x, 1)],
  scaley: [[FACTORS], 1, (y) => scaling(1, y)],
  scalez: [[FACTORS], 1, (z) => scaling(1, 1, z)],
  scale3d: [[FACTORS, FACTORS, FACTORS], 3, scaling],
  rotate: [[DEGREES], 1, (angle) => rotationAbout(0, 0, 1, angle)],
  rotatex: [[DEGREES], 1, (angle) => rotationAbout(1, 0, 0, angle)],
  rotatey: [[DEGREES], 1, (angle) => rotationAbout(0, 1, 0, angle)],
  rotatez: [[DEGREES], 1, (angle) => rotationAbout(0, 0, 1, angle)],
  rotate3d: [[NUMBER, NUMBER, NUMBER, DEGREES], 4, rotationAbout],
  skew: [[DEGREES, DEGREES], 1, (x, y = 0) => skewing(x, y)],
  skewx: [[DEGREES], 1, (x) => skewing(x, 0)],
  skewy: [[DEGREES], 1, (y) => skewing(0, y)],
  perspective: [[PIXELS], 1, perspective],
};

/** Undefined unless it is a list of transforms with absolute lengths. */
export function parseTransform(css: string): Matrix | undefined {
  const values = parseValues(css);
  if (css === '' || (values.length === 1 && keywordOf(values[0]) === 'none')) return IDENTITY_MATRIX;
  const matrices = values.map(matrixOf);
  return matrices.length > 0 && matrices.every((matrix) => matrix !== undefined) ? product(...matrices) : undefined;
}

function matrixOf({ type, text: name, arguments: values }: CssValue): Matrix | undefined {
  if (type !== 'function' || !Object.hasOwn(FUNCTIONS, name)) return undefined;
  const [kinds, required, make] = FUNCTIONS[name];
  const parts = splitAtCommas(values);
  if (parts.length < required || parts.length > kinds.length) return undefined;
  const numbers = parts.map((part, index) => (part.length === 1 ? quantityOf(part[0], kinds[index]) : NaN));
  if (numbers.some(Number.isNaN)) return undefined;
  const { cells, is2D } = make(...numbers);
  return { cells, is2D: is2D && !/3d$|z$|^rotate[xy]$/.test(name) };
}
