// Runs pages in a child process, which is replaced when a page crashes it or outlasts the time limit.
import { fork, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Reply } from './child.ts';
import type { Job, Outcome } from './page.ts';

const CHILD = fileURLToPath(new URL('./child.ts', import.meta.url));

/** Resolves with the child's next message, and rejects if it ends or stays silent for too long. */
function nextMessage<T>(child: ChildProcess, seconds: number): Promise<T> {
  let timer: NodeJS.Timeout;
  return new Promise<T>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`It did not finish within ${seconds} s.`)), seconds * 1000);
    child.once('message', resolve);
    child.once('exit', (code, signal) => reject(new Error(`Its process ended with ${signal ?? `status ${code}`}.`)));
  }).finally(() => {
    clearTimeout(timer);
    child.removeAllListeners('exit');
  });
}

const START_SECONDS = 120;

export class Runner {
  #child: ChildProcess | undefined;

  constructor(
    readonly subjectPath: string,
    readonly secondsPerPage: number,
  ) {}

  async run(job: Job): Promise<Outcome> {
    const child = this.#child ?? (await this.#start());
    try {
      child.send(job);
      const { outcome, reusable } = await nextMessage<Reply>(child, this.secondsPerPage);
      if (!reusable) this.close();
      return outcome;
    } catch (error) {
      this.close();
      return { status: 'failed', assertions: 0, failures: 1, messages: [(error as Error).message], drew: true };
    }
  }

  close(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  async #start(): Promise<ChildProcess> {
    const child = fork(CHILD, [this.subjectPath], {
      // dEQP's reference renderer makes an array for each pixel that it touches.
      execArgv: ['--import', import.meta.resolve('tsx'), '--expose-gc', '--no-warnings', '--min-semi-space-size=32'],
      // Pages are small, and several run at once.
      env: { ...process.env, EXACT_GL_THREADS: '1' },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#child = child;
    await nextMessage(child, START_SECONDS).catch((error: Error) => {
      this.close();
      throw new Error(`The subject ${this.subjectPath} did not load. ${error.message}`);
    });
    return child;
  }
}
