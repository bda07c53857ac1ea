// The body of a request or a response, and the ways to read it.
import { isUint8Array } from 'node:util/types';
import type { Realm } from '../../realm/realm.ts';
import { blobContents, createBlob } from '../blob.ts';
import { bytesOf } from '../bytes.ts';
import { isDisturbed, isReadableStream, streamOf } from '../data/stream-classes.ts';
import { decodeUtf8, parseMimeType } from '../text.ts';
import type { Headers } from './headers.ts';

export class Body {
  #wasRead = false;

  /** Bytes become a stream only if the page asks for one. `signal` is that of the fetch that they came from. */
  constructor(
    private readonly realm: Realm,
    private source: Uint8Array | ReadableStream<Uint8Array>,
    private readonly signal?: AbortSignal,
  ) {}

  /** Unknown for a stream. */
  get length(): number | undefined {
    return isReadableStream(this.source) ? undefined : this.source.length;
  }

  get stream(): ReadableStream<Uint8Array> {
    if (isReadableStream(this.source)) return this.source;
    this.source = streamOf(this.realm, this.source, this.signal);
    if (this.#wasRead) this.source.getReader();
    return this.source;
  }

  get isUsed(): boolean {
    return this.#wasRead || (isReadableStream(this.source) && isDisturbed(this.source));
  }

  checkUsable(): void {
    if (this.isUsed || (isReadableStream(this.source) && this.source.locked)) {
      throw this.realm.error('TypeError', 'The body has already been read, or is being read.');
    }
  }

  clone(): Body {
    this.checkUsable();
    let copy = this.source;
    if (isReadableStream(copy)) [this.source, copy] = copy.tee();
    return new Body(this.realm, copy, this.signal);
  }

  /** Hands the contents to a new body, and leaves this one used. */
  take(): Body {
    this.checkUsable();
    this.#wasRead = true;
    return new Body(this.realm, this.source);
  }

  async readAll(): Promise<Uint8Array> {
    this.checkUsable();
    if (this.signal?.aborted) throw this.signal.reason;
    this.#wasRead = true;
    if (!isReadableStream(this.source)) return this.source;
    const reader = this.source.getReader();
    const chunks: Uint8Array[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (!isUint8Array(next.value)) throw this.realm.error('TypeError', "A body's chunks must be Uint8Arrays.");
      chunks.push(Buffer.from(next.value));
    }
    return Buffer.concat(chunks);
  }
}

/** The standard's "extract a body". `headers` gets the type that goes with the value, unless it has one. */
export function extractBody(realm: Realm, value: unknown, headers: Headers): Body | null {
  if (value === null || value === undefined) return null;
  if (isReadableStream(value)) {
    const body = new Body(realm, value);
    body.checkUsable();
    return body;
  }
  const { bytes, type } = blobContents(value) ?? serialize(realm, value);
  if (type !== '' && !headers.has('content-type')) headers.set('content-type', type);
  return new Body(realm, bytes);
}

const FORM_TYPE = 'application/x-www-form-urlencoded';

function serialize(realm: Realm, value: unknown): { bytes: Uint8Array; type: string } {
  const bytes = bytesOf(value);
  if (bytes !== undefined) return { bytes: Buffer.from(bytes), type: '' };
  const isForm = value instanceof realm.environment.window.URLSearchParams;
  return { bytes: Buffer.from(`${value}`), type: `${isForm ? FORM_TYPE : 'text/plain'};charset=UTF-8` };
}

const BODIES = new WeakMap<BodyOwner, Body | null>();

export function bodyOf(owner: BodyOwner): Body | null {
  return BODIES.get(owner) ?? null;
}

export function setBody(owner: BodyOwner, body: Body | null): void {
  BODIES.set(owner, body);
}

/** What `Request` and `Response` have in common. */
export class BodyOwner {
  readonly #realm: Realm;
  readonly #headers: Headers;

  constructor(realm: Realm, headers: Headers) {
    this.#realm = realm;
    this.#headers = headers;
  }

  get headers(): Headers {
    return this.#headers;
  }

  get body(): ReadableStream<Uint8Array> | null {
    return bodyOf(this)?.stream ?? null;
  }

  get bodyUsed(): boolean {
    return bodyOf(this)?.isUsed ?? false;
  }

  arrayBuffer(): Promise<ArrayBuffer> {
    return this.#read((bytes) => this.#realm.arrayBufferOf(bytes));
  }

  bytes(): Promise<Uint8Array> {
    return this.#read((bytes) => new this.#realm.builtIns.Uint8Array(bytes));
  }

  blob(): Promise<Blob> {
    return this.#read((bytes) => createBlob(this.#realm, bytes, this.#essence));
  }

  text(): Promise<string> {
    return this.#read(decodeUtf8);
  }

  json(): Promise<unknown> {
    return this.#read((bytes) => this.#realm.builtIns.JSON.parse(decodeUtf8(bytes)));
  }

  formData(): Promise<FormData> {
    const { window } = this.#realm.environment;
    return this.#read((bytes) => {
      if (this.#essence !== FORM_TYPE) throw this.#realm.error('TypeError', `formData() can only read ${FORM_TYPE}.`);
      const form = new window.FormData();
      new window.URLSearchParams(decodeUtf8(bytes)).forEach((value, name) => form.append(name, value));
      return form;
    });
  }

  /** Chromium gives a blob the type without its parameters. */
  get #essence(): string {
    return parseMimeType(this.#headers.get('content-type') ?? '')?.essence ?? '';
  }

  /** A stream may wait for the page's own timers, so the task is queued only once it has ended. */
  #read<Result>(convert: (bytes: Uint8Array) => Result): Promise<Result> {
    const realm = this.#realm;
    return realm.builtIns.Promise.resolve(bodyOf(this)?.readAll() ?? new Uint8Array()).then((bytes) =>
      realm.later('reading a body', () => convert(bytes)),
    );
  }
}
