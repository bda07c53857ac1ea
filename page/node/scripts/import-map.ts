// Resolves the specifiers of modules, through the page's import maps (HTML, "Module specifier resolution").
import { URL } from 'node:url';

/** From a specifier, or a prefix that ends in a slash, to a URL. Null blocks the specifier. */
type SpecifierMap = Map<string, string | null>;

function asUrl(specifier: string, baseUrl: string): string | undefined {
  const base = /^\.{0,2}\//.test(specifier) ? baseUrl : undefined;
  return URL.canParse(specifier, base) ? new URL(specifier, base).href : undefined;
}

function entriesOf(value: unknown, what: string): [string, unknown][] {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return Object.entries(value);
  throw new TypeError(`${what} must be a JSON object.`);
}

/** The keys that are the text or a folder above it, the longest first. */
function keysMatching(map: Map<string, unknown>, text: string): string[] {
  const keys = [...map.keys()].filter((key) => key === text || (key.endsWith('/') && text.startsWith(key)));
  return keys.sort((a, b) => b.length - a.length);
}

export class ImportMap {
  readonly #imports: SpecifierMap = new Map();
  readonly #scopes = new Map<string, SpecifierMap>();

  /** Where several maps have the same rule, the first one holds. */
  add(json: string, baseUrl: string): void {
    const { imports = {}, scopes = {} } = Object.fromEntries(entriesOf(JSON.parse(json), 'It'));
    const merge = (map: SpecifierMap, rules: [string, unknown][]): void => {
      for (const [specifier, address] of rules) {
        const key = asUrl(specifier, baseUrl) ?? specifier;
        const url = typeof address === 'string' ? asUrl(address, baseUrl) : undefined;
        const isValid = url !== undefined && (url.endsWith('/') || !key.endsWith('/'));
        if (!map.has(key)) map.set(key, isValid ? url : null);
      }
    };
    merge(this.#imports, entriesOf(imports, '"imports"'));
    for (const [prefix, rules] of entriesOf(scopes, '"scopes"')) {
      const { href } = new URL(prefix, baseUrl);
      if (!this.#scopes.has(href)) this.#scopes.set(href, new Map());
      merge(this.#scopes.get(href)!, entriesOf(rules, `The scope "${prefix}"`));
    }
  }

  /** Throws a TypeError if there is no such URL. */
  resolve(specifier: string, referrer: string): string {
    const url = asUrl(specifier, referrer);
    const name = url ?? specifier;
    const scopes = keysMatching(this.#scopes, referrer).map((prefix) => this.#scopes.get(prefix)!);
    for (const map of [...scopes, this.#imports]) {
      const [key] = keysMatching(map, name);
      if (key === undefined) continue;
      const address = map.get(key)!;
      const resolved = address === null || key === name ? address : new URL(name.slice(key.length), address).href;
      if (resolved?.startsWith(address!)) return resolved;
      throw new TypeError(`The import map's rule for "${key}" gives no URL for "${specifier}".`);
    }
    if (url !== undefined) return url;
    throw new TypeError(
      `"${specifier}" is no URL, and no import map names it. Build the site first, or add it to an import map.`,
    );
  }
}
