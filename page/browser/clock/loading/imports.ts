// `import()`, which is syntax: no script can replace it, or learn that one is under way. So each script is read for the
// modules that it may import, and time waits until the browser has those. An `import()` then needs no network.
import { type ImportSpecifier, parse } from 'es-module-lexer/minimal/js';
import { wrapMethod } from '../../wrap.ts';
import type { ClockScope } from '../core/scope.ts';
import { READ_AHEAD_ACCEPT, REQUESTED_SCRIPTS } from './read-ahead.ts';

/** After a script with a computed `import()` has come, time waits this long for what it may import at once. In milliseconds. */
const GRACE_PERIOD = 150;

interface Script {
  url: string;
  /** For an inline one. The browser tells nobody when the static imports of an inline module have come. */
  text?: string;
}

type Entry = PerformanceResourceTiming & { contentType?: string };

const isScript = ({ contentType, initiatorType, responseStatus }: Entry): boolean =>
  responseStatus < 400 &&
  !/^(fetch|xmlhttprequest)$/.test(initiatorType) &&
  (contentType === undefined ? initiatorType === 'script' : /(java|ecma)script/.test(contentType));

function importsOf(text: string): readonly ImportSpecifier[] {
  try {
    return parse(text)[0];
  } catch {
    return [];
  }
}

export interface ModuleFetcher {
  /** Gets a worker's script, and all that it may import, without running it. False means that it does not load. */
  prepare(url: string, isModule: boolean): Promise<boolean>;
}

/** It must come before `fetch` is wrapped. */
export function awaitImports(scope: ClockScope): ModuleFetcher {
  const { global } = scope;
  const fetch = global.fetch.bind(global);
  const { text: textOf } = global.Response.prototype;
  const { URL, Blob } = global;
  const { createObjectURL, revokeObjectURL } = URL;
  // Each frame has modules of its own, and this code may belong to its embedder.
  const importInScope = async (url: string): Promise<unknown> =>
    global === globalThis ? import(url) : new global.Function('url', 'return import(url)')(url);
  const seen = new Set<string | Element>();
  const preloaded = new Set<string>();
  const unread: Script[] = [];
  /** The URLs of scripts that the page has made, which only a computed `import()` can name. */
  const madeUrls: string[] = [];
  let hasComputedImport = false;

  function add(url: string): void {
    if (!seen.has(url)) unread.push({ url });
    seen.add(url);
  }

  const note = (entries: PerformanceEntryList): void =>
    (entries as Entry[]).filter(isScript).forEach(({ name }) => add(name));
  const observer = new global.PerformanceObserver((list) => note(list.getEntries()));
  observer.observe({ type: 'resource', buffered: true });

  function findScripts(): Script[] {
    note(observer.takeRecords());
    for (const script of global.document?.scripts ?? []) {
      if (seen.has(script)) continue;
      seen.add(script);
      if (script.src.startsWith('blob:') || script.src.startsWith('data:')) add(script.src);
      else if (script.src === '' && /^(module|.*script|)$/i.test(script.type))
        unread.push({ url: script.baseURI, text: script.text });
    }
    return unread.splice(0);
  }

  async function read(url: string, accept = READ_AHEAD_ACCEPT): Promise<string | undefined> {
    try {
      const response = await fetch(url, { cache: 'force-cache', headers: { accept } });
      return response.ok && !/html/.test(response.headers.get('content-type') ?? '')
        ? await textOf.call(response)
        : undefined;
    } catch {
      return undefined;
    }
  }

  /** A module that imports a name which nothing exports is fetched with its whole graph, and then fails to link. */
  async function preload(specifier: string): Promise<boolean> {
    const source = `import { "no such export" as none } from ${JSON.stringify(specifier)};`;
    const url = createObjectURL(new Blob([source], { type: 'text/javascript' }));
    const error = await importInScope(url).catch((reason: unknown) => reason);
    revokeObjectURL(url);
    return error instanceof global.SyntaxError;
  }

  /** Bundles name modules that only Node has, and ones on other hosts that they seldom use. Those are left alone. */
  async function preloadIfThere(specifier: string, base: string): Promise<void> {
    const url = /^(\.{0,2}\/|\w+:)/.test(specifier) ? URL.parse(specifier, base) : undefined;
    const name = url?.href ?? specifier;
    if (url === null || preloaded.has(name)) return;
    preloaded.add(name);
    if (url !== undefined) {
      const isNear = [global.location.origin, new URL(base).origin].includes(url.origin);
      if (!isNear && base !== global.document?.baseURI) return;
      const text = await read(name);
      if (text === undefined) return;
      if (!seen.has(name)) unread.push({ url: name, text });
      seen.add(name);
    }
    await preload(name);
  }

  async function readAhead({ url, text }: Script): Promise<void> {
    const isInline = url === global.document?.baseURI;
    const source = text ?? (await read(url)) ?? '';
    if (!(isInline ? /\bimport\b/ : /\bimport\s*\(/).test(source)) return;
    const imports = importsOf(source).filter(({ d, a }) => (d >= 0 || (isInline && d === -1)) && a === -1);
    hasComputedImport ||= imports.some(({ n }) => n === undefined);
    await Promise.all(
      imports.map(({ n }) => (n === undefined ? scope.real.sleep(GRACE_PERIOD) : preloadIfThere(n, url))),
    );
  }

  wrapMethod<object, string>(URL, 'createObjectURL', (call, _, [blob]) => {
    const url = call();
    if (/(java|ecma)script/.test((blob as Blob).type)) madeUrls.push(url);
    return url;
  });
  scope.check('task', () => {
    if (global.document?.readyState === 'loading') return undefined;
    const scripts = findScripts();
    if (scripts.length === 0) {
      const urls = madeUrls.splice(0).filter(() => hasComputedImport);
      return urls.length === 0
        ? undefined
        : scope.wait({ label: 'a module in a blob' }, Promise.all(urls.map(preload)));
    }
    return Promise.all(
      scripts.map((script) => scope.wait(scope.workOn('the imports of a script', script.url), readAhead(script))),
    );
  });

  let askedAfter: number | undefined;
  scope.check('moment', () => {
    const ask = Reflect.get(global, REQUESTED_SCRIPTS) as (() => Promise<string[]>) | undefined;
    if (!hasComputedImport || ask === undefined || askedAfter === scope.loop.taskCount) return undefined;
    askedAfter = scope.loop.taskCount;
    const preloadAll = async (urls: string[]): Promise<void> => {
      // What has come may have run, and imported more.
      if (urls.length > 0) askedAfter = undefined;
      const unseen = urls.filter((url) => !seen.has(url));
      await Promise.all(
        unseen.map((url) => scope.wait(scope.workOn('a module', url), preloadIfThere(url, global.document.baseURI))),
      );
    };
    return ask().then(preloadAll, () => undefined);
  });

  return {
    async prepare(url, isModule) {
      const text = await read(url, '*/*');
      if (text === undefined || (isModule && !(await preload(url)))) return false;
      seen.add(url);
      unread.push({ url, text });
      await scope.loop.runMicrotasks();
      return true;
    },
  };
}
