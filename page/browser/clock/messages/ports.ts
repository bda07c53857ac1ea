// Messages through ports and between windows. The browser delivers each at once, and the page gets it in its turn.
import { dispatchAgain, intercept } from '../core/events.ts';
import type { Addresses } from '../core/router.ts';
import type { ClockScope } from '../core/scope.ts';
import { interfaceOf, watchConstructor, wrapAccessor, wrapMethod } from '../../wrap.ts';

const MESSAGES = ['message', 'messageerror'];

/** A message that has had no turn after this many milliseconds may have been sent from outside the clock. */
const INQUIRE_AFTER = 50;

/** The two ends of a channel differ in their last character. */
const peerOf = (address: string): string => address.slice(0, -1) + (address.endsWith('0') ? '1' : '0');

interface End {
  address: string;
  readonly arrived: Event[];
  onArrival?(): void;
  isStarted: boolean;
  /** How many messages were dispatched before they were announced. */
  early: number;
}

/** The ends of channels that are in one scope: ports, `Worker` objects, and a worker's own global object. */
export class Channels {
  readonly #ends = new WeakMap<object, End>();
  #count = 0;

  constructor(private readonly scope: ClockScope) {}

  /** The addresses of a new channel's ends. */
  create(): [string, string] {
    const name = `${this.scope.name}:${++this.#count}:`;
    return [`${name}0`, `${name}1`];
  }

  adopt(target: EventTarget, address: string): void {
    (this.#ends.get(target) ?? this.hold(target)).address = address;
  }

  /** From now on the target's messages are held. */
  hold(target: EventTarget): End {
    const { scope } = this;
    const end: End = { address: '', arrived: [], isStarted: false, early: 0 };
    this.#ends.set(target, end);
    intercept(target, MESSAGES, (event) => {
      if (this.#ends.get(target) !== end) return false;
      end.arrived.push(event);
      if (end.onArrival !== undefined) end.onArrival();
      else if (/^(MessagePort|BroadcastChannel)$/.test(interfaceOf(target))) {
        scope.real.after(INQUIRE_AFTER, () => end.arrived.includes(event) && scope.clock.router.inquire(end.address));
      }
      return true;
    });
    return end;
  }

  start(target: EventTarget): void {
    const end = this.#ends.get(target);
    if (end === undefined || end.isStarted) return;
    end.isStarted = true;
    this.scope.clock.router.listen(end.address, (ports) => this.#receive(target, end, ports));
  }

  /** For an end that was closed, or transferred. Returns its address. */
  release(target: unknown): string | undefined {
    const end = this.#ends.get(target as object);
    if (end === undefined) return undefined;
    this.#ends.delete(target as object);
    end.onArrival?.();
    if (end.isStarted) this.scope.clock.router.listen(end.address, undefined);
    return end.address;
  }

  /** Call it after the browser's `postMessage`, with that one's second argument. */
  announce(sender: object, label: string, transfer: unknown): void {
    const list = (Symbol.iterator in Object(transfer) ? transfer : Object(transfer).transfer) as
      Iterable<unknown> | undefined;
    const ports = [...(list ?? [])].filter((item) => interfaceOf(item) === 'MessagePort');
    const addresses = ports.map((port) => this.release(port));
    const end = this.#ends.get(sender);
    if (end !== undefined) this.scope.clock.router.announce(peerOf(end.address), label, addresses);
  }

  async #receive(target: EventTarget, end: End, ports: Addresses | null): Promise<void> {
    if (ports !== null && end.early > 0) return void end.early--;
    if (ports !== null && end.arrived.length === 0 && this.#ends.has(target)) {
      // The browser drops a broadcast for a channel that another thread has only just opened.
      const work =
        interfaceOf(target) === 'BroadcastChannel'
          ? { label: 'a broadcast', mayBeEndless: true }
          : { label: 'a message' };
      await this.scope.wait(work, new Promise<void>((resolve) => (end.onArrival = resolve)));
      end.onArrival = undefined;
    }
    const event = end.arrived.shift() as MessageEvent | undefined;
    if (event === undefined || !this.#ends.has(target) || this.scope.isClosed) return;
    if (ports === null) end.early++;
    for (const [at, address] of ports?.entries() ?? []) {
      if (address !== undefined && at < event.ports.length) this.adopt(event.ports[at], address);
    }
    dispatchAgain(target, event);
  }
}

export function orderPorts(scope: ClockScope, channels: Channels): void {
  const { global } = scope;
  const { prototype } = global.MessagePort;
  watchConstructor<MessageChannel>(global, 'MessageChannel', ({ port1, port2 }) => {
    const [first, second] = channels.create();
    channels.adopt(port1, first);
    channels.adopt(port2, second);
  });
  wrapMethod(
    prototype,
    'postMessage',
    (call, port, [, transfer]) => (call(), channels.announce(port, 'a message to a port', transfer)),
  );
  wrapMethod(prototype, 'start', (call, port) => (call(), channels.start(port)));
  wrapAccessor(prototype, 'onmessage', 'set', (call, port) => (call(), channels.start(port)));
  wrapMethod(prototype, 'close', (call, port) => void (call(), channels.release(port)));
}

export function orderBroadcasts(scope: ClockScope, channels: Channels): void {
  const { global } = scope;
  const { prototype } = global.BroadcastChannel;
  const addresses = new WeakMap<BroadcastChannel, string>();
  const prefixOf = ({ name }: BroadcastChannel): string => JSON.stringify(name);
  watchConstructor<BroadcastChannel>(global, 'BroadcastChannel', (channel) => {
    addresses.set(channel, prefixOf(channel) + channels.create()[0]);
    channels.adopt(channel, addresses.get(channel)!);
    channels.start(channel);
  });
  wrapMethod(prototype, 'postMessage', (call, channel) => {
    call();
    if (addresses.has(channel)) scope.clock.router.broadcast(addresses.get(channel)!, prefixOf(channel));
  });
  wrapMethod(prototype, 'close', (call, channel) => void (call(), channels.release(channel)));
}

/** A wrapped `postMessage` would change a message's `source`. One from this thread arrives before the next task anyway. */
export function orderWindowMessages(scope: ClockScope): void {
  const { global } = scope;
  intercept(global, MESSAGES, (event) => {
    // The document's `load` event may depend on it, through a frame.
    if (global.document.readyState !== 'complete' && (event as MessageEvent).source !== global) return false;
    // Chromium cannot dispatch one of a window's events again.
    const { data, origin, source, ports } = event as MessageEvent;
    const copy = new global.MessageEvent(event.type, { data, origin, source, ports: [...ports] });
    scope.queueTask('a message to the window', () => global.dispatchEvent(copy));
    return true;
  });
}
