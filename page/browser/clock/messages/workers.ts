// A parent's side of its workers: puts what they ask for on its own loop, and gives them their turns.
import type { Timer } from '../../../clock/timer-queue.ts';
import type { Agent } from '../../agent.ts';
import type { Link } from '../../workers/link.ts';
import { objectsIn } from '../../workers/envelope.ts';
import { interfaceOf, wrapMethod } from '../../wrap.ts';
import type { ClockScope } from '../core/scope.ts';
import type { Work } from '../core/waits.ts';
import type { Channels } from './ports.ts';
import type { ClockState, Order, Turn } from './worker-loop.ts';

/** The names of the calls on a worker's link. */
export const TURN = 'clock turn';
export const ORDER = 'clock order';

/** A worker that shares memory may block until its parent has done something. */
function sharesMemory(message: unknown): boolean {
  const isShared = (value: unknown): boolean =>
    interfaceOf(value) === 'WebAssembly.Memory' ||
    interfaceOf(ArrayBuffer.isView(value) ? value.buffer : value) === 'SharedArrayBuffer';
  return [...objectsIn(message, undefined)].some(isShared);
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
    private readonly work: Work,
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
    const done = link.call<ClockState>(TURN, state, turn).then((after) => this.catchUp(after));
    await scope.wait({ ...this.work, label: `${what} in ${this.work.label}` }, done);
  }

  catchUp({ now, workerCount }: ClockState): void {
    const { loop, clock } = this.scope;
    loop.now = Math.max(loop.now, now);
    clock.workerCount = Math.max(clock.workerCount, workerCount);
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
      case 'broadcast':
        return clock.router.broadcast(order.sender, order.prefix);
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
  const works = new WeakMap<Worker, Work>();
  const noteMessage = (worker: Worker, message: unknown): void => {
    if (scope.global.crossOriginIsolated && works.has(worker) && sharesMemory(message))
      works.get(worker)!.mayBeEndless = true;
  };
  agent.onWorker((worker, link, url) => {
    const seed = ++scope.clock.workerCount;
    const [outside, inside] = channels.create();
    const work = scope.workOn(`worker ${seed}`, url);
    const driver = new WorkerDriver(scope, worker, link, work);
    works.set(worker, work);
    worker.addEventListener('message', ({ data }) => noteMessage(worker, data), true);
    drivers.set(link, driver);
    channels.adopt(worker, outside);
    channels.start(worker);
    scope.loop.queueTask("a worker's script", () =>
      driver.give('the script', { kind: 'start', seed, address: inside }),
    );
  });
  agent.handle(ORDER, (from, state: ClockState, order: Order) => {
    drivers.get(from)!.catchUp(state);
    drivers.get(from)!.obey(order);
  });
  const prototype = scope.global.Worker?.prototype;
  wrapMethod<Worker>(prototype, 'postMessage', (call, worker, [message, transfer]) => {
    call();
    noteMessage(worker, message);
    channels.announce(worker, 'a message to a worker', transfer);
  });
  wrapMethod<Worker>(prototype, 'terminate', (call, worker) => void (call(), channels.release(worker)));
}
