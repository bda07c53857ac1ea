// Makes the loading of the document the loop's first task, as it is in Node. Timers and results come after it.
import { firstOf, intercept } from '../core/events.ts';
import type { ClockScope } from '../core/scope.ts';

/** Each script that loads may add another, and the `load` event waits for them only so long. */
const MOST_LOADS = 10_000;

export function orderDocument(scope: ClockScope): void {
  const { global, loop } = scope;
  // `document.open` starts the loading again.
  scope.check('moment', () =>
    global.document.readyState === 'complete'
      ? undefined
      : scope.wait({ label: 'the document' }, firstOf(global.document, ['readystatechange'])),
  );
  if (global.document.readyState === 'complete') return;
  const loads: (() => Promise<void>)[] = (scope.pendingLoads = []);
  const held: Event[] = [];
  const { promise: loaded, resolve } = Promise.withResolvers<void>();

  // The events of images and added scripts come in order, and before the window's.
  intercept(global, ['load', 'pageshow'], (event) => {
    if (event.type === 'load' && loads.length === 0) scope.pendingLoads = undefined;
    return scope.pendingLoads !== undefined && held.push(event) > 0;
  });
  // A load that is stopped ends with no `load` event.
  global.document.addEventListener(
    'readystatechange',
    () => global.document.readyState === 'complete' && resolve(),
    true,
  );

  loop.queueTask('the document', async () => {
    const work = {
      get label(): string {
        const images = [...global.document.images].filter(({ complete }) => !complete).map(({ src }) => src);
        return `the load event of ${global.location.href}${images.length > 0 ? `, which waits for ${images.join(', ')}` : ''}`;
      },
    };
    await scope.wait(work, loaded);
    await loop.runMicrotasks();
    for (let count = 0; count < MOST_LOADS && loads.length > 0; count++) {
      await loads.shift()!();
      await loop.runMicrotasks();
    }
    scope.pendingLoads = undefined;
    for (const run of loads) scope.queueLoad('a load', run);
    // Chromium cannot dispatch one of a window's events again.
    for (const { type } of held) {
      global.dispatchEvent(type === 'load' ? new global.Event(type) : new global.PageTransitionEvent(type));
      await loop.runMicrotasks();
    }
  });
}
