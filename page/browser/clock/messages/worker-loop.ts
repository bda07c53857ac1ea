// A worker's event loop. It decides nothing: it sends what the worker asks for to its parent, and runs a task when it is
// given a turn. So a page's workers take turns in one order, as they do in Node.
import type { FrameStep } from '../../../clock/event-loop.ts';
import type { Task, Timer } from '../../../clock/timer-queue.ts';
import { hasWaited, PageLoop } from '../core/page-loop.ts';
import type { RealTime } from '../core/real-time.ts';
import type { Addresses, Receiver, Router } from '../core/router.ts';

/** What a worker asks of its parent's clock. */
export type Order =
  | { kind: 'task'; id: number; label: string }
  | { kind: 'timer'; id: number; label: string; delay: number }
  | { kind: 'clear'; id: number }
  | { kind: 'frame' }
  | { kind: 'announce'; address: string; label: string; ports: Addresses }
  | { kind: 'broadcast'; sender: string; prefix: string }
  | { kind: 'inquire'; address: string }
  | { kind: 'listen'; address: string; isListening: boolean }
  | { kind: 'fault'; message: string }
  | { kind: 'end'; hasFailed: boolean };

/** What a worker is told to do. */
export type Turn =
  | { kind: 'start'; seed: number; address: string }
  | { kind: 'task'; id: number }
  | { kind: 'step'; step: FrameStep }
  | { kind: 'message'; address: string; ports: Addresses | null };

/** It goes to the worker with a turn, and comes back with each order and at the turn's end. */
export interface ClockState {
  now: number;
  workerCount: number;
}

export class WorkerLoop extends PageLoop implements Router {
  readonly #tasks = new Map<number, Task['run']>();
  readonly #timerIds = new WeakMap<Timer, number>();
  readonly #receivers = new Map<string, Receiver>();
  readonly #steps: [FrameStep, Task['run']][] = [];
  #lastId = 0;

  /** `order` sends one to the parent. It does so at once, since the worker may go on to block. */
  constructor(
    real: RealTime,
    readonly order: (order: Order) => void,
  ) {
    super(real);
  }

  /** Runs `task` and what it leaves to the browser. */
  async takeTurn(now: number, task: Task['run']): Promise<void> {
    this.moveTo(now);
    await this.runTask(task);
    while (await hasWaited(this.checks.moment)) await this.runMicrotasks();
  }

  async run(turn: Exclude<Turn, { kind: 'start' }>): Promise<void> {
    if (turn.kind === 'message') return this.#receivers.get(turn.address)?.(turn.ports);
    if (turn.kind === 'step') {
      for (const [step, run] of this.#steps) if (step === turn.step) await run();
      return;
    }
    const task = this.#tasks.get(turn.id);
    this.#tasks.delete(turn.id);
    return task?.();
  }

  override queueTask(label: string, run: Task['run']): void {
    this.#tasks.set(++this.#lastId, run);
    this.order({ kind: 'task', id: this.#lastId, label });
  }

  override setTimer(label: string, delay: number, run: Task['run']): Timer {
    const [id, timer] = [++this.#lastId, { label, run, time: this.now + delay }];
    this.#tasks.set(id, run);
    this.#timerIds.set(timer, id);
    this.order({ kind: 'timer', id, label, delay });
    return timer;
  }

  override clearTimer(timer: Timer): void {
    const id = this.#timerIds.get(timer)!;
    if (this.#tasks.delete(id)) this.order({ kind: 'clear', id });
  }

  override requestFrame(): void {
    this.order({ kind: 'frame' });
  }

  override onFrame(step: FrameStep, run: Task['run']): void {
    this.#steps.push([step, run]);
  }

  announce(address: string, label: string, ports: Addresses): void {
    this.order({ kind: 'announce', address, label, ports });
  }

  broadcast(sender: string, prefix: string): void {
    this.order({ kind: 'broadcast', sender, prefix });
  }

  inquire(address: string): void {
    this.order({ kind: 'inquire', address });
  }

  listen(address: string, receiver: Receiver | undefined): void {
    if (receiver === undefined) this.#receivers.delete(address);
    else this.#receivers.set(address, receiver);
    this.order({ kind: 'listen', address, isListening: receiver !== undefined });
  }
}
