// `XMLHttpRequest`. Each step of an answer is a task of its own, so promises settle between the events.
import { defineEventHandlers } from '../../realm/expose.ts';
import type { Realm } from '../../realm/realm.ts';
import { createBlob } from '../blob.ts';
import { defineStates, fireProgress, PROGRESS_EVENTS } from '../progress.ts';
import { LoadError } from '../site.ts';
import { decodeText, decodeUtf8, parseMimeType } from '../text.ts';
import { resolveUrl } from '../urls.ts';
import { type Answer, answer, type Question } from './answer.ts';
import { extractBody } from './body.ts';
import { Headers } from './headers.ts';
import { normalizeMethod } from './request.ts';

const [UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE] = [0, 1, 2, 3, 4];
const RESPONSE_TYPES = ['', 'arraybuffer', 'blob', 'document', 'json', 'text'];

/** One use of the object, from `open` on. */
interface Exchange {
  readonly question: Question;
  readonly isAsync: boolean;
  /** From `send` until it ends or is aborted. */
  isUnderWay: boolean;
  /** While the request's own body counts as not yet sent. */
  uploadLength?: number;
  answer?: Answer;
  /** Made on first use, and the same from then on. */
  text?: string;
  value?: unknown;
}

export function installXmlHttpRequest(realm: Realm): void {
  class XMLHttpRequestEventTarget extends realm.EventTarget {}
  class XMLHttpRequestUpload extends XMLHttpRequestEventTarget {}

  class XMLHttpRequest extends XMLHttpRequestEventTarget {
    #state = UNSENT;
    #exchange: Exchange | undefined;
    #responseType = '';
    #typeOverride: string | undefined;
    #timeout = 0;
    #withCredentials = false;
    readonly #upload = new XMLHttpRequestUpload();

    get readyState(): number {
      return this.#state;
    }

    get upload(): EventTarget {
      return this.#upload;
    }

    /** It never runs out, as time stands still during a request. */
    get timeout(): number {
      return this.#timeout;
    }

    set timeout(milliseconds: number) {
      this.#timeout = milliseconds >>> 0;
    }

    get withCredentials(): boolean {
      return this.#withCredentials;
    }

    set withCredentials(value: unknown) {
      this.#withCredentials = Boolean(value);
    }

    get responseType(): string {
      return this.#responseType;
    }

    set responseType(type: string) {
      if (!RESPONSE_TYPES.includes(`${type}`) || (type === 'document' && !realm.isWindow)) return;
      if (this.#state >= LOADING) throw realm.error('InvalidStateError', 'It is too late to set responseType.');
      if (this.#exchange?.isAsync === false && realm.isWindow) throw noTypeWhenSynchronous(realm);
      this.#responseType = `${type}`;
    }

    get status(): number {
      return this.#exchange?.answer?.status ?? 0;
    }

    get statusText(): string {
      return this.#exchange?.answer?.statusText ?? '';
    }

    get responseURL(): string {
      return this.#exchange?.answer?.url ?? '';
    }

    get response(): unknown {
      return this.#responseType === '' || this.#responseType === 'text'
        ? this.#text()
        : this.#value(this.#responseType);
    }

    get responseText(): string {
      this.#requireType('text', 'responseText');
      return this.#text();
    }

    get responseXML(): unknown {
      this.#requireType('document', 'responseXML');
      const isHtmlUnasked = this.#responseType === '' && parseMimeType(this.#type)?.essence === 'text/html';
      return isHtmlUnasked || !realm.isWindow ? null : this.#value('document');
    }

    getResponseHeader(name: string): string | null {
      return new Map(Object.entries(this.#exchange?.answer?.headers ?? {})).get(`${name}`.toLowerCase()) ?? null;
    }

    getAllResponseHeaders(): string {
      const lines = Object.entries(this.#exchange?.answer?.headers ?? {}).map((pair) => `${pair.join(': ')}\r\n`);
      return lines.sort().join('');
    }

    overrideMimeType(type: string): void {
      if (this.#state >= LOADING) throw realm.error('InvalidStateError', 'It is too late to override the type.');
      this.#typeOverride = parseMimeType(`${type}`)?.toString() ?? 'application/octet-stream';
    }

    open(givenMethod: string, givenUrl: string, ...rest: unknown[]): void {
      const method = normalizeMethod(realm, givenMethod, 'SyntaxError');
      const url = resolveUrl(realm, givenUrl, 'SyntaxError');
      const isAsync = rest.length === 0 || Boolean(rest[0]);
      if (!isAsync && realm.isWindow && this.#responseType !== '') throw noTypeWhenSynchronous(realm);
      if (this.#exchange !== undefined) this.#exchange.isUnderWay = false;
      const question = {
        url,
        method,
        headers: realm.create(Headers),
        load: realm.environment.site.request(url, method),
      };
      this.#exchange = { question, isAsync, isUnderWay: false };
      if (this.#state !== OPENED) this.#enter(OPENED);
    }

    setRequestHeader(name: string, value: string): void {
      this.#unsentExchange().question.headers.append(name, value);
    }

    send(body: unknown = null): void {
      const exchange = this.#unsentExchange();
      const { method, headers, url } = exchange.question;
      exchange.isUnderWay = true;
      if (!exchange.isAsync) {
        if (this.#ask(exchange)) return this.#finish(exchange);
        [exchange.isUnderWay, this.#state] = [false, DONE];
        throw realm.error('NetworkError', `Failed to load ${url}.`);
      }
      if (method !== 'GET' && method !== 'HEAD') exchange.uploadLength = extractBody(realm, body, headers)?.length;
      fireProgress(realm, this, 'loadstart');
      if (exchange.uploadLength !== undefined) fireProgress(realm, this.#upload, 'loadstart', 0, exchange.uploadLength);
      this.#continue(exchange, [this.#receiveHeaders, this.#receiveBody, this.#finish]);
    }

    abort(): void {
      const exchange = this.#exchange;
      if (exchange?.isUnderWay) this.#fail(exchange, 'abort');
      // A listener may have opened it again.
      if (this.#state === DONE) [this.#state, this.#exchange] = [UNSENT, undefined];
    }

    #continue(exchange: Exchange, [step, ...rest]: ((exchange: Exchange) => void)[]): void {
      realm.queueTask('an XMLHttpRequest', () => {
        if (exchange.isUnderWay) step.call(this, exchange);
        if (exchange.isUnderWay) this.#continue(exchange, rest);
      });
    }

    /** Returns false for a network error. */
    #ask(exchange: Exchange): boolean {
      try {
        exchange.answer = answer(realm.environment.site, exchange.question);
      } catch (error) {
        if (!(error instanceof LoadError)) throw error;
      }
      return exchange.answer !== undefined;
    }

    #receiveHeaders(exchange: Exchange): void {
      if (!this.#ask(exchange)) return this.#fail(exchange, 'error');
      this.#endUpload(exchange, ['progress', 'load', 'loadend'], exchange.uploadLength);
      if (exchange.isUnderWay) this.#enter(HEADERS_RECEIVED);
    }

    #receiveBody(exchange: Exchange): void {
      const { length } = exchange.answer!.bytes;
      if (length === 0) return;
      this.#enter(LOADING);
      if (exchange.isUnderWay) fireProgress(realm, this, 'progress', length);
    }

    #finish(exchange: Exchange): void {
      const { length } = exchange.answer!.bytes;
      exchange.isUnderWay = false;
      this.#enter(DONE);
      for (const type of ['load', 'loadend']) fireProgress(realm, this, type, length);
    }

    #fail(exchange: Exchange, type: string): void {
      exchange.isUnderWay = false;
      exchange.answer = undefined;
      this.#enter(DONE);
      this.#endUpload(exchange, [type, 'loadend']);
      for (const name of [type, 'loadend']) fireProgress(realm, this, name);
    }

    #endUpload(exchange: Exchange, types: string[], loaded?: number): void {
      if (exchange.uploadLength === undefined) return;
      exchange.uploadLength = undefined;
      for (const type of types) fireProgress(realm, this.#upload, type, loaded);
    }

    #enter(state: number): void {
      this.#state = state;
      realm.fire(this, 'readystatechange');
    }

    #unsentExchange(): Exchange {
      if (this.#state === OPENED && !this.#exchange!.isUnderWay) return this.#exchange!;
      throw realm.error('InvalidStateError', 'The XMLHttpRequest must be opened, and not yet sent.');
    }

    #requireType(type: string, property: string): void {
      if (this.#responseType === '' || this.#responseType === type) return;
      throw realm.error('InvalidStateError', `${property} needs a responseType of "" or "${type}".`);
    }

    get #type(): string {
      return this.#typeOverride ?? (this.#exchange?.answer?.headers['content-type'] || 'text/xml');
    }

    #text(): string {
      const exchange = this.#exchange;
      if (this.#state < LOADING || exchange?.answer === undefined) return '';
      return (exchange.text ??= decodeText({ bytes: exchange.answer.bytes, type: this.#type }));
    }

    #value(responseType: string): unknown {
      const exchange = this.#exchange;
      if (this.#state !== DONE || exchange?.answer === undefined) return null;
      return (exchange.value ??= convert(realm, responseType, exchange.answer.bytes, this.#type));
    }
  }

  defineEventHandlers(XMLHttpRequestEventTarget.prototype, ...PROGRESS_EVENTS, 'timeout');
  defineEventHandlers(XMLHttpRequest.prototype, 'readystatechange');
  defineStates(XMLHttpRequest, 'UNSENT', 'OPENED', 'HEADERS_RECEIVED', 'LOADING', 'DONE');
  realm.define({ XMLHttpRequest, XMLHttpRequestEventTarget, XMLHttpRequestUpload });
}

function noTypeWhenSynchronous(realm: Realm): Error {
  return realm.error('InvalidAccessError', 'A synchronous request from a window cannot have a responseType.');
}

/** What cannot be parsed is null. */
function convert(realm: Realm, responseType: string, bytes: Uint8Array, type: string): unknown {
  const essence = parseMimeType(type)?.essence ?? '';
  if (responseType === 'arraybuffer') return realm.arrayBufferOf(bytes);
  if (responseType === 'blob') return createBlob(realm, bytes, essence);
  if (responseType === 'document') return parseDocument(realm, decodeText({ bytes, type }), essence);
  try {
    return realm.builtIns.JSON.parse(decodeUtf8(bytes));
  } catch {
    return null;
  }
}

function parseDocument(realm: Realm, text: string, essence: string): Document | null {
  const parser = new realm.environment.window.DOMParser();
  if (essence === 'text/html') return parser.parseFromString(text, essence);
  if (!/[/+]xml$/.test(essence)) return null;
  const document = parser.parseFromString(text, 'application/xml');
  return document.getElementsByTagName('parsererror').length > 0 ? null : document;
}
