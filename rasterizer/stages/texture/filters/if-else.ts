// A choice between two pieces of generated code that both give a colour.
import { type Int, Int4, Variable, type Vector, when } from '../../../compiler/wasm/index.ts';

/**
 * Runs one of two pieces of code, and gives its values, of which there may be up to `maxValues`. In place of the second
 * piece there can be values, which are then computed either way.
 */
export function ifElse<Part extends Vector>(
  condition: Int,
  then: () => readonly Part[],
  otherwise: (() => readonly Part[]) | readonly Part[],
  maxValues = 4,
): readonly Part[] {
  // The variables must be declared out here, before the number and type of the values are known.
  const results = Array.from({ length: maxValues }, () => new Variable<Vector>(Int4.of(0), 'unset'));
  let parts: readonly Part[] = [];
  const keep = (values: readonly Part[]): void =>
    (parts = values).forEach((part, index) => (results[index].value = part));
  if (typeof otherwise !== 'function') keep(otherwise);
  when(condition, () => keep(then()), typeof otherwise === 'function' ? () => keep(otherwise()) : undefined);
  return parts.map((part, index) => part.with(results[index].value.node));
}
