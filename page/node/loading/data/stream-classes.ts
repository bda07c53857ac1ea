// The Streams Standard's classes. Node's would hand a page the promises, errors and buffers of our own realm, and
// differ between its versions. So each realm runs the standard's reference code, when it first needs a stream.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Realm } from '../../realm/realm.ts';

const NAMES = [
  'ByteLengthQueuingStrategy',
  'CountQueuingStrategy',
  'ReadableByteStreamController',
  'ReadableStream',
  'ReadableStreamBYOBReader',
  'ReadableStreamBYOBRequest',
  'ReadableStreamDefaultController',
  'ReadableStreamDefaultReader',
  'TransformStream',
  'TransformStreamDefaultController',
  'WritableStream',
  'WritableStreamDefaultController',
  'WritableStreamDefaultWriter',
] as const;

type StreamClasses = Pick<typeof globalThis, (typeof NAMES)[number]>;

const LOADED = new WeakMap<Realm, StreamClasses>();
let source: string | undefined;

function streamClassesOf(realm: Realm): StreamClasses {
  if (!LOADED.has(realm)) {
    source ??= readFileSync(createRequire(import.meta.url).resolve('web-streams-polyfill'), 'utf8');
    const RealmFunction = realm.builtIns.Object.constructor as FunctionConstructor;
    const classes = {} as StreamClasses;
    new RealmFunction('exports', 'module', 'Promise', source)(classes, {}, realm.builtIns.Promise);
    LOADED.set(realm, classes);
  }
  return LOADED.get(realm)!;
}

export function installStreamClasses(realm: Realm): void {
  for (const name of NAMES) {
    realm.definedNames.add(name);
    Object.defineProperty(realm.global, name, {
      get: () => streamClassesOf(realm)[name],
      set: (value: unknown) => Object.defineProperty(realm.global, name, { value, writable: true }),
      enumerable: false,
      configurable: true,
    });
  }
}

/** Also for a stream from a page's own polyfill. */
export function isReadableStream(value: unknown): value is ReadableStream<Uint8Array> {
  return Object.prototype.toString.call(value) === '[object ReadableStream]';
}

/** Whether it has been read from or cancelled. The standard gives that no public name. */
export function isDisturbed(stream: ReadableStream): boolean {
  return Reflect.get(stream, '_disturbed') === true;
}

/** A byte stream that has all of its bytes ready for the first read. */
export function streamOf(realm: Realm, bytes: Uint8Array, signal?: AbortSignal): ReadableStream<Uint8Array> {
  return new (streamClassesOf(realm).ReadableStream)({
    type: 'bytes',
    async pull(controller) {
      await realm.later('reading a stream', () => undefined);
      if (signal?.aborted) throw signal.reason;
      if (bytes.length > 0) controller.enqueue(new realm.builtIns.Uint8Array(bytes));
      controller.close();
      controller.byobRequest?.respond(0);
    },
  });
}

export function transformStream<In, Out>(realm: Realm, transformer: Transformer<In, Out>): TransformStream<In, Out> {
  return new (streamClassesOf(realm).TransformStream)(transformer);
}
