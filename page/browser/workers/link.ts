// Calls between our code in a worker and in its parent. They go among the page's own messages, and so keep their order
// with those, but the page never sees them.
import { messageOf } from '../../../support/messages.ts';
import type { Agent } from '../agent.ts';

/** A `Worker`, or inside one, its global scope. */
export type Endpoint = Pick<Worker, 'postMessage' | 'addEventListener'>;

const KEY = 'exact-gl link';

type Packet = { id: number } & ({ name: string; args: unknown[] } | { result: unknown } | { error: string });

export class WorkerEnded extends Error {}

export class Link {
  readonly #post: (message: unknown) => void;
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #endListeners: (() => void)[] = [];
  #lastId = 0;
  isEnded = false;

  /** `post` is the browser's own `postMessage` of the endpoint. */
  constructor(
    private readonly agent: Agent,
    endpoint: Endpoint,
    post: (message: unknown) => void,
  ) {
    this.#post = post;
    const receive = (event: MessageEvent): void => {
      const packet = (event.data as Record<string, Packet | undefined> | null | undefined)?.[KEY];
      if (packet === undefined) return;
      event.stopImmediatePropagation();
      void this.#receive(packet);
    };
    endpoint.addEventListener('message', receive, { capture: true });
  }

  /** Runs the other side's handler of that name. It rejects with `WorkerEnded` if the worker ends first. */
  call<Result>(name: string, ...args: unknown[]): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.isEnded) throw new WorkerEnded('The worker has ended.');
      const id = ++this.#lastId;
      this.#send({ id, name, args });
      this.#waiting.set(id, { resolve, reject });
    });
  }

  /** The same with no answer. */
  tell(name: string, ...args: unknown[]): void {
    if (!this.isEnded) this.#send({ id: 0, name, args });
  }

  onEnd(listener: () => void): void {
    this.#endListeners.push(listener);
  }

  /** The worker was terminated, has closed itself, or could not start. */
  end(): void {
    this.isEnded = true;
    for (const { reject } of this.#waiting.values()) reject(new WorkerEnded('The worker has ended.'));
    this.#waiting.clear();
    for (const listener of this.#endListeners.splice(0)) listener();
  }

  #send(packet: Packet): void {
    this.#post({ [KEY]: packet });
  }

  async #receive(packet: Packet): Promise<void> {
    const { id } = packet;
    if ('name' in packet) {
      const run = (): unknown => this.agent.handlers.get(packet.name)!(this, ...(packet.args as never[]));
      if (id === 0) return void run();
      try {
        this.#send({ id, result: await run() });
      } catch (error) {
        this.#send({ id, error: messageOf(error) });
      }
      return;
    }
    const caller = this.#waiting.get(id);
    this.#waiting.delete(id);
    if ('error' in packet) caller?.reject(new Error(packet.error));
    else caller?.resolve(packet.result);
  }
}
