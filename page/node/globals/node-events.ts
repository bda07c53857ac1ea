// `Event`, `AbortSignal` and a few other classes exist twice, in Node and in jsdom. The globals stay Node's, and this
// lets the DOM take their instances.
import type { Global } from '../realm/environment.ts';
import { defineMembers } from '../realm/expose.ts';
import { countAsInstances } from './instances.ts';

const IN_BOTH = ['Event', 'CustomEvent', 'MessageEvent', 'EventTarget', 'DOMException'] as const;

/** It has what a subclass or the program has added to the event, such as `detail`. */
function copyOf(event: Event, scope: Global, window: Global): Event {
  const { type, bubbles, cancelable, composed } = event;
  const copy = new window[event instanceof scope.CustomEvent ? 'CustomEvent' : 'Event'](type, {
    bubbles,
    cancelable,
    composed,
  });
  for (let holder = event; holder !== scope.Event.prototype; holder = Object.getPrototypeOf(holder)) {
    for (const name of Object.getOwnPropertyNames(holder)) {
      if (Object.hasOwn(copy, name)) continue;
      Object.defineProperty(copy, name, {
        get: () => {
          const value: unknown = Reflect.get(event, name);
          return typeof value === 'function' && holder !== event && name !== 'constructor' ? value.bind(event) : value;
        },
        set: (value: unknown) => void Reflect.set(event, name, value),
      });
    }
  }
  return copy;
}

export function acceptNodeEvents(scope: Global, window: Global): void {
  const { prototype } = window.EventTarget;
  const { addEventListener, dispatchEvent } = prototype;
  const isNodes = (value: unknown, Class: { prototype: object }): boolean =>
    Object.prototype.isPrototypeOf.call(Class.prototype, value as object);

  defineMembers(prototype, {
    dispatchEvent(event: Event): boolean {
      if (!isNodes(event, scope.Event)) return dispatchEvent.call(this, event);
      const goesOn = dispatchEvent.call(this, copyOf(event, scope, window));
      if (!goesOn) event.preventDefault();
      return goesOn;
    },
    addEventListener(...args: Parameters<EventTarget['addEventListener']>): void {
      const [type, listener, options] = args;
      const { signal, capture, once, passive } = Object(options) as AddEventListenerOptions;
      if (signal === undefined || !isNodes(signal, scope.AbortSignal)) return addEventListener.apply(this, args);
      if (signal.aborted) return;
      addEventListener.call(this, type, listener, { capture, once, passive });
      signal.addEventListener('abort', () => this.removeEventListener(type, listener, { capture }), { once: true });
    },
  });
  Object.assign(scope, {
    addEventListener: prototype.addEventListener.bind(window),
    dispatchEvent: prototype.dispatchEvent.bind(window),
  });
  for (const name of IN_BOTH) countAsInstances(scope[name], window[name]);
}
