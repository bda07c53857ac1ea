// Misuse is found before anything changes, and reported with one kind of error.

export class BatchError extends Error {
  override name = 'BatchError';
}

/** `what` opens the sentence, as in 'The length of vertex buffer "grass"'. */
export function checkWhole(what: string, value: number, low = 0, high = 0x7fffffff): number {
  if (Number.isInteger(value) && value >= low && value <= high) return value;
  throw new BatchError(`${what} is ${value}, but must be a whole number from ${low} to ${high}.`);
}

export function checkChoice<Choice extends string>(
  what: string,
  value: Choice,
  table: Record<Choice, unknown>,
): Choice {
  if (Object.hasOwn(table, value)) return value;
  throw new BatchError(`${what} is "${value}", but must be one of ${Object.keys(table).join(', ')}.`);
}
