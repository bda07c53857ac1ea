// Runs <script> elements when HTML says to ("prepare the script element").
import type { WindowRealm } from '../document/window-realm.ts';
import { LoadError, type Resource } from '../loading/site.ts';
import { decodeText } from '../loading/text.ts';
import { defineMembers } from '../realm/expose.ts';
import { describeThrown } from '../realm/thrown.ts';
import { runClassicScript } from './index.ts';
import { ModuleLoader } from './module-loader.ts';

const CLASSIC_TYPE = /^((text|application)\/(x-)?(java|ecma)script|text\/(javascript1\.[0-5]|jscript|livescript))?$/;

/** An element as it was when it was prepared. Later changes to it do not count. */
interface Prepared {
  element: HTMLScriptElement;
  /** Absent for an inline script. */
  url: string | undefined;
  load: (() => Resource) | undefined;
  text: string;
  lineOffset: number;
}

function kindOf(script: Element): 'classic' | 'module' | 'importmap' | undefined {
  const language = script.getAttribute('language');
  const type = (script.getAttribute('type') ?? (language ? `text/${language}` : '')).trim().toLowerCase();
  if (type === 'module' || type === 'importmap') return type;
  return CLASSIC_TYPE.test(type) && !script.hasAttribute('nomodule') ? 'classic' : undefined;
}

export class ScriptElements {
  /** The classic script that is running. */
  current: HTMLScriptElement | null = null;
  /** What runs once the document is parsed. */
  readonly deferred: (() => void | Promise<void>)[] = [];
  /** Each runs at most once. */
  readonly #started = new WeakSet<Element>();

  /** `fileUrl` is what errors in inline scripts name. */
  constructor(
    private readonly realm: WindowRealm,
    private readonly fileUrl = realm.document.URL,
  ) {
    const { document, watcher, global } = realm;
    Object.defineProperty(document, 'currentScript', { get: () => this.current, configurable: true });
    // Only those that a script has made itself run by entering the document. One from `innerHTML` never does.
    const created = new WeakSet<Element>();
    for (const name of ['createElement', 'createElementNS'] as const) {
      const create = global.Document.prototype[name] as (...args: unknown[]) => Element;
      defineMembers(global.Document.prototype, {
        [name](...args: unknown[]): Element {
          const element = create.apply(this, args);
          if (element.localName === 'script') created.add(element);
          return element;
        },
      });
    }
    const prepare = (script: Element): void => {
      if (created.has(script) && script.isConnected) this.prepare(script as HTMLScriptElement);
    };
    watcher.onConnected('script', prepare);
    watcher.onAttribute('script', 'src', prepare);
    Object.assign(global.HTMLScriptElement, {
      supports: (type: string) => ['classic', 'module', 'importmap'].includes(type),
    });
    // Bundles for old browsers look for this property to tell whether modules work.
    defineMembers(global.HTMLScriptElement.prototype, {
      get noModule(): boolean {
        return (this as Element).hasAttribute('nomodule');
      },
      set noModule(value: unknown) {
        (this as Element).toggleAttribute('nomodule', Boolean(value));
      },
    });
  }

  /** The document's parser gives `parsedAt`: how many lines come before the script's text. */
  prepare(element: HTMLScriptElement, parsedAt?: number): void {
    const kind = kindOf(element);
    const isExternal = element.hasAttribute('src');
    if (kind === undefined || this.#started.has(element) || (!isExternal && element.text === '')) return;
    this.#started.add(element);
    const script = {
      element,
      url: isExternal ? element.src : undefined,
      load: isExternal ? this.realm.environment.site.request(element.src) : undefined,
      text: element.text,
      lineOffset: parsedAt ?? 0,
    };
    if (kind === 'importmap') return this.#addImportMap(script);
    if (kind === 'module' && isExternal) ModuleLoader.of(this.realm).request(element.src);
    if (kind === 'classic' && !isExternal) return this.#runClassic(script);
    const run = (): void | Promise<void> => (kind === 'module' ? this.#runModule(script) : this.#runClassic(script));
    if (parsedAt === undefined || element.hasAttribute('async')) this.realm.queueLoad('a script', run);
    else if (kind === 'module' || element.hasAttribute('defer')) this.deferred.push(run);
    else this.#runClassic(script);
  }

  #addImportMap({ url, text, lineOffset }: Prepared): void {
    const { realm } = this;
    try {
      if (url !== undefined) throw new TypeError('It must be written in the page, and not in a file.');
      ModuleLoader.of(realm).importMap.add(text, realm.baseUrl());
    } catch (error) {
      const place = `${this.fileUrl}:${lineOffset + 1}`;
      realm.environment.faults.add(`The import map at ${place} cannot be used. ${(error as Error).message}`);
    }
  }

  #runClassic({ element, url, load, text, lineOffset }: Prepared): void {
    const { realm, current } = this;
    let source: string;
    try {
      source = load === undefined ? text : decodeText(load());
    } catch (error) {
      return this.#fail(element, error);
    }
    this.current = element;
    realm.call(() =>
      runClassicScript(realm, source, url ?? this.fileUrl, url === undefined ? { lineOffset } : undefined),
    );
    this.current = current;
    if (url !== undefined) realm.fire(element, 'load');
  }

  async #runModule({ element, url, text, lineOffset }: Prepared): Promise<void> {
    const { realm } = this;
    const loader = ModuleLoader.of(realm);
    try {
      const module =
        url === undefined
          ? loader.compile({ text, url: this.fileUrl, lineOffset }, realm.baseUrl())
          : loader.fetch(url);
      await loader.link(module);
      module.evaluate()?.catch((error: unknown) => realm.reportError(error));
    } catch (error) {
      return this.#fail(element, error);
    }
    if (url !== undefined) realm.fire(element, 'load');
  }

  /** A script that did not run is a fault even if the page hears of it. The site has noted a missing file. */
  #fail(element: HTMLScriptElement, error: unknown): void {
    const { realm } = this;
    if (!(error instanceof LoadError)) realm.environment.faults.add(`A script did not run. ${describeThrown(error)}`);
    realm.fire(element, 'error');
  }
}
