// What else tells the real time, or tells one machine from another.
import type { ClockScope } from './core/scope.ts';
import { BROWSER, MACHINE } from '../../clock/navigator.ts';
import { watchConstructor, wrapAccessor, wrapMethod } from '../wrap.ts';

/** A desktop browser's own name. Any other was chosen by the test, as when it emulates a phone, and is kept. */
const STOCK_USER_AGENT =
  /^Mozilla\/5\.0 \((X11|Windows|Macintosh)[^)]*\)( \(KHTML, like Gecko\)| (AppleWebKit|Gecko|(Headless)?Chrome|Firefox|Safari|Version|Edg)\/[\d.]+)+$/;

const TIMERS =
  'setTimeout clearTimeout setInterval clearInterval requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback';

/** It must come before the clock. */
export function keepRealTime({ global }: ClockScope): void {
  // The clock replaces `Date.now` in place. The rasterizer has kept the browser's class, and times its threads with it.
  const RealDate = global.Date;
  const PageDate = function (...args: unknown[]): Date {
    return Reflect.construct(RealDate, args, new.target);
  };
  global.Date = Object.defineProperties(
    PageDate,
    Object.getOwnPropertyDescriptors(RealDate),
  ) as unknown as DateConstructor;

  // Playwright polls with the page's timers, unless it finds the real ones here.
  const timers = TIMERS.split(' ').map((name) => [name, Reflect.get(global, name)?.bind(global)]);
  const { performance, Intl, AbortSignal } = global;
  const now = performance.now.bind(performance);
  const builtins = { ...Object.fromEntries(timers), performance: { now }, Intl, Date: RealDate, AbortSignal };
  if (!('__pwClock' in global))
    Object.defineProperty(global, '__pwClock', { value: { builtins }, writable: true, configurable: true });
}

/** It must come after the clock. */
export function pinTheRest(scope: ClockScope): void {
  const { global, loop } = scope;
  const { setTimeout, clearTimeout, AbortController } = global;
  // When a frame keeps its window for its first document, Firefox makes these objects anew.
  for (const object of [global.performance, global.crypto]) {
    Object.defineProperties(Object.getPrototypeOf(object), Object.getOwnPropertyDescriptors(object));
  }
  const navigators: object = Object.getPrototypeOf(global.navigator);
  const isStock = STOCK_USER_AGENT.test(global.navigator.userAgent);
  for (const [name, value] of Object.entries({ ...MACHINE, ...(isStock && BROWSER) })) {
    wrapAccessor(navigators, name, 'get', () => value);
  }
  // A page in Node has neither.
  for (const name of ['deviceMemory', ...(isStock ? ['userAgentData'] : [])]) Reflect.deleteProperty(navigators, name);

  wrapMethod(global.AbortSignal, 'timeout', (_, __, [delay]) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new global.DOMException('signal timed out', 'TimeoutError')), Number(delay));
    return controller.signal;
  });

  const scheduler = Reflect.get(global, 'Scheduler')?.prototype as object | undefined;
  wrapMethod(scheduler, 'yield', () => scope.later({ label: 'scheduler.yield' }, Promise.resolve()));
  wrapMethod(scheduler, 'postTask', (_, __, [callback, options]) => {
    const { delay, signal } = (options ?? {}) as { delay?: number; signal?: AbortSignal };
    return new global.Promise<void>((resolve, reject) => {
      signal?.throwIfAborted();
      const timer = setTimeout(resolve, delay);
      signal?.addEventListener('abort', () => (clearTimeout(timer), reject(signal.reason)));
    }).then(() => (callback as () => unknown)());
  });

  wrapMethod(global.Performance.prototype, 'mark', (call, _, [name, options]) =>
    call([name, { startTime: loop.now, ...(options as object) }]),
  );
  wrapMethod(global.Performance.prototype, 'measure', (call, _, [name, from, to]) => {
    const options = (typeof from === 'object' ? { ...from } : { start: from, end: to }) as PerformanceMeasureOptions;
    if (options.start === undefined || options.duration === undefined) options.end ??= loop.now;
    return call([name, options]);
  });

  // As in Node, no picture depends on when the garbage collector runs.
  const targets = new WeakMap<object, unknown>();
  watchConstructor<object>(global, 'WeakRef', (reference, [target]) => void targets.set(reference, target));
}
