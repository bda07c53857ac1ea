// `MessageChannel` and `MessagePort`.
import { TRANSFER, type Transferable } from '../realm/cloneable.ts';
import { defineEventHandlers } from '../realm/expose.ts';
import type { Realm } from '../realm/realm.ts';
import { Endpoint, type Transfer, transferListOf } from './endpoint.ts';
import { PORTS } from './message-event.ts';

const LABEL = 'a message to a MessagePort';

const CLASSES = new WeakMap<Realm, new (endpoint: Endpoint) => EventTarget>();

export function installPorts(realm: Realm): void {
  class MessagePort extends realm.EventTarget implements Transferable {
    #endpoint: Endpoint;
    #isDetached = false;

    constructor(endpoint: Endpoint) {
      if (!(endpoint instanceof Endpoint)) throw realm.error('TypeError', 'Illegal constructor');
      super();
      this.#endpoint = endpoint;
      PORTS.add(this);
    }

    postMessage(value: unknown, transfer?: Transfer): void {
      const list = [...transferListOf(realm, transfer)];
      if (list.includes(this)) throw realm.error('DataCloneError', 'A MessagePort cannot be sent through itself.');
      this.#endpoint.post(value, list);
    }

    start(): void {
      this.#endpoint.start(this);
    }

    close(): void {
      this.#endpoint.close();
    }

    [TRANSFER](target: Realm): object {
      if (this.#isDetached) throw realm.error('DataCloneError', 'The MessagePort has already been transferred.');
      const endpoint = this.#endpoint;
      this.#isDetached = true;
      this.#endpoint = new Endpoint(realm, LABEL);
      endpoint.moveTo(target);
      return new (CLASSES.get(target)!)(endpoint);
    }
  }

  defineEventHandlers(MessagePort.prototype, 'message', 'messageerror');
  // Setting `onmessage` starts a port, and `addEventListener` does not.
  const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage')!;
  Object.defineProperty(MessagePort.prototype, 'onmessage', {
    set(this: MessagePort, handler: unknown) {
      set!.call(this, handler);
      this.start();
    },
  });

  class MessageChannel {
    readonly #ports: MessagePort[];

    constructor() {
      const ends = [new Endpoint(realm, LABEL), new Endpoint(realm, LABEL)];
      ends[0].entangle(ends[1]);
      this.#ports = ends.map((end) => new MessagePort(end));
    }

    get port1(): EventTarget {
      return this.#ports[0];
    }

    get port2(): EventTarget {
      return this.#ports[1];
    }
  }

  CLASSES.set(realm, MessagePort);
  realm.define({ MessageChannel, MessagePort });
}
