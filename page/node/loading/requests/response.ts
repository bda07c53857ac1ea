// `Response`, from the Fetch Standard.
import { realmOf } from '../../realm/expose.ts';
import type { Realm } from '../../realm/realm.ts';
import { resolveUrl } from '../urls.ts';
import type { Answer } from './answer.ts';
import { Body, bodyOf, BodyOwner, extractBody, setBody } from './body.ts';
import { Headers, makeImmutable } from './headers.ts';

const STATUSES_WITHOUT_BODY = [204, 205, 304];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

interface State {
  type: ResponseType;
  url: string;
  redirected: boolean;
  status: number;
  statusText: string;
}

const STATES = new WeakMap<Response, State>();

export function responseOf(realm: Realm, answer: Answer, signal: AbortSignal): Response {
  const { url, redirected, status, statusText, headers, bytes } = answer;
  const response = realm.create(Response, null, { headers });
  STATES.set(response, { type: 'basic', url, redirected, status, statusText });
  setBody(response, new Body(realm, bytes, signal));
  makeImmutable(response.headers);
  return response;
}

export class Response extends BodyOwner {
  readonly #realm: Realm;

  constructor(realm: Realm, body: unknown = null, init?: ResponseInit | null) {
    super(realm, realm.create(Headers, init?.headers));
    const status = Math.trunc(init?.status ?? 200);
    if (!(status >= 200 && status <= 599)) throw realm.error('RangeError', 'A status must be from 200 to 599.');
    if (body !== null && STATUSES_WITHOUT_BODY.includes(status)) {
      throw realm.error('TypeError', `A response with the status ${status} cannot have a body.`);
    }
    this.#realm = realm;
    STATES.set(this, { type: 'default', url: '', redirected: false, status, statusText: `${init?.statusText ?? ''}` });
    setBody(this, extractBody(realm, body, this.headers));
  }

  static error(): Response {
    const response = realmOf(this).create(Response);
    Object.assign(STATES.get(response)!, { type: 'error', status: 0 });
    makeImmutable(response.headers);
    return response;
  }

  static redirect(url: unknown, status = 302): Response {
    const realm = realmOf(this);
    if (!REDIRECT_STATUSES.includes(status)) throw realm.error('RangeError', `The status ${status} is no redirect.`);
    const response = realm.create(Response, null, {
      status,
      headers: { location: resolveUrl(realm, url, 'TypeError') },
    });
    makeImmutable(response.headers);
    return response;
  }

  static json(value: unknown, init?: ResponseInit): Response {
    const realm = realmOf(this);
    const text = realm.builtIns.JSON.stringify(value) as string | undefined;
    if (text === undefined) throw realm.error('TypeError', 'The value cannot be written as JSON.');
    const response = realm.create(Response, Buffer.from(text), init);
    if (!response.headers.has('content-type')) response.headers.set('content-type', 'application/json');
    return response;
  }

  get type(): ResponseType {
    return STATES.get(this)!.type;
  }

  get url(): string {
    return STATES.get(this)!.url;
  }

  get redirected(): boolean {
    return STATES.get(this)!.redirected;
  }

  get status(): number {
    return STATES.get(this)!.status;
  }

  get statusText(): string {
    return STATES.get(this)!.statusText;
  }

  get ok(): boolean {
    return this.status >= 200 && this.status <= 299;
  }

  clone(): Response {
    const copy = this.#realm.create(Response, null, { headers: this.headers as unknown as HeadersInit });
    STATES.set(copy, STATES.get(this)!);
    setBody(copy, bodyOf(this)?.clone() ?? null);
    if (this.type !== 'default') makeImmutable(copy.headers);
    return copy;
  }
}
