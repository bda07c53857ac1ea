// A worker really starts from a `blob:` URL of ours. This gives it back the URL that the page asked for, both as its
// `location` and as the base of relative URLs.
import type { Agent } from '../agent.ts';
import { type Around, interfaceOf, wrapAccessor, wrapConstructor, wrapMethod } from '../wrap.ts';

const CACHE_METHODS = ['add', 'delete', 'keys', 'match', 'matchAll', 'put'];

export function restoreLocation({ global }: Agent, href: string): void {
  const { URL } = global;
  const base = new URL(href);
  const locations: object = Object.getPrototypeOf(global.location);
  for (const part of Object.keys(locations)) wrapAccessor(locations, part, 'get', () => Reflect.get(base, part));
  wrapMethod(locations, 'toString', () => href);

  /** What is no valid URL is left for the browser to refuse. */
  const resolve = (url: unknown): unknown =>
    url === undefined || interfaceOf(url) === 'Request' || !URL.canParse(`${url}`, href)
      ? url
      : new URL(`${url}`, href).href;
  const resolving =
    (index: number): Around<unknown> =>
    (call, _, args) =>
      call(args.map((value, at) => (at === index ? resolve(value) : value)));

  wrapMethod(global, 'importScripts', (call, _, urls) => call(urls.map(resolve)));
  wrapMethod(global, 'fetch', resolving(0));
  wrapMethod(global.XMLHttpRequest.prototype, 'open', resolving(1));
  wrapMethod(global.Response, 'redirect', resolving(0));
  wrapMethod(global.CacheStorage?.prototype, 'match', resolving(0));
  for (const name of CACHE_METHODS) wrapMethod(global.Cache?.prototype, name, resolving(0));
  wrapMethod(global.Cache?.prototype, 'addAll', (call, _, [urls]) => call([Array.from(urls as unknown[], resolve)]));
  for (const name of ['Request', 'WebSocket', 'EventSource']) wrapConstructor(global, name, resolving(0));
  wrapConstructor(global, 'FontFace', (call, _, args) => {
    if (typeof args[1] !== 'string') return call();
    const resolved = (_: string, quote: string, url: string): string => `url(${JSON.stringify(resolve(url))})`;
    return call(args.with(1, args[1].replace(/url\(\s*(["']?)(.*?)\1\s*\)/g, resolved)));
  });
}
