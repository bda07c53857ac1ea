// `fetch`, and the reading of bodies.
import type { ClockScope } from '../core/scope.ts';
import type { Work } from '../core/waits.ts';
import { watchConstructor, wrapAccessor, wrapMethod } from '../../wrap.ts';
import { orderedStream } from './streams.ts';

const READERS = ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'];

/** A response that has waited this long for its turn is read ahead, since it may hold the connection that an earlier one needs. */
const READ_AHEAD_AFTER = 1000;

type Owner = Request | Response;

/** These types say that a body goes on for ever. */
export const isEndlessType = (type: string | null): boolean =>
  /^(text\/event-stream|multipart\/x-mixed-replace)/i.test(type ?? '');

export function orderFetches(scope: ClockScope): void {
  const { global } = scope;
  const { Request, Response, ReadableStream, WritableStream, URL } = global;
  const { clone } = Response.prototype;
  const signals = new WeakMap<Owner, AbortSignal | undefined>();
  /** Those whose body is a stream that the page fills. It may do so in later tasks, so no task can wait for its end. */
  const fedByPage = new WeakSet<Owner>();
  /** What `body` gave the page, by the browser's own stream. */
  const streams = new WeakMap<ReadableStream, ReadableStream>();
  const bodyGetters = [Request, Response].map(
    ({ prototype }) => Object.getOwnPropertyDescriptor(prototype, 'body')?.get,
  );
  const realBodyOf = (owner: Owner): ReadableStream | null =>
    bodyGetters[Number(owner instanceof Response)]?.call(owner) ?? null;

  function workOnBody(owner: Owner): Work | undefined {
    if (isEndlessType(owner.headers.get('content-type'))) return undefined;
    return scope.workOn(
      'the body of a response',
      owner.url,
      /^http/.test(owner.url) && !owner.headers.has('content-length'),
    );
  }

  wrapMethod<object, Promise<Response>>(global, 'fetch', (call, _, [input, init]) => {
    const request = input instanceof Request ? input : undefined;
    const signal = (init as RequestInit | undefined)?.signal ?? request?.signal;
    const url = request?.url ?? URL.parse(String(input), global.document?.baseURI ?? global.location.href)?.href ?? '';
    let cancelReadAhead: (() => void) | undefined;
    const answered = call().then((response) => {
      signals.set(response, signal);
      if (workOnBody(response) === undefined) return response;
      const readAhead = (): void =>
        void realBodyOf(clone.call(response))
          ?.pipeTo(new WritableStream())
          .catch(() => undefined);
      cancelReadAhead = scope.real.after(READ_AHEAD_AFTER, readAhead);
      return response;
    });
    return new global.Promise((resolve, reject) => {
      const abort = (): void => reject(signal!.reason);
      signal?.addEventListener?.('abort', abort);
      void scope
        .later(scope.workOn('a fetch', url, true), answered)
        .then(resolve, reject)
        .then(() => {
          cancelReadAhead?.();
          signal?.removeEventListener?.('abort', abort);
        });
    });
  });

  watchConstructor<Response>(global, 'Response', (response, [body]) => {
    if (body instanceof ReadableStream) fedByPage.add(response);
  });
  watchConstructor<Request>(global, 'Request', (request, [input, init]) => {
    if ((init as RequestInit | undefined)?.body instanceof ReadableStream || fedByPage.has(input as Request))
      fedByPage.add(request);
  });

  /** A response with the same contents, which the browser can read without the page. */
  async function collected(owner: Owner): Promise<Response> {
    const chunks: BlobPart[] = [];
    await realBodyOf(owner)?.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk.slice()) }));
    return new Response(new global.Blob(chunks), {
      headers: owner.headers,
      status: 'status' in owner ? owner.status : 200,
    });
  }

  for (const { prototype } of [Request, Response]) {
    for (const name of READERS) {
      const read = Reflect.get(Response.prototype, name) as () => Promise<unknown>;
      wrapMethod<Owner, Promise<unknown>>(prototype, name, (call, owner) => {
        const work = workOnBody(owner);
        if (work === undefined || owner.bodyUsed) return call();
        if (fedByPage.has(owner))
          return global.Promise.resolve(collected(owner)).then((whole) => scope.later(work, read.call(whole)));
        return scope.later(work, call()).then((result) => (signals.get(owner)?.throwIfAborted(), result));
      });
    }
    wrapMethod<Owner, Owner>(prototype, 'clone', (call, owner) => {
      const copy = call();
      if (fedByPage.has(owner)) fedByPage.add(copy);
      signals.set(copy, signals.get(owner));
      return copy;
    });
    wrapAccessor<Owner, ReadableStream | null>(prototype, 'body', 'get', (call, owner) => {
      const [body, work] = [call(), workOnBody(owner)];
      if (body === null || work === undefined || fedByPage.has(owner)) return body;
      if (!streams.has(body) && !owner.bodyUsed) streams.set(body, orderedStream(scope, work, body));
      return streams.get(body) ?? body;
    });
  }

  wrapMethod<Blob, ReadableStream>(global.Blob.prototype, 'stream', (call) =>
    orderedStream(scope, { label: 'the stream of a blob' }, call()),
  );

  const readable = (source: unknown): Promise<unknown> =>
    global.Promise.resolve(source).then((response) =>
      fedByPage.has(response as Response) ? collected(response as Response) : response,
    );
  for (const name of ['compileStreaming', 'instantiateStreaming']) {
    wrapMethod<object, Promise<unknown>>(global.WebAssembly, name, (call, _, [source, ...rest]) =>
      readable(source).then((response) => scope.later({ label: `WebAssembly.${name}` }, call([response, ...rest]))),
    );
  }
  wrapMethod<Cache, Promise<void>>(global.Cache?.prototype, 'put', (call, _, [request, given]) => {
    const put = (response: unknown): Promise<void> => scope.later({ label: 'Cache.put' }, call([request, response]));
    return fedByPage.has(given as Response) ? readable(given).then(put) : put(given);
  });
}
