// `MessageEvent`. The DOM library's own cannot carry our ports.
import type { Realm } from '../realm/realm.ts';
import type { Cloned } from './clone.ts';

interface Details {
  data: unknown;
  origin: string;
  lastEventId: string;
  source: unknown;
  ports: readonly unknown[];
}

const CLASSES = new WeakMap<Realm, new (type: string, init: Partial<Details>) => Event>();

/** The `MessagePort` objects of all realms. */
export const PORTS = new WeakSet<object>();

export function fireMessage(target: EventTarget, { realm, data, transferred }: Cloned, more?: Partial<Details>): void {
  const ports = transferred.filter((object) => PORTS.has(object));
  target.dispatchEvent(new (CLASSES.get(realm)!)('message', { data, ports, ...more }));
}

export function installMessageEvent(realm: Realm): void {
  const detailsOf = ({
    data = null,
    origin = '',
    lastEventId = '',
    source = null,
    ports = [],
  }: Partial<Details>): Details => ({
    data,
    origin: `${origin}`,
    lastEventId: `${lastEventId}`,
    source,
    ports: Object.freeze(realm.builtIns.Array.from(ports)),
  });

  class MessageEvent extends realm.environment.window.Event {
    #details: Details;

    constructor(type: string, init?: (Partial<Details> & EventInit) | null) {
      super(type, init ?? {});
      this.#details = detailsOf(init ?? {});
    }

    static {
      for (const name of Object.keys(detailsOf({})) as (keyof Details)[]) {
        Object.defineProperty(this.prototype, name, {
          get(this: MessageEvent) {
            return this.#details[name];
          },
          enumerable: true,
          configurable: true,
        });
      }
    }

    initMessageEvent(type: string, bubbles?: boolean, cancelable?: boolean, ...rest: unknown[]): void {
      const [data, origin, lastEventId, source, ports] = rest;
      this.initEvent(type, bubbles, cancelable);
      this.#details = detailsOf({ data, origin, lastEventId, source, ports } as Partial<Details>);
    }
  }

  CLASSES.set(realm, MessageEvent);
  realm.define({ MessageEvent });
}
