// A reference in a child process, so that a driver's crash or hang fails one scene and the run goes on.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { Frame } from '../scene/frame.ts';
import type { Recording } from '../scene/recording/recording.ts';
import { ReferenceFailure, ReferenceUnavailable, TIMEOUT_MS, Unsupported, type Reference } from './reference.ts';

type Identity = Pick<Reference, 'driver' | 'capabilities'>;

/** A child's first message. */
export type Greeting = Identity | { missing: ReferenceUnavailable['missing']; message: string };

/** A child's message for each recording, in order. `memory` is its resident size in bytes. */
export type Answer = { memory: number } & ({ frame: Frame } | { unsupported: string } | { failure: string });

export interface ChildOptions {
  /** How long one scene may take before the child counts as hung. */
  timeoutMs?: number;
}

interface Request {
  recording: Recording;
  resolve(frame: Frame): void;
  reject(error: Error): void;
}

const START_TIMEOUT_MS = 60_000;
/** The resident size at which the child is replaced, since drivers leak. */
const MOST_BYTES = 768 * 2 ** 20;
const TICK_MS = 100;
const KEPT_ERROR_OUTPUT = 600;

/** One life of the child. It keeps the event loop alive only while someone waits for it. */
class Child {
  readonly #process: ChildProcess;
  readonly #kill = (): unknown => this.#process.kill('SIGKILL');
  readonly #messages: unknown[] = [];
  #errorOutput = '';
  #ending: string | undefined;
  #wake: (() => void) | undefined;

  constructor(entry: URL) {
    const execArgv = entry.pathname.endsWith('.ts') ? ['--import', import.meta.resolve('tsx')] : [];
    this.#process = fork(entry, { execArgv, stdio: ['ignore', 'ignore', 'pipe', 'ipc'], serialization: 'advanced' });
    this.#process.stderr!.on('data', (text) => {
      this.#errorOutput = `${this.#errorOutput}${text}`.slice(-KEPT_ERROR_OUTPUT);
    });
    this.#process.on('message', (message) => {
      this.#messages.push(message);
      this.#wake?.();
    });
    this.#process.on('error', (error) => this.#end(`could not be run (${error.message})`));
    this.#process.on('close', (code, signal) => this.#end(`crashed (${signal ?? `exit status ${code}`})`));
    process.once('exit', this.#kill);
    for (const handle of [this.#process, this.#process.channel, this.#process.stderr as Socket]) handle?.unref();
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  send(recording: Recording): void {
    // A child that cannot be written to has ended, which `next` reports.
    this.#process.send(recording, () => undefined);
  }

  async next(timeoutMs: number): Promise<unknown> {
    // Ticks, not the clock: time in which this process was too busy to talk to the child is not the child's.
    let waitedMs = 0;
    const timer = setInterval(() => {
      waitedMs += TICK_MS;
      if (waitedMs >= timeoutMs) this.#end(`gave no answer in ${timeoutMs / 1000} s`);
    }, TICK_MS);
    while (this.#messages.length === 0 && !this.hasEnded) await new Promise<void>((wake) => (this.#wake = wake));
    clearInterval(timer);
    if (this.#messages.length > 0) return this.#messages.shift();
    const output = this.#errorOutput.trim();
    throw new ReferenceFailure(`The reference ${this.#ending}${output === '' ? '.' : `: ${output}`}`);
  }

  async stop(): Promise<void> {
    const isRunning = this.#process.pid !== undefined && (this.#process.exitCode ?? this.#process.signalCode) === null;
    this.#end('was closed');
    this.#process.ref();
    if (isRunning) await once(this.#process, 'exit');
  }

  #end(how: string): void {
    this.#ending ??= how;
    this.#kill();
    process.off('exit', this.#kill);
    this.#wake?.();
  }
}

async function greeted(child: Child): Promise<Identity> {
  const greeting = await (child.next(START_TIMEOUT_MS) as Promise<Greeting>).catch(({ message }: Error): Greeting => ({
    missing: 'driver',
    message,
  }));
  if (!('missing' in greeting)) return greeting;
  await child.stop();
  throw new ReferenceUnavailable(greeting.missing, greeting.message);
}

/** Starts the module `entry`, which speaks in `Greeting` and `Answer`. */
export async function openChildReference(
  entry: URL,
  { timeoutMs = TIMEOUT_MS }: ChildOptions = {},
): Promise<Reference> {
  let child = new Child(entry);
  const identity = await greeted(child);
  /** All are sent at once, so that the child works on while this process is busy. */
  const requests: Request[] = [];
  let isClosed = false;

  async function answer(request: Request): Promise<void> {
    if (child.hasEnded && !isClosed) {
      child = new Child(entry);
      for (const { recording } of requests) child.send(recording);
      await greeted(child);
    }
    const reply = (await child.next(timeoutMs)) as Answer;
    if (reply.memory > MOST_BYTES) await child.stop();
    if ('frame' in reply) request.resolve(reply.frame);
    else if ('unsupported' in reply) request.reject(new Unsupported(reply.unsupported));
    else request.reject(new ReferenceFailure(`The reference failed: ${reply.failure}`));
  }

  async function answerAll(): Promise<void> {
    for (; requests.length > 0; requests.shift()) {
      await answer(requests[0]).catch((error: Error) => requests[0].reject(new ReferenceFailure(error.message)));
    }
  }

  return {
    ...identity,
    draw: (recording) =>
      new Promise((resolve, reject) => {
        if (!child.hasEnded) child.send(recording);
        if (requests.push({ recording, resolve, reject }) === 1) void answerAll();
      }),
    async close() {
      isClosed = true;
      await child.stop();
    },
  };
}
