// One end of a channel, with HTML's "port message queue". Ports, workers and their scopes each have one.
import type { Realm } from '../realm/realm.ts';
import { clone, type Cloned } from './clone.ts';
import { fireMessage } from './message-event.ts';

/** The last argument of `postMessage`, in either of its forms. */
export type Transfer = Iterable<unknown> | { transfer?: Iterable<unknown> } | null | undefined;

export function transferListOf(realm: Realm, transfer: Transfer): Iterable<unknown> {
  if (transfer === undefined || transfer === null) return [];
  if (typeof transfer !== 'object') throw realm.error('TypeError', 'What to transfer must be given in an array.');
  return Symbol.iterator in transfer ? transfer : (transfer.transfer ?? []);
}

export class Endpoint {
  #peer: Endpoint | undefined;
  /** Gets the events. Until there is one, the messages wait. */
  #receiver: EventTarget | undefined;
  readonly #queue: Cloned[] = [];

  /** `label` names a message that arrives here, for the error about a page that never settles. */
  constructor(
    private realm: Realm,
    private readonly label: string,
  ) {}

  entangle(peer: Endpoint): void {
    this.#peer = peer;
    peer.#peer = this;
  }

  post(value: unknown, transferList: Iterable<unknown>): void {
    const peer = this.#peer;
    // With nobody to receive it, a message is still checked and its buffers are detached.
    const message = clone(this.realm, peer?.realm ?? this.realm, value, transferList);
    if (peer === undefined) return;
    peer.#queue.push(message);
    peer.#schedule();
  }

  start(receiver: EventTarget): void {
    if (this.#receiver !== undefined) return;
    this.#receiver = receiver;
    this.#queue.forEach(() => this.#schedule());
  }

  /** The waiting messages move too. */
  moveTo(realm: Realm): void {
    this.realm = realm;
    this.#receiver = undefined;
  }

  /** What this end has sent still arrives. What it has not yet received is dropped. */
  close(): void {
    if (this.#peer !== undefined) this.#peer.#peer = undefined;
    this.#peer = undefined;
    this.#queue.length = 0;
  }

  #schedule(): void {
    if (this.#receiver !== undefined) this.realm.queueTask(this.label, () => this.#deliver());
  }

  #deliver(): void {
    if (this.#receiver === undefined || this.#queue.length === 0 || this.realm.isClosed) return;
    const message = this.#queue.shift()!;
    const { realm, data, transferred } = message;
    fireMessage(this.#receiver, realm === this.realm ? message : clone(realm, this.realm, data, transferred));
  }
}
