// Loads a realm's modules, each once, with all that they import.
import { LoadError, type Resource } from '../loading/site.ts';
import { decodeUtf8 } from '../loading/text.ts';
import type { Realm } from '../realm/realm.ts';
import { ImportMap } from './import-map.ts';
import { Module } from './module.ts';
import { errorAt, type Source } from './source.ts';

/** A module for a file that is not JavaScript, by the `type` that its import must state. */
const WRAPPERS: Record<string, ((text: string) => string) | undefined> = {
  json: (text) => `export default JSON.parse(${JSON.stringify(text)});`,
  css: (text) => `const sheet = new CSSStyleSheet(); sheet.replaceSync(${JSON.stringify(text)}); export default sheet;`,
};

export class ModuleLoader {
  static readonly #loaders = new WeakMap<Realm, ModuleLoader>();

  static of(realm: Realm): ModuleLoader {
    if (!this.#loaders.has(realm)) this.#loaders.set(realm, new ModuleLoader(realm));
    return this.#loaders.get(realm)!;
  }

  readonly importMap = new ImportMap();
  /** By type and URL. */
  readonly #modules = new Map<string, Module>();
  readonly #requests = new Map<string, () => Resource>();

  private constructor(private readonly realm: Realm) {}

  /** Says that a later task will `fetch` the URL. See `Site.request`. */
  request(url: string): void {
    if (!this.#requests.has(url)) this.#requests.set(url, this.realm.environment.site.request(url));
  }

  /** The module at a URL. It throws a `LoadError`, a `TypeError`, or the page's `SyntaxError`. */
  fetch(url: string, type?: string): Module {
    const key = `${type} ${url}`;
    if (!this.#modules.has(key)) this.#modules.set(key, this.compile({ url, text: this.#textOf(url, type) }));
    return this.#modules.get(key)!;
  }

  /** `baseUrl` is what its imports are resolved against. */
  compile(source: Source, baseUrl = source.url): Module {
    const resolve = (specifier: unknown): string => this.importMap.resolve(String(specifier), baseUrl);
    const meta: ImportMeta = Object.assign(Object.create(null), { url: baseUrl, resolve });
    return new Module(this.realm, source, baseUrl, Object.assign(this.importFunction(baseUrl), { meta }));
  }

  /** Loads and links all that the module needs. It takes microtasks alone. */
  async link(root: Module): Promise<void> {
    const graph = new Set([root]);
    for (const module of graph) {
      this.#loadDependencies(module);
      for (const dependency of module.dependencies.values()) graph.add(dependency);
    }
    for (const module of graph) module.link();
    await Promise.all([...graph].map(({ ready }) => ready));
  }

  /** What `import()` does in a script with that URL. */
  importFunction(baseUrl: string): (specifier: unknown, options?: ImportCallOptions) => Promise<object> {
    const { realm } = this;
    return (specifier, options) => {
      // It is made now, so that its stack has the page's line.
      const failure = new realm.builtIns.TypeError();
      // Any other specifier needs the import map, which may throw.
      if (String(specifier).startsWith('blob:')) this.request(String(specifier));
      const linked = realm.later('an import()', async () => {
        try {
          const module = this.fetch(this.importMap.resolve(String(specifier), baseUrl), options?.with?.type);
          await this.link(module);
          return module;
        } catch (error) {
          if (error instanceof realm.builtIns.SyntaxError) throw error;
          throw Object.assign(failure, {
            message: `import("${String(specifier)}") failed. ${(error as Error).message}`,
          });
        }
      });
      return linked.then(async (module) => (await module.evaluate(), module.namespace));
    };
  }

  #loadDependencies(module: Module): void {
    for (const request of module.requests) {
      if (module.dependencies.has(request)) continue;
      try {
        const url = this.importMap.resolve(request.specifier, module.baseUrl);
        module.dependencies.set(request, this.fetch(url, request.type));
      } catch (error) {
        if (error instanceof this.realm.builtIns.SyntaxError) throw error;
        const message = error instanceof LoadError ? `"${request.specifier}" did not load.` : (error as Error).message;
        throw errorAt(this.realm, 'TypeError', message, module.source, request.offset);
      }
    }
  }

  #textOf(url: string, type: string | undefined): string {
    const resource = this.#requests.get(url)?.() ?? this.realm.environment.site.read(url);
    const text = decodeUtf8(resource.bytes);
    const wrap = type === undefined ? undefined : WRAPPERS[type];
    if (wrap !== undefined) return wrap(text);
    if (type !== undefined) throw new TypeError(`"${type}" is not a type of module. The types are json and css.`);
    if (/(java|ecma)script/.test(resource.type)) return text;
    throw new TypeError(
      `${url} is not JavaScript, so no browser can import it. Build the site, and give the built page.`,
    );
  }
}
