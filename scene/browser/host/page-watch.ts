// Follows a page from outside, for what its own scripts cannot see: what it is still loading, and what has gone wrong.
import type { ConsoleMessage, Page, Request } from 'playwright-core';
import { isReadAhead } from '../../../page/browser/clock/loading/read-ahead.ts';
import { withoutCredentials } from '../../page/urls.ts';

const MOST_SHOWN = 20;
const MOST_URL_CHARACTERS = 200;

/** Nothing that is drawn can depend on these. */
const UNSEEN_TYPES = ['ping', 'prefetch', 'manifest', 'cspviolationreport'];
/** These stay open for as long as the page does. */
const ENDLESS_TYPES = ['eventsource', 'websocket', 'media'];
/** The browser says so in its console, and throws nothing. */
const SCRIPT_NOT_RUN = /^(Failed to load module script|Refused to execute script|Failed to find a valid digest)/;
const OWN_PREFIX = 'exact-gl: ';
const PAGE_FRAME = /^ +at (?:.*?\()?(?:async )?((?:https?|blob):.*?:\d+:\d+)(?:\)|$)/m;

interface Fault {
  text: string;
  /** Of what did not load. */
  url?: string;
  /** The browser asks for a page's icons by itself, with no type. */
  mayBeIcon?: boolean;
}

export interface FaultOptions {
  /** Parts of URLs that the page can do without. */
  optional?: readonly string[];
  /** How the user adds to those. */
  optionName: string;
  /** Why a URL failed, where our own server knows. */
  reasonFor?(url: string): string | undefined;
}

const shortened = (url: string): string =>
  url.length > MOST_URL_CHARACTERS ? `${url.slice(0, MOST_URL_CHARACTERS)}...` : url;

const isOptional = (url: string, optional: readonly string[] = []): boolean =>
  optional.some((part) => url.includes(part));

function describeError({ name, message, stack = '' }: Error): string {
  const place = PAGE_FRAME.exec(stack)?.[1];
  const text = name === '' ? message : `${name}: ${message}`;
  return `Uncaught ${place === undefined ? text : `${text.replace(/\.$/, '')}, at ${place}`}`;
}

export class PageWatch {
  /** Goes up whenever a request starts or ends. */
  activity = 0;
  hasCrashed = false;
  /** Goes up whenever another document takes the place of the page's. */
  documents = 0;
  /** What the script has said to be in its way, such as a Content-Security-Policy. */
  readonly obstacles = new Set<string>();
  readonly #page: Page;
  readonly #pending = new Set<Request>();
  readonly #arrivals = new Map<string, number>();
  readonly #faults = new Map<string, Fault>();
  #errorCount = 0;
  /** The request for the next document, until that takes the place of the present one. */
  #navigation: Request | undefined;

  constructor(page: Page) {
    this.#page = page;
    page.on('crash', () => (this.hasCrashed = true));
    page.on('pageerror', (error) => this.#add({ text: describeError(error) }));
    page.on('console', (message) => this.#onConsole(message));
    page.on('request', (request) => this.#onRequest(request));
    page.on('response', (response) => {
      const [request, status] = [response.request(), response.status()];
      if (status >= 400) this.#onFailure(request, status === 404 ? 'is missing (404)' : `was answered with ${status}`);
      if (status >= 400 || response.headers()['content-type']?.startsWith('text/event-stream')) this.#end(request);
    });
    page.on('requestfinished', (request) => this.#end(request));
    page.on('requestfailed', (request) => {
      const cause = request.failure()?.errorText ?? '';
      // The page has called it off, as a map does with the tiles that it has passed.
      if (!/abort|cancel/i.test(cause)) this.#onFailure(request, `did not load (${cause})`);
      if (request === this.#navigation) this.#navigation = undefined;
      this.#end(request);
    });
    page.on('websocket', (socket) => {
      const url = socket.url();
      socket.on('socketerror', (cause) => this.#add({ url, text: `${shortened(url)} failed (${cause}).` }));
    });
    page.on('framenavigated', (frame) => frame === page.mainFrame() && this.#onNewDocument());
    page.on('framedetached', (frame) => this.#forget((request) => request.frame() === frame));
  }

  get isNavigating(): boolean {
    return this.#navigation !== undefined;
  }

  /** The URLs that it waits for, and those that have arrived `since` a time of `performance.now()`. */
  loading(optional?: readonly string[], since = Infinity): string[] {
    const arrived = [...this.#arrivals].filter(([, time]) => time >= since).map(([url]) => url);
    const urls = [...Array.from(this.#pending, (request) => request.url()), ...arrived];
    return [
      ...new Set(urls.filter((url) => !isOptional(url, optional)).map((url) => withoutCredentials(shortened(url)))),
    ];
  }

  /** Those of the present document, its frames and its workers. */
  async faults({ optional, optionName, reasonFor }: FaultOptions): Promise<string[]> {
    const all = [...this.#faults.values()].filter(({ url }) => url === undefined || !isOptional(url, optional));
    const icons = all.some(({ mayBeIcon }) => mayBeIcon) ? await this.#icons() : [];
    const faults = all.filter(({ url, mayBeIcon }) => !(mayBeIcon && icons.includes(url!)));
    const advice = `If the page can do without it, give ${optionName} a part of its URL.`;
    return faults.slice(0, MOST_SHOWN).map(({ text, url }) => {
      const sentences = url === undefined ? [text] : [text, reasonFor?.(url) ?? [], advice].flat();
      return withoutCredentials(sentences.join(' '));
    });
  }

  #icons(): Promise<string[]> {
    const read = (links: HTMLLinkElement[]): string[] => links.map(({ href }) => href);
    return this.#page.$$eval('link[rel*=icon i]', read).catch(() => []);
  }

  /** An animation may throw in every frame. Failed requests are all kept, since any number of them may be optional. */
  #add(fault: Fault): void {
    if (this.#faults.has(fault.text) || (fault.url === undefined && ++this.#errorCount > MOST_SHOWN)) return;
    this.#faults.set(fault.text, fault);
  }

  #onConsole(message: ConsoleMessage): void {
    if (message.type() !== 'error') return;
    if (message.text().startsWith(OWN_PREFIX)) this.obstacles.add(message.text().slice(OWN_PREFIX.length));
    if (!SCRIPT_NOT_RUN.test(message.text())) return;
    const { url } = message.location();
    this.#add({ url, text: `${shortened(url)}: ${message.text()}` });
  }

  #onRequest(request: Request): void {
    if (request.isNavigationRequest() && request.frame() === this.#page.mainFrame()) this.#navigation = request;
    if (!/^https?:/.test(request.url()) || [...UNSEEN_TYPES, ...ENDLESS_TYPES].includes(request.resourceType())) return;
    this.#pending.add(request);
    this.activity++;
  }

  #end(request: Request): void {
    if (!this.#pending.delete(request)) return;
    this.#arrivals.set(request.url(), performance.now());
    this.activity++;
  }

  #forget(isGone: (request: Request) => boolean): void {
    for (const request of this.#pending) if (isGone(request)) this.#end(request);
  }

  #onFailure(request: Request, outcome: string): void {
    const [url, type] = [request.url(), request.resourceType()];
    if (UNSEEN_TYPES.includes(type) || isReadAhead(request.headers())) return;
    this.#add({ url, text: `${shortened(url)} ${outcome}.`, mayBeIcon: type === 'other' });
  }

  /** A change of the history or of the fragment is also a navigation, but has no request. */
  #onNewDocument(): void {
    const navigation = this.#navigation;
    if (navigation === undefined) return;
    this.#navigation = undefined;
    this.documents++;
    this.#errorCount = 0;
    this.obstacles.clear();
    this.#forget((request) => request !== navigation);
    for (const [text, { url }] of this.#faults) if (url !== navigation.url()) this.#faults.delete(text);
  }
}

/** A test runner may load the package twice, so the key is a registered one. */
const WATCHES = ((globalThis as Record<symbol, WeakMap<Page, PageWatch> | undefined>)[
  Symbol.for('exact-gl.watches')
] ??= new WeakMap());

/** It knows nothing of what happened before the first call. */
export function watchOf(page: Page): PageWatch {
  if (!WATCHES.has(page)) WATCHES.set(page, new PageWatch(page));
  return WATCHES.get(page)!;
}
