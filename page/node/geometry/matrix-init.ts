// Reads the dictionaries that stand for a matrix. A cell of the plane has two names, which must agree.
import type { Realm } from '../realm/realm.ts';
import type { Affine } from './affine.ts';
import { AFFINE_CELLS, fromAffine, IDENTITY_MATRIX, type Matrix } from './matrix.ts';

export const CELL_NAMES = IDENTITY_MATRIX.cells.map((_, index) => `m${(index >> 2) + 1}${(index & 3) + 1}`);
export const AFFINE_NAMES = [...'abcdef'];

function numberIn(init: unknown, name: string): number | undefined {
  const value = (init as Record<string, number | undefined> | null | undefined)?.[name];
  return value === undefined ? undefined : +value;
}

/** From a `DOMMatrix2DInit`. */
export function affineFromInit(realm: Realm, init: unknown): Affine {
  if (init !== undefined && init !== null && Object(init) !== init)
    throw realm.error('TypeError', "The provided value is not of type 'DOMMatrixInit'.");
  const numbers = AFFINE_CELLS.map((cell, index) => {
    const [short, long] = [numberIn(init, AFFINE_NAMES[index]), numberIn(init, CELL_NAMES[cell])];
    if (short !== undefined && long !== undefined && ![short].includes(long))
      throw realm.error('TypeError', `The properties ${AFFINE_NAMES[index]} and ${CELL_NAMES[cell]} differ.`);
    return long ?? short ?? IDENTITY_MATRIX.cells[cell];
  });
  return numbers as unknown as Affine;
}

/** From a `DOMMatrixInit`. */
export function matrixFromInit(realm: Realm, init: DOMMatrixInit | null | undefined): Matrix {
  const flat = fromAffine(affineFromInit(realm, init)).cells;
  const cells = flat.map((cell, index) => numberIn(init, CELL_NAMES[index]) ?? cell);
  const isFlat = cells.every((cell, index) => AFFINE_CELLS.includes(index) || cell === flat[index]);
  const is2D = Boolean(init?.is2D ?? isFlat);
  if (is2D && !isFlat) throw realm.error('TypeError', 'is2D is true, but the matrix is 3D.');
  return { cells, is2D };
}
