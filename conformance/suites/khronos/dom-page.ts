// Runs an HTML page of the current suite in jsdom. Everything that it loads comes from the suite's folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInContext } from 'node:vm';
import { JSDOM, ResourceLoader, VirtualConsole, type AbortablePromise, type DOMWindow, type FetchOptions } from 'jsdom';
import { installCanvas } from './dom-canvas.ts';
import type { PageReporter } from './page.ts';
import type { Subject, ContextTracker } from './subject.ts';

/** Only a name for the folder: nothing is ever requested over a network. */
const ORIGIN = 'http://suite.invalid';

/** The subject lives in Node's realm, so the page must use that realm's classes to recognise what it returns. */
const SHARED_GLOBALS = `ArrayBuffer SharedArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array
  Uint16Array Int32Array Uint32Array Float32Array Float64Array TypeError RangeError WebAssembly MessageChannel
  structuredClone TextDecoder TextEncoder Response`.split(/\s+/);

type Read = (url: string) => Buffer;

function scriptLoader(read: Read, reporter: PageReporter): ResourceLoader {
  return new (class extends ResourceLoader {
    override fetch(url: string, { element }: FetchOptions): AbortablePromise<Buffer> | null {
      if (element?.localName === 'iframe') reporter.needBrowser('a frame');
      if (element?.localName !== 'script') return null;
      return Object.assign(Promise.resolve(url).then(read), { abort() {} });
    }
  })();
}

function installRequests(window: DOMWindow, read: Read): void {
  window.fetch = async (url) => new Response(new Uint8Array(read(String(url))));
  const XMLHttpRequest = class {
    readyState = 0;
    status = 0;
    responseText = '';
    onreadystatechange?: () => void;
    onload?: () => void;
    #request = { url: '', async: true };

    open(_method: string, url: string, async = true): void {
      this.#request = { url, async };
    }

    overrideMimeType(): void {}

    send(): void {
      const respond = (): void => {
        Object.assign(this, { responseText: read(this.#request.url).toString(), status: 200, readyState: 4 });
        this.onreadystatechange?.();
        this.onload?.();
      };
      if (this.#request.async) window.setTimeout(respond);
      else respond();
    }
  };
  Object.assign(window, { XMLHttpRequest });
}

/** Starts the page, and returns the function that clears up after it. */
export function startDomPage(subject: Subject, contexts: ContextTracker): () => void {
  const { reporter } = contexts;
  const { root, name, suite } = reporter.job;
  const url = `${ORIGIN}/${name}${name.includes('?') ? '&' : '?'}webglVersion=${suite === 'webgl2' ? 2 : 1}&quiet=1`;
  const read: Read = (relative) => readFileSync(join(root, new URL(relative, url).pathname));
  const virtualConsole = new VirtualConsole().on('jsdomError', (error) => {
    const { type, cause } = error as Error & { type: string };
    if (type === 'unhandled-exception' || type === 'resource-loading') reporter.crash(cause);
  });
  let open = true;

  function beforeParse(window: DOMWindow): void {
    for (const global of SHARED_GLOBALS) window[global] = Reflect.get(globalThis, global);
    Object.defineProperty(window.Array, Symbol.hasInstance, { value: Array.isArray });
    installRequests(window, read);
    installCanvas(window, subject, contexts);
    window.webglTestHarness = {
      reportResults(_page: string, success: boolean, message: string, skipped = false) {
        if (!skipped) reporter.report(success, message);
      },
      notifyFinished: () => reporter.finish(),
    };
    // jsdom's own leaves out the source, which the suite checks.
    window.postMessage = (data: unknown) => {
      const event = new window.MessageEvent('message', { data, source: window as unknown as Window });
      setImmediate(() => open && window.dispatchEvent(event));
    };
    // dEQP's module loader would otherwise call `document.write`.
    window.CLOSURE_IMPORT_SCRIPT = (filename: string) => {
      runInContext(read(filename).toString(), dom.getInternalVMContext(), { filename });
      return true;
    };
    Object.assign(window, { gc: globalThis.gc, scrollBy() {}, scrollTo() {} });
  }

  const options = {
    url,
    virtualConsole,
    beforeParse,
    resources: scriptLoader(read, reporter),
    pretendToBeVisual: true,
  };
  const dom = new JSDOM(read(url), { ...options, runScripts: 'dangerously' });
  return () => {
    open = false;
    dom.window.close();
  };
}
