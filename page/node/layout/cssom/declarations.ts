// `CSSStyleDeclaration`. The DOM libraries' own drop values that they do not know, such as `min()` and `dvh`.
import type { Realm } from '../../realm/realm.ts';
import { GLOBAL_KEYWORDS } from '../css/properties.ts';
import {
  contract,
  expand,
  hasVariable,
  isProperty,
  longhandsOf,
  propertyNames,
  unprefixed,
} from '../css/shorthands.ts';
import { type Declaration, declarationsText, parseDeclarations } from '../css/syntax.ts';
import { colorText, isColorProperty } from './colors.ts';

/** Where a declaration block keeps its values. One without `write` is read-only. */
export interface Store {
  names(): string[];
  valueOf(name: string): string;
  read(): Declaration[];
  write?(declarations: Declaration[]): void;
}

const overlaps = (a: string, b: string): boolean =>
  longhandsOf(a).some((longhand) => longhandsOf(b).includes(longhand));
const normalName = (name: unknown): string =>
  String(name).startsWith('--') ? String(name) : unprefixed(String(name).toLowerCase());

/** In its usual spelling, or undefined if it is invalid. A property that we have never heard of may well be valid. */
function checked(declaration: Declaration, isQuirks: boolean): Declaration | undefined {
  const name = unprefixed(declaration.name);
  if (!isProperty(name)) return /^-(moz|ms|o)-/.test(name) ? undefined : declaration;
  if (hasVariable(declaration.value)) return declaration;
  if (isColorProperty(name) && !GLOBAL_KEYWORDS.test(declaration.value)) {
    const text = colorText(declaration.value);
    return text === undefined
      ? undefined
      : { ...declaration, value: /^[a-z]+$/i.test(declaration.value) ? declaration.value.toLowerCase() : text };
  }
  const values = expand(name, declaration.value, isQuirks);
  if (values === undefined) return undefined;
  const isKeptAsWritten = values.length > 1 && !/^(margin|padding|inset|flex$|gap|overflow)/.test(name);
  return { ...declaration, name, value: isKeptAsWritten ? declaration.value : contract(name, values) };
}

function valueIn(declarations: Declaration[], name: string): string {
  const last = declarations.findLast((other) => overlaps(other.name, name));
  if (last === undefined || last.name === name) return last?.value ?? '';
  const longhands = longhandsOf(name);
  if (longhands.length > 1 || longhands[0] !== name)
    return contract(
      name,
      longhands.map((longhand) => valueIn(declarations, longhand)),
    );
  return expand(last.name, last.value)?.[longhandsOf(last.name).indexOf(name)] ?? '';
}

/** A shorthand of which only a part goes is split into its other longhands. */
function without(declarations: Declaration[], name: string): Declaration[] {
  return declarations.flatMap((other) => {
    if (!overlaps(other.name, name)) return other;
    const rest = longhandsOf(other.name).filter((longhand) => !overlaps(longhand, name));
    return rest.length > 0 && hasVariable(other.value)
      ? other
      : rest.map((longhand) => ({ ...other, name: longhand, value: valueIn([other], longhand) }));
  });
}

/** For a `style` attribute or a rule. */
export function writableStore(read: () => Declaration[], write: (declarations: Declaration[]) => void): Store {
  return {
    read,
    write,
    names: () => [...new Set(read().flatMap(({ name }) => longhandsOf(name)))],
    valueOf: (name) => valueIn(read(), name),
  };
}

export function validDeclarations(realm: Realm, declarations: Declaration[]): Declaration[] {
  return declarations.flatMap(
    (declaration) => checked(declaration, realm.global.document.compatMode === 'BackCompat') ?? [],
  );
}

export class CSSStyleDeclaration {
  readonly #realm: Realm;
  readonly #store: Store;

  constructor(realm: Realm, store: Store) {
    this.#realm = realm;
    this.#store = store;
  }

  /** It also brings `style[0]` and the rest up to date, since a loop over them reads this first. */
  get length(): number {
    const names = this.#store.names();
    for (let index = names.length; index in this; index++) Reflect.deleteProperty(this, index);
    Object.assign(this, names);
    return names.length;
  }

  get cssText(): string {
    return declarationsText(this.#store.read());
  }

  set cssText(text: string) {
    this.#write(validDeclarations(this.#realm, parseDeclarations(String(text ?? ''))));
  }

  item(index: number): string {
    return this.#store.names()[index] ?? '';
  }

  [Symbol.iterator](): Iterator<string> {
    return this.#store.names().values();
  }

  getPropertyValue(name: string): string {
    return this.#store.valueOf(normalName(name));
  }

  getPropertyPriority(name: string): string {
    return this.#store.read().findLast((other) => overlaps(other.name, normalName(name)))?.isImportant
      ? 'important'
      : '';
  }

  setProperty(property: string, value: unknown, priority?: string | null): void {
    const name = normalName(property);
    if (value === null || value === '') return void this.removeProperty(name);
    const parsed = parseDeclarations(`${name}:${String(value)}`);
    if (
      parsed.length !== 1 ||
      parsed[0].isImportant ||
      /;\s*$/.test(String(value)) ||
      !/^(important)?$/i.test(priority ?? '')
    )
      return;
    const [declaration] = validDeclarations(this.#realm, [{ ...parsed[0], isImportant: Boolean(priority) }]);
    if (declaration === undefined) return;
    const before = this.#store.read();
    const at = before.findLastIndex((other) => overlaps(other.name, name));
    if (before[at]?.name !== name) this.#write([...without(before, name), declaration]);
    else if (before[at].value !== declaration.value || before[at].isImportant !== declaration.isImportant)
      this.#write(before.with(at, declaration));
  }

  removeProperty(name: string): string {
    const value = this.getPropertyValue(name);
    const before = this.#store.read();
    if (this.#store.write === undefined || before.some((other) => overlaps(other.name, normalName(name))))
      this.#write(without(before, normalName(name)));
    return value;
  }

  #write(declarations: Declaration[]): void {
    if (this.#store.write === undefined)
      throw this.#realm.error('NoModificationAllowedError', 'Computed styles are read-only.');
    this.#store.write(declarations);
  }
}

/** The accessors, such as `marginTop`, are too many to copy for each page. They are shared, and frozen. */
function propertyAccessors(): object {
  const accessors = {};
  const names = propertyNames();
  for (const name of [
    ...names,
    ...names.map((other) => `-webkit-${other}`).filter((other) => unprefixed(other) !== other),
  ]) {
    const accessor = {
      get(this: CSSStyleDeclaration): string {
        return this.getPropertyValue(name);
      },
      set(this: CSSStyleDeclaration, value: unknown): void {
        this.setProperty(name, value);
      },
      enumerable: true,
    };
    const camelCased = (text: string): string => text.replace(/-[a-z]/g, ([, letter]) => letter.toUpperCase());
    const keys = new Set([
      name,
      camelCased(name),
      camelCased(name.replace(/^-/, '')),
      name === 'float' ? 'cssFloat' : name,
    ]);
    for (const key of keys) if (!Object.hasOwn(accessors, key)) Object.defineProperty(accessors, key, accessor);
  }
  return Object.freeze(accessors);
}

Object.setPrototypeOf(CSSStyleDeclaration.prototype, propertyAccessors());
