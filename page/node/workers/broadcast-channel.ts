// `BroadcastChannel`, which reaches a page and its workers, and never another page.
import type { Environment } from '../realm/environment.ts';
import { defineEventHandlers } from '../realm/expose.ts';
import type { Realm } from '../realm/realm.ts';
import { clone } from './clone.ts';
import { fireMessage } from './message-event.ts';

/** Each page's open channels, oldest first. */
const OPEN = new WeakMap<Environment, Map<EventTarget, { name: string; realm: Realm }>>();

export function installBroadcastChannel(realm: Realm): void {
  const { environment } = realm;
  if (!OPEN.has(environment)) OPEN.set(environment, new Map());
  const open = OPEN.get(environment)!;

  class BroadcastChannel extends realm.EventTarget {
    readonly #name: string;

    constructor(name: unknown) {
      super();
      this.#name = `${name}`;
      open.set(this, { name: this.#name, realm });
    }

    get name(): string {
      return this.#name;
    }

    postMessage(value: unknown): void {
      if (!open.has(this)) throw realm.error('InvalidStateError', 'The BroadcastChannel is closed.');
      const { data } = clone(realm, realm, value);
      for (const [channel, { name, realm: target }] of open) {
        if (channel === this || name !== this.#name) continue;
        target.queueTask('a message to a BroadcastChannel', () => {
          if (open.has(channel)) fireMessage(channel, clone(realm, target, data), { origin: environment.site.origin });
        });
      }
    }

    close(): void {
      open.delete(this);
    }
  }

  defineEventHandlers(BroadcastChannel.prototype, 'message', 'messageerror');
  realm.define({ BroadcastChannel });
  realm.onClose(() => open.forEach((owner, channel) => owner.realm === realm && open.delete(channel)));
}
