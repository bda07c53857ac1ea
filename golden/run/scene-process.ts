// Draws scenes in a child process, which serves one after another until it hangs, dies or is spent.
import { type ChildProcess, fork } from 'node:child_process';
import { extname } from 'node:path';
import type { Drawing, Reply } from './child.ts';

export interface SceneProcessOptions {
  /** Seconds for one scene to load and draw. */
  timeout: number;
  /** What each scene gets afresh beside its context: nothing, the user's modules, or the whole process. */
  isolate: 'none' | 'modules' | 'process';
}

/** The most that `setTimeout` takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** The child's next message. Rejects if it ends first, or if the time runs out. */
function nextMessage<Message>(child: ChildProcess, seconds = Infinity): Promise<Message> {
  let timer: NodeJS.Timeout;
  return new Promise<Message>((resolve, reject) => {
    const late = new Error(`The scene did not finish in ${seconds} s. --timeout gives it longer.`);
    // This process may have been busy itself, so a reply that is already waiting is read first.
    timer = setTimeout(() => setImmediate(reject, late), Math.min(seconds * 1000, MAX_DELAY_MS));
    child.once('message', resolve).once('error', reject);
    child.once('close', (code, signal) =>
      reject(new Error(`The scene's process ended with ${signal ?? `status ${code}`}.`)),
    );
  }).finally(() => {
    clearTimeout(timer);
    child.removeAllListeners('message').removeAllListeners('error').removeAllListeners('close');
  });
}

export class SceneProcess {
  readonly #options: SceneProcessOptions;
  #child: ChildProcess | undefined;

  constructor(options: SceneProcessOptions) {
    this.#options = options;
  }

  /** One scene at a time. It rejects only if no process can be started. */
  async draw(file: string): Promise<Drawing> {
    const child = this.#child?.connected ? this.#child : await this.#start();
    // A message to a dead child fails, and `nextMessage` says why it died.
    child.send(file, () => {});
    const { isSpent, ...drawing } = await nextMessage<Reply>(child, this.#options.timeout).catch(
      ({ message }: Error): Reply => ({ error: message, stack: [], isHelper: false, isSpent: true }),
    );
    if (isSpent || this.#options.isolate === 'process') this.close();
    return drawing;
  }

  close(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  async #start(): Promise<ChildProcess> {
    const entry = new URL(`child${extname(import.meta.url)}`, import.meta.url);
    // What a scene prints goes to standard error, which keeps the report clean.
    const child = fork(entry, [this.#options.isolate], { serialization: 'advanced', stdio: ['ignore', 2, 2, 'ipc'] });
    this.#child = child;
    await nextMessage(child).catch((cause: Error) => {
      throw new Error(`Cannot start a process to draw in. ${cause.message}`, { cause });
    });
    return child;
  }
}
