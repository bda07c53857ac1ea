// Gives each message its place among the page's tasks. The browser carries the message, and this carries word of it.
// Each end of a channel has an address, which stays the same when a port is transferred.
import type { EventLoop } from '../../../clock/event-loop.ts';

/** Dispatches the next message, given the addresses of the ports in it. With null, any that has come unannounced. */
export type Receiver = (ports: Addresses | null) => Promise<void>;

/** A port that the page did not make on the clock has none. */
export type Addresses = (string | undefined)[];

export interface Router {
  /** A message is on its way. */
  announce(address: string, label: string, ports: Addresses): void;
  /** The same for all the other addresses that have the sender's prefix. */
  broadcast(sender: string, prefix: string): void;
  /** A message has come that may have been sent from outside the clock, as by a frame of another origin. */
  inquire(address: string): void;
  /** Until an address has a receiver, its messages wait. */
  listen(address: string, receiver: Receiver | undefined): void;
}

interface Announced {
  label: string;
  ports: Addresses;
}

export class PageRouter implements Router {
  readonly #receivers = new Map<string, Receiver>();
  readonly #announced = new Map<string, Announced[]>();

  constructor(private readonly loop: EventLoop) {}

  announce(address: string, label: string, ports: Addresses): void {
    if (!this.#announced.has(address)) this.#announced.set(address, []);
    this.#announced.get(address)!.push({ label, ports });
    if (this.#receivers.has(address)) this.#schedule(address, label);
  }

  broadcast(sender: string, prefix: string): void {
    for (const address of this.#receivers.keys()) {
      if (address !== sender && address.startsWith(prefix))
        this.announce(address, 'a message to a BroadcastChannel', []);
    }
  }

  inquire(address: string): void {
    this.loop.queueTask('a message', () =>
      this.#announced.has(address) ? undefined : this.#receivers.get(address)?.(null),
    );
  }

  listen(address: string, receiver: Receiver | undefined): void {
    if (receiver === undefined) return void this.#receivers.delete(address);
    this.#receivers.set(address, receiver);
    for (const { label } of this.#announced.get(address) ?? []) this.#schedule(address, label);
  }

  #schedule(address: string, label: string): void {
    this.loop.queueTask(label, () => {
      const [receiver, messages] = [this.#receivers.get(address), this.#announced.get(address)];
      if (receiver === undefined || messages === undefined) return;
      if (messages.length === 1) this.#announced.delete(address);
      return receiver(messages.shift()!.ports);
    });
  }
}
