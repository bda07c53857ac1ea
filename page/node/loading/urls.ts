// Resolves the URLs that a page gives to our APIs.
import { URL } from 'node:url';
import type { Realm } from '../realm/realm.ts';

/** APIs differ in what they throw for a bad URL, so the caller names the error. */
export function resolveUrl(realm: Realm, input: unknown, errorName: string): string {
  const base = realm.baseUrl();
  try {
    return new URL(`${input}`, base).href;
  } catch {
    throw realm.error(
      errorName,
      `"${`${input}`.slice(0, 200)}" is not a valid URL, relative to ${base.slice(0, 200)}.`,
    );
  }
}
