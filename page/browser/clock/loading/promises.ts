// The browser's functions that do their work on another thread and give a promise, or call back.
import { firstOf } from '../core/events.ts';
import type { ClockScope } from '../core/scope.ts';
import { wrapAccessor, wrapMethod } from '../../wrap.ts';

/** By where they are, from the global object. */
const PROMISING: Record<string, string> = {
  globalThis: 'createImageBitmap',
  WebAssembly: 'compile instantiate',
  ImageDecoder: 'isTypeSupported',
  VideoDecoder: 'isConfigSupported',
  'AudioDecoder.prototype': 'flush',
  'AudioEncoder.prototype': 'flush',
  'Blob.prototype': 'arrayBuffer bytes text',
  'Cache.prototype': 'add addAll delete keys match matchAll',
  'CacheStorage.prototype': 'delete has keys match open',
  'FontFace.prototype': 'load',
  'FontFaceSet.prototype': 'load',
  'HTMLImageElement.prototype': 'decode',
  'IDBFactory.prototype': 'databases',
  'OfflineAudioContext.prototype': 'startRendering',
  'OffscreenCanvas.prototype': 'convertToBlob',
  'StorageManager.prototype': 'estimate getDirectory',
  'SubtleCrypto.prototype':
    'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
  'VideoDecoder.prototype': 'flush',
  'VideoEncoder.prototype': 'flush',
  'VideoFrame.prototype': 'copyTo',
  'Worklet.prototype': 'addModule',
};

export function orderPromises(scope: ClockScope): void {
  const { global } = scope;
  for (const [path, names] of Object.entries(PROMISING)) {
    const holder = path.split('.').reduce<object | undefined>((outer, key) => outer && Reflect.get(outer, key), global);
    for (const name of names.split(' ')) {
      const label = `${path}.${name}`.replace(/^globalThis\.|\.prototype/, '');
      wrapMethod<object, Promise<unknown>>(holder, name, (call) => scope.later({ label }, call()));
    }
  }
  // Its data may be a stream that later tasks fill.
  wrapMethod<ImageDecoder, Promise<unknown>>(global.ImageDecoder?.prototype, 'decode', (call, { completed }) =>
    completed.then(() => scope.later({ label: 'ImageDecoder.decode' }, call())),
  );
  orderCallbacks(scope);
  awaitFonts(scope);
  awaitDatabases(scope);
}

function orderCallbacks(scope: ClockScope): void {
  const { global } = scope;
  wrapMethod(global.HTMLCanvasElement?.prototype, 'toBlob', (call, _, [callback, ...options]) => {
    if (typeof callback !== 'function') return call();
    const { promise, resolve } = Promise.withResolvers();
    call([resolve, ...options]);
    void scope.later({ label: 'toBlob' }, promise).then((blob) => scope.call(() => callback(blob)));
  });
  wrapMethod<BaseAudioContext, Promise<AudioBuffer>>(
    global.BaseAudioContext?.prototype,
    'decodeAudioData',
    (call, _, [data, ...callbacks]) => {
      const decoded = scope.later({ label: 'decodeAudioData' }, call([data]));
      const [onDone, onError] = callbacks.map((callback) =>
        typeof callback === 'function' ? (result: unknown) => scope.call(() => callback(result)) : undefined,
      );
      if (onDone !== undefined || onError !== undefined) void decoded.then(onDone, onError);
      return decoded;
    },
  );
}

/** A font of a style sheet loads when text first uses it, and no function is called for that. */
function awaitFonts(scope: ClockScope): void {
  const { global } = scope;
  const fonts = (): FontFaceSet | undefined => global.document?.fonts ?? Reflect.get(global, 'fonts');
  const work = { label: 'a font' };
  const loading = (): Promise<FontFace>[] =>
    [...(fonts() ?? [])].filter(({ status }) => status === 'loading').map(({ loaded }) => loaded);
  scope.check('moment', () => {
    const faces = fonts()?.status === 'loading' ? loading() : [];
    return faces.length === 0 ? undefined : scope.wait(work, Promise.allSettled(faces));
  });
  // Chromium would make it wait for a real frame.
  const prototype: FontFaceSet | undefined = fonts() && Object.getPrototypeOf(fonts());
  wrapAccessor(prototype, 'ready', 'get', (_, set) => {
    global.document?.documentElement?.getBoundingClientRect();
    return scope.later(
      work,
      Promise.allSettled(loading()).then(() => set),
    );
  });
}

/** A transaction is active only while the browser dispatches its events, so those cannot wait. Time waits for them. */
function awaitDatabases(scope: ClockScope): void {
  const { global, loop } = scope;
  const awaitEnd = (target: EventTarget, types: string[]): EventTarget => {
    const [work, end] = [{ label: 'IndexedDB' }, firstOf(target, types)];
    loop.queueTask(work.label, async () => void (await scope.wait(work, end)));
    return target;
  };
  for (const name of ['open', 'deleteDatabase']) {
    wrapMethod<IDBFactory, EventTarget>(global.IDBFactory?.prototype, name, (call) =>
      awaitEnd(call(), ['success', 'error', 'blocked']),
    );
  }
  wrapMethod<IDBDatabase, EventTarget>(global.IDBDatabase?.prototype, 'transaction', (call) =>
    awaitEnd(call(), ['complete', 'abort']),
  );
}
