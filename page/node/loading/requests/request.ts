// `Request`, from the Fetch Standard.
import type { Realm } from '../../realm/realm.ts';
import { resolveUrl } from '../urls.ts';
import { type Body, bodyOf, BodyOwner, extractBody, setBody } from './body.ts';
import { Headers, TOKEN } from './headers.ts';
import type { Resource } from '../site.ts';

/** The settings that a request only keeps and gives back, with their defaults. */
const SETTINGS = {
  cache: 'default',
  credentials: 'same-origin',
  destination: '',
  integrity: '',
  keepalive: false,
  mode: 'cors',
  redirect: 'follow',
  referrer: 'about:client',
  referrerPolicy: '',
};
type Settings = typeof SETTINGS;

/** `fetch` and `XMLHttpRequest` name their errors differently. */
export function normalizeMethod(realm: Realm, method: unknown, errorName: string): string {
  const text = `${method}`;
  if (!TOKEN.test(text) || /^(CONNECT|TRACE|TRACK)$/i.test(text)) {
    throw realm.error(errorName, `"${text}" is not a method that a page can use.`);
  }
  return /^(DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i.test(text) ? text.toUpperCase() : text;
}

const LOADERS = new WeakMap<Request, () => Resource>();

/** Reads what the request's URL stood for when the request was made. */
export function loaderOf(request: Request): () => Resource {
  return LOADERS.get(request)!;
}

export class Request extends BodyOwner {
  declare readonly integrity: string;
  readonly #realm: Realm;
  readonly #url: string;
  readonly #method: string;
  readonly #signal: AbortSignal;
  readonly #settings: Settings;

  static {
    for (const name of Object.keys(SETTINGS) as (keyof Settings)[]) {
      Object.defineProperty(Request.prototype, name, {
        get(this: Request) {
          return this.#settings[name];
        },
        configurable: true,
      });
    }
  }

  constructor(realm: Realm, input: unknown, init?: RequestInit | null) {
    const original = input instanceof Request ? input : undefined;
    super(realm, realm.create(Headers, init?.headers ?? original?.headers));
    this.#realm = realm;
    this.#url = original?.url ?? resolveUrl(realm, input, 'TypeError');
    this.#method = normalizeMethod(realm, init?.method ?? original?.method ?? 'GET', 'TypeError');
    this.#signal = follow(realm, init?.signal === undefined ? original?.signal : init.signal);
    const given = Object.entries(original === undefined ? SETTINGS : original.#settings);
    this.#settings = Object.fromEntries(
      given.map(([name, value]) => [name, (init as Record<string, unknown> | undefined)?.[name] ?? value]),
    ) as Settings;
    setBody(this, this.#bodyFrom(init?.body, original));
    LOADERS.set(
      this,
      original === undefined ? realm.environment.site.request(this.#url, this.#method) : loaderOf(original),
    );
  }

  get url(): string {
    return this.#url;
  }

  get method(): string {
    return this.#method;
  }

  get signal(): AbortSignal {
    return this.#signal;
  }

  clone(): Request {
    const body = bodyOf(this);
    const copiedBody = body?.clone() ?? null;
    // A new request would take this one's body.
    setBody(this, null);
    const copy = this.#realm.create(Request, this);
    setBody(this, body);
    setBody(copy, copiedBody);
    return copy;
  }

  #bodyFrom(value: unknown, original: Request | undefined): Body | null {
    const inherited = original === undefined ? null : bodyOf(original);
    if ((value ?? inherited) !== null && /^(GET|HEAD)$/.test(this.#method)) {
      throw this.#realm.error('TypeError', `A ${this.#method} request cannot have a body.`);
    }
    return extractBody(this.#realm, value, this.headers) ?? inherited?.take() ?? null;
  }
}

/** A new signal, which aborts when the given one does. */
function follow(realm: Realm, signal: AbortSignal | null | undefined): AbortSignal {
  const controller = new realm.environment.window.AbortController();
  if (signal?.aborted) controller.abort(signal.reason);
  else signal?.addEventListener('abort', () => controller.abort(signal.reason));
  return controller.signal;
}
