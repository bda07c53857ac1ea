// In the browser: notices when the page starts work that takes real time, for which the virtual clock must wait.
// Requests are left out, since Playwright reports those.
import type { EventLoop } from '../../../page/clock/event-loop.ts';
import { wrapMethod } from './wrap.ts';

const STARTERS: [holder: object, methods: string[]][] = [
  [window, ['fetch', 'createImageBitmap', 'postMessage']],
  [WebAssembly, ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']],
  [Blob.prototype, ['arrayBuffer', 'bytes', 'stream', 'text']],
  [FileReader.prototype, ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']],
  [FontFace.prototype, ['load']],
  [FontFaceSet.prototype, ['load']],
  [HTMLCanvasElement.prototype, ['toBlob']],
  [HTMLImageElement.prototype, ['decode']],
  [IntersectionObserver.prototype, ['observe']],
  [MessagePort.prototype, ['postMessage']],
  [OffscreenCanvas.prototype, ['convertToBlob']],
  [ResizeObserver.prototype, ['observe']],
  [Worker.prototype, ['postMessage']],
  [XMLHttpRequest.prototype, ['send']],
];

/** The browser calls observers in its real frames. This hands their entries over in the next virtual one. */
function deferObservers(loop: EventLoop): void {
  const due: (() => void)[] = [];
  loop.onFrame('observers', () => due.splice(0).forEach((deliver) => queueMicrotask(deliver)));
  for (const name of ['ResizeObserver', 'IntersectionObserver'] as const) {
    const construct: ProxyHandler<typeof ResizeObserver>['construct'] = (Observer, [callback, options], Subclass) => {
      const defer = (entries: unknown, observer: unknown): void => {
        due.push(() => callback.call(observer, entries, observer));
        loop.requestFrame();
      };
      return Reflect.construct(Observer, [defer, options], Subclass);
    };
    Reflect.set(window, name, new Proxy(window[name], { construct }));
  }
}

/** The result says whether any such work has started since it was last called. */
export function watchRealWork(loop: EventLoop): () => boolean {
  let hasStarted = true;
  const note = (call: () => unknown): unknown => {
    hasStarted = true;
    return call();
  };
  for (const [holder, methods] of STARTERS) for (const name of methods) wrapMethod(holder, name, note);
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'src')!;
  wrapMethod(source, 'set', note);
  Object.defineProperty(HTMLImageElement.prototype, 'src', source);
  window.Worker = new Proxy(Worker, { construct: (...args) => note(() => Reflect.construct(...args)) as Worker });
  deferObservers(loop);

  return () => {
    const result = hasStarted;
    hasStarted = false;
    return result;
  };
}
