// Has a child process answer requests, and replaces it when it crashes, hangs or is spent. So one request fails, and
// the run goes on.
//
// The child sends one message when it is ready, and then one reply to each request, in order.
import type { Serializable } from 'node:child_process';
import { messageOf } from '../messages.ts';
import { Child, type ChildOptions } from './child.ts';

export interface SupervisorOptions<Reply, Ready> extends ChildOptions {
  /** The time limits for getting ready and for each reply. By default there are none. */
  startSeconds?: number;
  replySeconds?: number;
  /** Why a child that sent this as its first message cannot serve. It is the cause of the `StartFailure`. */
  refusalIn?(ready: Ready): Error | undefined;
  /** Whether the child that gave this reply must give no more, because it has grown large, say. */
  isSpent?(reply: Reply): boolean;
}

/** No child got ready, so the request is not to blame. */
export class StartFailure extends Error {
  override name = 'StartFailure';
}

interface Pending<Request, Reply> {
  request: Request;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

export class Supervisor<Request extends Serializable, Reply, Ready = unknown> {
  readonly #options: SupervisorOptions<Reply, Ready>;
  /** Each is sent as soon as a child is ready, so that the child works on while this process is busy. */
  readonly #pending: Pending<Request, Reply>[] = [];
  readonly #stopping = new Set<Promise<void>>();
  #current: { child: Child; ready: Promise<Ready>; isReady: boolean } | undefined;
  #isClosed = false;

  constructor(options: SupervisorOptions<Reply, Ready>) {
    this.#options = options;
  }

  /** Starts a child unless one is running, as `ask` does, and gives its first message. Rejects with `StartFailure`. */
  async start(): Promise<Ready> {
    if (this.#isClosed) throw new StartFailure(this.#options.explain({ kind: 'stopped' }, ''));
    try {
      if (this.#current === undefined || this.#current.child.hasEnded) {
        this.retire();
        const child = new Child(this.#options);
        this.#current = { child, ready: this.#awaitReady(child), isReady: false };
      }
      return await this.#current.ready;
    } catch (cause) {
      this.retire();
      throw new StartFailure(messageOf(cause), { cause });
    }
  }

  /** Calls may overlap. Rejects with `StartFailure`, or with what `explain` says of a child that gave no reply. */
  ask(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#current?.isReady) this.#current.child.send(request);
      if (this.#pending.push({ request, resolve, reject }) === 1) void this.#answerAll();
    });
  }

  /** Stops the child, so that the next request gets a new one. */
  retire(): void {
    const stopped = this.#current?.child.stop();
    if (stopped === undefined) return;
    this.#stopping.add(stopped);
    void stopped.then(() => this.#stopping.delete(stopped));
  }

  /** Fails the requests that are open and all later ones. Resolves when every child is gone. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.retire();
    await Promise.all(this.#stopping);
  }

  async #awaitReady(child: Child): Promise<Ready> {
    const ready = (await child.next(this.#options.startSeconds)) as Ready;
    const refusal = this.#options.refusalIn?.(ready);
    if (refusal !== undefined) throw refusal;
    this.#current!.isReady = true;
    for (const { request } of this.#pending) child.send(request);
    return ready;
  }

  async #answerAll(): Promise<void> {
    for (; this.#pending.length > 0; this.#pending.shift()) {
      const { resolve, reject } = this.#pending[0];
      try {
        await this.start();
        const reply = (await this.#current!.child.next(this.#options.replySeconds)) as Reply;
        if (this.#options.isSpent?.(reply)) this.retire();
        resolve(reply);
      } catch (error) {
        reject(error);
      }
    }
  }
}
