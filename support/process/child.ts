// One child process, from its start to its end, whose messages can be awaited under a time limit.
import { type ChildProcess, fork, type Serializable, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';

/** Why a child gives no more messages. `error` is a failure to start it. */
export type Ending =
  | { kind: 'exit'; code: number | null; signal: NodeJS.Signals | null }
  | { kind: 'timeout'; seconds: number }
  | { kind: 'error'; message: string }
  | { kind: 'stopped' };

/** A child's standard output never mixes with ours, which may be a report. */
const STDIO = {
  /** All that it prints goes to our standard error. */
  all: ['ignore', 2, 2, 'ipc'],
  /** Only its standard error does. */
  errors: ['ignore', 'ignore', 2, 'ipc'],
  /** Nothing does, but the end of its standard error is kept for `explain`. */
  none: ['ignore', 'ignore', 'pipe', 'ipc'],
} satisfies Record<string, StdioOptions>;

export interface ChildOptions {
  /** The module to run. */
  entry: URL;
  args?: string[];
  /** Node's options and the environment. By default they are those of this process. */
  execArgv?: string[];
  env?: NodeJS.ProcessEnv;
  shownOutput: keyof typeof STDIO;
  /** A child that has files to write or programs to close is stopped by closing its channel, and not killed. */
  stopsOnDisconnect?: boolean;
  /** Words the error for a message that never came. */
  explain(ending: Ending, errorOutput: string): string;
}

const TICK_MS = 100;
const KEPT_ERROR_CHARACTERS = 600;

const running = new Set<ChildProcess>();

function killAll(): void {
  for (const child of running) child.kill('SIGKILL');
}

/** Such as `SIGKILL` or `status 1`. */
export const statusOf = ({ code, signal }: Ending & { kind: 'exit' }): string => signal ?? `status ${code}`;

/** It keeps this process alive only while it is waited for, and is killed when this process exits. */
export class Child {
  readonly #options: ChildOptions;
  readonly #process: ChildProcess;
  readonly #messages: unknown[] = [];
  #errorOutput = '';
  #ending: Ending | undefined;
  #wake: (() => void) | undefined;

  constructor(options: ChildOptions) {
    const { entry, args, execArgv, env, shownOutput } = options;
    const child = fork(entry, args, { execArgv, env, stdio: STDIO[shownOutput], serialization: 'advanced' });
    this.#options = options;
    this.#process = child;
    child.stderr?.on('data', (text) => {
      this.#errorOutput = `${this.#errorOutput}${text}`.slice(-KEPT_ERROR_CHARACTERS);
    });
    child.on('message', (message) => {
      this.#messages.push(message);
      this.#wake?.();
    });
    child.on('error', ({ message }) => this.#end({ kind: 'error', message }));
    child.on('close', (code, signal) => this.#end({ kind: 'exit', code, signal }));
    if (running.size === 0) process.on('exit', killAll);
    running.add(child);
    for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.unref();
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined || !this.#process.connected;
  }

  send(message: Serializable): void {
    // A child that cannot be written to has ended, which `next` reports.
    if (!this.hasEnded) this.#process.send(message, () => undefined);
  }

  /** The next message. Rejects if the child ends first. If the time runs out, the child is killed. */
  async next(seconds = Infinity): Promise<unknown> {
    // Ticks, not the clock: time in which this process was too busy to listen is not the child's.
    // The last tick is a spare one, before which a message that is already waiting is read.
    const tickMs = Math.min(TICK_MS, seconds * 1000);
    let waitedMs = 0;
    const timer = setInterval(() => {
      if (waitedMs >= seconds * 1000) this.#end({ kind: 'timeout', seconds });
      waitedMs += tickMs;
    }, tickMs);
    while (this.#messages.length === 0 && this.#ending === undefined) {
      await new Promise<void>((wake) => (this.#wake = wake));
    }
    clearInterval(timer);
    if (this.#messages.length > 0) return this.#messages.shift();
    throw new Error(this.#options.explain(this.#ending!, this.#errorOutput.trim()));
  }

  /** Resolves when the process is gone. */
  async stop(): Promise<void> {
    const child = this.#process;
    const isRunning = child.pid !== undefined && (child.exitCode ?? child.signalCode) === null;
    this.#end({ kind: 'stopped' });
    child.ref();
    if (isRunning) await once(child, 'exit');
  }

  #end(ending: Ending): void {
    if (this.#ending !== undefined) return;
    this.#ending = ending;
    const child = this.#process;
    if (ending.kind === 'stopped' && this.#options.stopsOnDisconnect && child.connected) child.disconnect();
    else child.kill('SIGKILL');
    running.delete(child);
    if (running.size === 0) process.off('exit', killAll);
    this.#wake?.();
  }
}
