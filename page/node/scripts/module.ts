// One module of a graph: its links to the others, its namespace, and its evaluation (ECMAScript, "Cyclic Module Records").
import type { Realm } from '../realm/realm.ts';
import { type Imported, type ModuleFunction, type ModuleSyntax, type Request, rewriteModule } from './module-syntax.ts';
import { errorAt, evaluate, type Source } from './source.ts';

/** A variable of a module, or with null its namespace. */
interface Binding {
  module: Module;
  variable: string | null;
}

const AMBIGUOUS = Symbol('ambiguous');

function syntaxOf(realm: Realm, source: Source): ModuleSyntax {
  try {
    return rewriteModule(source.text);
  } catch (error) {
    const { description, message, start = 0 } = error as Error & { description?: string; start?: number };
    throw errorAt(realm, 'SyntaxError', description ?? message, source, start);
  }
}

export class Module {
  readonly requests: readonly Request[];
  /** The loader fills this in. */
  readonly dependencies = new Map<Request, Module>();
  /** Resolves once the body has paused, and can go on at once. */
  readonly ready: Promise<unknown>;
  readonly #realm: Realm;
  readonly #syntax: ModuleSyntax;
  readonly #body: AsyncGenerator<void, void>;
  #getters!: Record<string, () => unknown>;
  #setters!: Record<string, (value: unknown) => void>;
  /** By variable: the setters of its copies in other modules. */
  readonly #importers = new Map<string, ((value: unknown) => void)[]>();
  /** The variables that have their first value. */
  readonly #initialized: Set<string>;
  #namespace: object | undefined;
  #state: 'new' | 'linked' | 'evaluating' | 'finished' = 'new';
  #evaluation: Promise<unknown> | undefined;

  /** Its imports are resolved against `baseUrl`. `importFunction` is its `import()`, and has `meta`. */
  constructor(
    realm: Realm,
    readonly source: Source,
    readonly baseUrl: string,
    importFunction: object,
  ) {
    this.#realm = realm;
    this.#syntax = syntaxOf(realm, source);
    this.requests = this.#syntax.requests;
    this.#initialized = new Set(this.#syntax.hoisted);
    const start = evaluate(realm, source, this.#syntax.code, 1) as ModuleFunction;
    this.#body = start(
      {
        link: (getters, setters) => void ([this.#getters, this.#setters] = [getters, setters]),
        changed: (result, variable) => (this.#publish(variable), result),
        finish: () => {
          this.#state = 'finished';
          for (const variable of Object.keys(this.#getters)) this.#publish(variable);
        },
      },
      importFunction,
    );
    this.ready = this.#body.next();
  }

  get namespace(): object {
    if (this.#namespace !== undefined) return this.#namespace;
    const namespace: object = (this.#namespace = Object.create(null));
    for (const name of [...this.#exportedNames(new Set())].sort()) {
      const binding = this.#resolve(name, []);
      if (binding === undefined || binding === AMBIGUOUS) continue;
      const { module, variable } = binding;
      const get = variable === null ? () => module.namespace : module.#getters[variable];
      Object.defineProperty(namespace, name, { get, enumerable: true });
    }
    return Object.preventExtensions(Object.defineProperty(namespace, Symbol.toStringTag, { value: 'Module' }));
  }

  /** Connects its imports. The whole graph must have been loaded. */
  link(): void {
    if (this.#state !== 'new') return;
    for (const target of this.#syntax.exports.values()) if (typeof target !== 'string') this.#bindingOf(target);
    const bindings = [...this.#syntax.imports].map(([local, imported]) => [local, this.#bindingOf(imported)] as const);
    for (const [local, { module, variable }] of bindings) {
      const set = this.#setters[local];
      if (variable === null) set(module.namespace);
      else module.#addImporter(variable, set);
    }
    this.#state = 'linked';
  }

  /** Runs it after its dependencies, once. The result is a promise only if something awaits or fails. */
  evaluate(): Promise<unknown> | undefined {
    // In a cycle, a module that is on its way has no promise yet, and is not waited for.
    if (this.#state !== 'linked') return this.#state === 'finished' ? undefined : this.#evaluation;
    this.#state = 'evaluating';
    const waits = [...this.dependencies.values()]
      .map((module) => module.evaluate())
      .filter((wait) => wait !== undefined);
    this.#evaluation = waits.length === 0 ? this.#body.next() : Promise.all(waits).then(() => this.#body.next());
    return this.evaluate();
  }

  #addImporter(variable: string, set: (value: unknown) => void): void {
    this.#importers.set(variable, [...(this.#importers.get(variable) ?? []), set]);
    if (this.#initialized.has(variable)) set(this.#getters[variable]());
  }

  #publish(variable: string): void {
    this.#initialized.add(variable);
    for (const set of this.#importers.get(variable) ?? []) set(this.#getters[variable]());
  }

  #bindingOf(imported: Imported): Binding {
    const binding = this.#follow(imported, []);
    if (binding !== undefined && binding !== AMBIGUOUS) return binding;
    const { request, name } = imported;
    const message = `"${request.specifier}" has ${binding === undefined ? 'no' : 'more than one'} export named "${name}".`;
    throw errorAt(this.#realm, 'SyntaxError', message, this.source, request.offset);
  }

  #follow({ request, name }: Imported, path: [Module, string][]): Binding | typeof AMBIGUOUS | undefined {
    const module = this.dependencies.get(request)!;
    return name === null ? { module, variable: null } : module.#resolve(name, path);
  }

  /** ECMAScript's ResolveExport. `path` has what was asked on the way here. */
  #resolve(name: string, path: [Module, string][]): Binding | typeof AMBIGUOUS | undefined {
    if (path.some(([module, asked]) => module === this && asked === name)) return undefined;
    path.push([this, name]);
    const target = this.#syntax.exports.get(name);
    if (typeof target === 'string') return { module: this, variable: target };
    if (target !== undefined) return this.#follow(target, path);
    if (name === 'default') return undefined;
    const found = this.#syntax.stars.map((request) => this.#follow({ request, name }, path));
    const [first, ...others] = found.filter((binding) => binding !== undefined);
    const isSame = (other: typeof first): boolean =>
      first !== AMBIGUOUS && other !== AMBIGUOUS && other.module === first.module && other.variable === first.variable;
    return others.every(isSame) ? first : AMBIGUOUS;
  }

  #exportedNames(seen: Set<Module>): Set<string> {
    if (seen.has(this)) return new Set();
    seen.add(this);
    const passedOn = this.#syntax.stars.flatMap((request) => [...this.dependencies.get(request)!.#exportedNames(seen)]);
    return new Set([...this.#syntax.exports.keys(), ...passedOn]);
  }
}
