// The APIs that only a server can answer. Each is a fault, and then fails as it does in a browser that is offline.
import type { WindowRealm } from '../../document/window-realm.ts';
import type { Global } from '../../realm/environment.ts';
import { defineEventHandlers, defineMembers } from '../../realm/expose.ts';
import type { Realm } from '../../realm/realm.ts';
import { defineStates } from '../progress.ts';
import { resolveUrl } from '../urls.ts';

/** RFC 6455's code for a connection that ended with no closing frame. */
const ABNORMAL_CLOSURE = 1006;

export function installSockets(realm: Realm): void {
  const { site, window } = realm.environment;

  class WebSocket extends realm.EventTarget {
    readonly url: string;
    readonly protocol = '';
    readonly extensions = '';
    readonly bufferedAmount = 0;
    binaryType = 'blob';
    #state = 0;

    constructor(url: unknown) {
      super();
      this.url = resolveUrl(realm, url, 'SyntaxError').replace(/^http/, 'ws');
      site.refuse(this.url, 'A WebSocket');
      realm.queueTask('a WebSocket', () => {
        this.#state = 3;
        realm.fire(this, 'error');
        this.dispatchEvent(new window.CloseEvent('close', { code: ABNORMAL_CLOSURE }));
      });
    }

    get readyState(): number {
      return this.#state;
    }

    send(): void {
      if (this.#state === 0) throw realm.error('InvalidStateError', 'The WebSocket is still connecting.');
    }

    close(): void {
      this.#state = Math.max(this.#state, 2);
    }
  }

  class EventSource extends realm.EventTarget {
    readonly url: string;
    readonly withCredentials: boolean;
    #state = 0;

    constructor(url: unknown, init?: EventSourceInit) {
      super();
      this.url = resolveUrl(realm, url, 'SyntaxError');
      this.withCredentials = Boolean(init?.withCredentials);
      site.refuse(this.url, 'An EventSource');
      realm.queueTask('an EventSource', () => {
        if (this.#state !== 0) return;
        this.#state = 2;
        realm.fire(this, 'error');
      });
    }

    get readyState(): number {
      return this.#state;
    }

    close(): void {
      this.#state = 2;
    }
  }

  defineStates(WebSocket, 'CONNECTING', 'OPEN', 'CLOSING', 'CLOSED');
  defineStates(EventSource, 'CONNECTING', 'OPEN', 'CLOSED');
  defineEventHandlers(WebSocket.prototype, 'open', 'message', 'error', 'close');
  defineEventHandlers(EventSource.prototype, 'open', 'message', 'error');
  realm.define({ WebSocket, EventSource });
}

/** What only a window has: `sendBeacon`, and frames. */
export function installWindowSockets(realm: WindowRealm): void {
  defineMembers(realm.global.navigator, {
    sendBeacon(url: unknown): boolean {
      realm.environment.site.refuse(resolveUrl(realm, url, 'TypeError'), 'A beacon');
      return false;
    },
  });
  const { fetch, XMLHttpRequest, WebSocket } = realm.global;
  lendToFrames(realm.global, { fetch, XMLHttpRequest, WebSocket }, new WeakSet([realm.global]));
  // That covers `frames[0]` too.
  realm.watcher.onConnected('iframe', (frame) => void (frame as HTMLIFrameElement).contentWindow);
}

/** The DOM library gives each frame a new window with its own classes, which would open real sockets. */
function lendToFrames(window: Global, apis: object, seen: WeakSet<object>): void {
  const { prototype } = window.HTMLIFrameElement;
  const windowOf = Object.getOwnPropertyDescriptor(prototype, 'contentWindow')!.get!;
  for (const name of ['contentWindow', 'contentDocument']) {
    const { get } = Object.getOwnPropertyDescriptor(prototype, name)!;
    Object.defineProperty(prototype, name, {
      get(this: HTMLIFrameElement) {
        const inner = windowOf.call(this) as Global | null | undefined;
        if (inner?.HTMLIFrameElement !== undefined && !seen.has(inner)) {
          seen.add(Object.assign(inner, apis));
          if (inner.HTMLIFrameElement.prototype !== prototype) lendToFrames(inner, apis, seen);
        }
        return get!.call(this);
      },
    });
  }
}
