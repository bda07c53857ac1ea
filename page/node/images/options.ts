// Reads a member of a dictionary that a page passed, as Web IDL says.
import type { Realm } from '../realm/realm.ts';

/** The first of `values` is the default. */
export function enumOption<const Value extends string>(
  realm: Realm,
  options: object | null | undefined,
  name: string,
  values: readonly Value[],
): Value {
  const given = (options as Record<string, unknown> | null | undefined)?.[name];
  const value = given === undefined ? values[0] : (String(given) as Value);
  if (values.includes(value)) return value;
  throw realm.error('TypeError', `'${value}' is not a valid value for ${name}. Use one of ${values.join(', ')}.`);
}
