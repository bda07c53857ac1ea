// A parent's side of its workers: puts what they ask for on its own loop, and gives them their turns.
import type { Timer } from '../../../clock/timer-queue.ts';
import type { Agent } from '../../agent.ts';
import type { Link } from '../../workers/link.ts';
import { wrapMethod } from '../../wrap.ts';
import type { ClockScope } from '../core/scope.ts';
import type { Channels } from './ports.ts';
import type { ClockState, Order, Turn } from './worker-loop.ts';

/** The names of the calls on a worker's link. */
export const TURN = 'clock turn';
export const ORDER = 'clock order';

export interface TurnResult extends ClockState {
  orders: Order[];
}

class WorkerDriver {
  readonly #timers = new Map<number, Timer>();
  #wantsFrame = false;
  /** A worker that has not asked for a frame is not woken for it. */
  #isInFrame = false;
  #hasEnded = false;

  constructor(
    private readonly scope: ClockScope,
    private readonly worker: Worker,
    private readonly link: Link,
    private readonly name: string,
  ) {
    const { loop } = scope;
    link.onEnd(() => this.#end());
    scope.onClose(() => link.end());
    loop.onFrame('callbacks', () => {
      [this.#isInFrame, this.#wantsFrame] = [this.#wantsFrame, false];
      return this.#isInFrame ? this.give('a frame', { kind: 'step', step: 'callbacks' }) : undefined;
    });
    loop.onFrame('present', () =>
      this.#isInFrame ? this.give('a frame', { kind: 'step', step: 'present' }) : undefined,
    );
  }

  async give(what: string, turn: Turn): Promise<void> {
    const { scope, link } = this;
    const { loop, clock } = scope;
    if (this.#hasEnded) return;
    const state: ClockState = { now: loop.now, workerCount: clock.workerCount };
    const done = link.call<TurnResult>(TURN, state, turn).then(({ now, workerCount, orders }) => {
      loop.now = Math.max(loop.now, now);
      clock.workerCount = Math.max(clock.workerCount, workerCount);
      for (const order of orders) this.obey(order);
    });
    // With shared memory, a worker may block until its parent has done something.
    await scope.wait({ label: `${what} in ${this.name}`, mayBeEndless: scope.global.crossOriginIsolated }, done);
  }

  obey(order: Order): void {
    const { loop, clock, global } = this.scope;
    if (this.#hasEnded) return;
    switch (order.kind) {
      case 'task':
        return loop.queueTask(order.label, () => this.give(order.label, { kind: 'task', id: order.id }));
      case 'timer': {
        const { id, label, delay } = order;
        const run = (): Promise<void> => (this.#timers.delete(id), this.give(label, { kind: 'task', id }));
        return void this.#timers.set(id, loop.setTimer(label, delay, run));
      }
      case 'clear':
        if (this.#timers.has(order.id)) loop.clearTimer(this.#timers.get(order.id)!);
        return void this.#timers.delete(order.id);
      case 'frame':
        this.#wantsFrame = true;
        return loop.requestFrame();
      case 'announce':
        return clock.router.announce(order.address, order.label, order.ports);
      case 'inquire':
        return clock.router.inquire(order.address);
      case 'listen': {
        const { address, isListening } = order;
        return clock.router.listen(
          address,
          isListening ? (ports) => this.give('a message', { kind: 'message', address, ports }) : undefined,
        );
      }
      case 'fault':
        return clock.addFault(order.message);
      case 'end':
        this.#end();
        if (order.hasFailed) this.worker.dispatchEvent(new global.Event('error'));
    }
  }

  #end(): void {
    this.#hasEnded = true;
    for (const timer of this.#timers.values()) this.scope.loop.clearTimer(timer);
    this.#timers.clear();
  }
}

export function driveWorkers(agent: Agent, scope: ClockScope, channels: Channels): void {
  const drivers = new WeakMap<Link, WorkerDriver>();
  agent.onWorker((worker, link, url) => {
    const seed = ++scope.clock.workerCount;
    const [outside, inside] = channels.create();
    const driver = new WorkerDriver(scope, worker, link, scope.workOn(`worker ${seed}`, url).label);
    drivers.set(link, driver);
    channels.adopt(worker, outside);
    channels.start(worker);
    scope.loop.queueTask("a worker's script", () =>
      driver.give('the script', { kind: 'start', seed, address: inside }),
    );
  });
  agent.handle(ORDER, (from, order: Order) => drivers.get(from)!.obey(order));
  const prototype = scope.global.Worker?.prototype;
  wrapMethod<Worker>(
    prototype,
    'postMessage',
    (call, worker, [, transfer]) => (call(), channels.announce(worker, 'a message to a worker', transfer)),
  );
  wrapMethod<Worker>(prototype, 'terminate', (call, worker) => void (call(), channels.release(worker)));
}
