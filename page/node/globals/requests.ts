// Lets the program's `fetch` and `XMLHttpRequest` read files. All else goes where it went before.
import { URL } from 'node:url';
import type { Global } from '../realm/environment.ts';
import type { ProgramHost } from './host.ts';

type Input = Parameters<typeof fetch>[0];

const XHR_EVENTS = ['readystatechange', 'loadstart', 'progress', 'abort', 'error', 'load', 'timeout', 'loadend'];
const XHR_SETTINGS = ['responseType', 'timeout', 'withCredentials'] as const;
const XHR_MEMBERS = `readyState status statusText response responseText responseURL responseXML upload send abort
  setRequestHeader getResponseHeader getAllResponseHeaders overrideMimeType`.split(/\s+/);

const isRead = (method = 'GET'): boolean => /^(GET|HEAD)$/i.test(method);

function resolved({ realm }: ProgramHost, url: unknown): string | undefined {
  return URL.canParse(`${url}`, realm.baseUrl()) ? new URL(`${url}`, realm.baseUrl()).href : undefined;
}

/** In Jest, happy-dom knows only the buffers of Node's first realm. */
const copyOf = async (response: Response): Promise<Buffer<ArrayBuffer>> => Buffer.from(await response.bytes());

function wrapFetch(host: ProgramHost, scope: Global): Partial<Global> {
  const { fetch: original, Request, Response } = scope;
  const { fetch: fetchOfPage } = host.window;
  /** Node refuses a relative URL, so one that names no file is answered here, with 404. happy-dom asks a server. */
  const isRefused = (input: unknown): boolean =>
    !('happyDOM' in scope) && !(input instanceof Request) && !URL.canParse(`${input}`);
  const relativeRequests = new WeakSet<object>();

  async function fetchFile(url: string, init: RequestInit): Promise<Response> {
    if (init.signal?.aborted) throw init.signal.reason;
    const answer = await fetchOfPage(url, { method: init.method, headers: init.headers });
    const body = /^head$/i.test(init.method ?? '') ? null : await copyOf(answer);
    if (init.signal?.aborted) throw init.signal.reason;
    const { status, statusText } = answer;
    const response = new Response(body, { status, statusText, headers: Object.fromEntries(answer.headers as never) });
    return Object.defineProperty(response, 'url', { value: answer.url });
  }

  return {
    fetch(input: Input, init?: RequestInit): Promise<Response> {
      const request = input instanceof Request ? input : undefined;
      const { method = request?.method, headers = request?.headers, signal = request?.signal } = init ?? {};
      const url = resolved(host, request?.url ?? input);
      const isRelative = request === undefined ? isRefused(input) : relativeRequests.has(request);
      const isOurs = url !== undefined && (isRelative || (isRead(method) && host.site.has(url)));
      return isOurs ? fetchFile(url, { method, headers, signal }) : original(input, init);
    },
    Request: new Proxy(Request, {
      construct(Class, [input, ...rest], NewTarget) {
        const url = isRefused(input) ? resolved(host, input) : undefined;
        const request: Request = Reflect.construct(Class, [url ?? input, ...rest], NewTarget);
        if (url !== undefined || relativeRequests.has(input)) relativeRequests.add(request);
        return request;
      },
    }),
  };
}

/** From now on, `outer` only passes on what `inner` does. */
function delegate(outer: XMLHttpRequest, inner: XMLHttpRequest, { ProgressEvent }: Global): void {
  for (const name of XHR_SETTINGS) if (outer[name] !== inner[name]) Reflect.set(inner, name, outer[name]);
  for (const name of [...XHR_SETTINGS, ...XHR_MEMBERS]) {
    Object.defineProperty(outer, name, {
      get: () => {
        const value: unknown = Reflect.get(inner, name);
        return typeof value === 'function' ? value.bind(inner) : value;
      },
      set: (value: unknown) => void Reflect.set(inner, name, value),
      configurable: true,
    });
  }
  for (const type of XHR_EVENTS) {
    inner.addEventListener(type, (event) => {
      const { lengthComputable, loaded, total } = event as ProgressEvent;
      outer.dispatchEvent(new ProgressEvent(type, { lengthComputable, loaded, total }));
    });
  }
}

/** The page's class hands a request for anything but a file to the DOM library's. */
function delegateOtherRequests(host: ProgramHost, Original: typeof XMLHttpRequest): void {
  const { prototype } = host.window.XMLHttpRequest;
  const { open } = prototype;
  const inners = new WeakMap<XMLHttpRequest, XMLHttpRequest>();
  prototype.open = function (this: XMLHttpRequest, ...args: [method: string, url: string | URL]): void {
    const url = resolved(host, args[1]);
    const isOurs = url !== undefined && isRead(args[0]) && host.site.has(url);
    if (isOurs && !inners.has(this)) return Reflect.apply(open, this, args);
    if (!inners.has(this)) {
      inners.set(this, new Original());
      delegate(this, inners.get(this)!, host.window);
    }
    inners.get(this)!.open(...args);
  };
}

/** Returns the globals that take the place of the program's own. */
export function installRequests(host: ProgramHost, scope: Global, Xhr?: typeof XMLHttpRequest): Partial<Global> {
  if (Xhr !== undefined) delegateOtherRequests(host, Xhr);
  return 'fetch' in scope ? wrapFetch(host, scope) : {};
}
