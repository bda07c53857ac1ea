// JSON has no NaN and no infinities, and those are often the very thing that went wrong.

/** A copy in which each such number is a string. */
export function spelledOut(document: object): object {
  const spell = (_: string, value: unknown): unknown =>
    typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
  return JSON.parse(JSON.stringify(document, spell)) as object;
}
