// WebAssembly's asynchronous functions. The engine's own finish whenever another thread does, so these use the loop.
import type { Realm } from '../../realm/realm.ts';
import { bytesOf } from '../bytes.ts';
import { Response } from '../requests/response.ts';
import { parseMimeType } from '../text.ts';

type Compile = (source: unknown, ...options: unknown[]) => Promise<WebAssembly.Module>;

export function installWebAssembly(realm: Realm): void {
  const { WebAssembly: original, Promise: PagePromise, Object: PageObject } = realm.builtIns;

  const compile: Compile = (source, ...options) => {
    // The page may reuse its buffer as soon as the call returns.
    const bytes = bytesOf(source)?.slice();
    return realm.later('compiling WebAssembly', () => Reflect.construct(original.Module, [bytes, ...options]));
  };

  const compileStreaming: Compile = (source, ...options) =>
    PagePromise.resolve(source)
      .then((response) => checked(realm, response).bytes())
      .then((bytes) => compile(bytes, ...options));

  const instanceOf = (module: WebAssembly.Module, imports?: WebAssembly.Imports): Promise<WebAssembly.Instance> =>
    realm.later('instantiating WebAssembly', () => new original.Instance(module, imports));

  const withInstance = (compiled: Promise<WebAssembly.Module>, imports?: WebAssembly.Imports): Promise<object> =>
    compiled.then((module) =>
      instanceOf(module, imports).then((instance) => Object.assign(new PageObject(), { module, instance })),
    );

  // Under a test runner the original is Node's own, so it is copied and not changed.
  const copy: object = PageObject.defineProperties(new PageObject(), Object.getOwnPropertyDescriptors(original));
  realm.define({
    WebAssembly: Object.assign(copy, {
      compile,
      compileStreaming,
      instantiate: (source: object, imports?: WebAssembly.Imports, ...options: unknown[]) =>
        bytesOf(source) === undefined
          ? instanceOf(source, imports)
          : withInstance(compile(source, ...options), imports),
      instantiateStreaming: (source: unknown, imports?: WebAssembly.Imports, ...options: unknown[]) =>
        withInstance(compileStreaming(source, ...options), imports),
    }),
  });
}

function checked(realm: Realm, response: unknown): Response {
  if (!(response instanceof Response)) throw realm.error('TypeError', 'Streaming WebAssembly needs a Response.');
  if (!response.ok) throw realm.error('TypeError', `${response.url} has the status ${response.status}.`);
  const type = response.headers.get('content-type') ?? '';
  if (parseMimeType(type)?.essence !== 'application/wasm') {
    throw realm.error('TypeError', `${response.url} has the MIME type "${type}", not application/wasm.`);
  }
  return response;
}
