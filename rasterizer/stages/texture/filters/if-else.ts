// A choice between two pieces of generated code that both give a colour.
import { type Int, Int4, Variable, type Vector, when } from '../../../compiler/wasm/index.ts';

/** Runs one of two pieces of code, and gives its values, of which there may be up to `maxValues`. */
export function ifElse<Part extends Vector>(
  condition: Int,
  then: () => readonly Part[],
  otherwise: () => readonly Part[],
  maxValues = 4,
): readonly Part[] {
  // The variables must be declared out here, before the number and type of the values are known.
  const results = Array.from({ length: maxValues }, () => new Variable<Vector>(Int4.of(0), 'unset'));
  let parts: readonly Part[] = [];
  const keep = (build: () => readonly Part[]) => (): void => {
    parts = build();
    parts.forEach((part, index) => (results[index].value = part));
  };
  when(condition, keep(then), keep(otherwise));
  return parts.map((part, index) => part.with(results[index].value.node));
}
