// `Headers`, from the Fetch Standard.
import type { Realm } from '../../realm/realm.ts';

/** What a header's name and a method are made of. */
export const TOKEN = /^[!#$%&'*+.^_`|~\w-]+$/;

const IMMUTABLE = new WeakSet<Headers>();

export function makeImmutable(headers: Headers): void {
  IMMUTABLE.add(headers);
}

export class Headers {
  readonly #realm: Realm;
  readonly #values = new Map<string, string[]>();

  constructor(realm: Realm, init: unknown = []) {
    this.#realm = realm;
    if (typeof init !== 'object' || init === null) throw realm.error('TypeError', 'Headers need an object or pairs.');
    for (const pair of Symbol.iterator in init ? (init as Iterable<Iterable<string>>) : Object.entries(init)) {
      const items = typeof pair === 'string' ? [] : [...pair];
      if (items.length !== 2) throw realm.error('TypeError', 'Each header must be a pair of a name and a value.');
      this.append(items[0], items[1]);
    }
  }

  append(name: string, value: string): void {
    const key = this.#keyToChange(name);
    this.#values.set(key, [...(this.#values.get(key) ?? []), this.#checked(value)]);
  }

  set(name: string, value: string): void {
    this.#values.set(this.#keyToChange(name), [this.#checked(value)]);
  }

  delete(name: string): void {
    this.#values.delete(this.#keyToChange(name));
  }

  get(name: string): string | null {
    return this.#values.get(this.#key(name))?.join(', ') ?? null;
  }

  getSetCookie(): string[] {
    return this.#realm.builtIns.Array.from(this.#values.get('set-cookie') ?? []);
  }

  has(name: string): boolean {
    return this.#values.has(this.#key(name));
  }

  forEach(callback: (value: string, name: string, headers: Headers) => void, thisArgument?: unknown): void {
    for (const [name, value] of this.entries()) callback.call(thisArgument, value, name, this);
  }

  *entries(): IterableIterator<string[]> {
    for (const name of [...this.#values.keys()].sort()) {
      const values = this.#values.get(name) ?? [];
      for (const value of name === 'set-cookie' || values.length < 2 ? values : [values.join(', ')]) {
        yield this.#realm.builtIns.Array.of(name, value);
      }
    }
  }

  *keys(): IterableIterator<string> {
    for (const [name] of this.entries()) yield name;
  }

  *values(): IterableIterator<string> {
    for (const [, value] of this.entries()) yield value;
  }

  [Symbol.iterator](): IterableIterator<string[]> {
    return this.entries();
  }

  #key(name: string): string {
    if (!TOKEN.test(`${name}`)) throw this.#realm.error('TypeError', `"${name}" is not a valid name for a header.`);
    return `${name}`.toLowerCase();
  }

  #keyToChange(name: string): string {
    if (IMMUTABLE.has(this)) throw this.#realm.error('TypeError', 'The headers of this response cannot be changed.');
    return this.#key(name);
  }

  #checked(value: string): string {
    const text = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
    if (/[\0\r\n\u0100-\uffff]/.test(text)) {
      throw this.#realm.error('TypeError', `"${text}" is not a valid value for a header.`);
    }
    return text;
  }
}
