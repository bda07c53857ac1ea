// Keeps the browser's events from the page, to dispatch them again in their turn.

/**
 * `take` sees each event of the browser's own, and returns whether it keeps it. The listener is a capturing one, so it
 * comes before the page's, unless those capture too and were added earlier.
 */
export function intercept(target: EventTarget, types: readonly string[], take: (event: Event) => boolean): void {
  const listener = (event: Event): void => {
    if (event.isTrusted && take(event)) event.stopImmediatePropagation();
  };
  for (const type of types) target.addEventListener(type, listener, true);
}

/** Chromium remembers that an event was stopped, unless its target is a node. */
export function dispatchAgain(target: EventTarget, event: Event): void {
  event.initEvent(event.type, event.bubbles, event.cancelable);
  target.dispatchEvent(event);
}

/** Resolves at the first of these events. */
export function firstOf(target: EventTarget, types: readonly string[]): Promise<void> {
  return new Promise((resolve) => {
    const listener = (): void => {
      for (const type of types) target.removeEventListener(type, listener, true);
      resolve();
    };
    for (const type of types) target.addEventListener(type, listener, true);
  });
}
