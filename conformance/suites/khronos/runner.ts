// Runs pages in a child process, which is replaced when a page crashes it or outlasts the time limit.
import { messageOf } from '../../../support/messages.ts';
import { type Ending, statusOf } from '../../../support/process/child.ts';
import { StartFailure, Supervisor } from '../../../support/process/supervisor.ts';
import type { Reply } from './child.ts';
import type { Job, Outcome } from './page.ts';

const START_SECONDS = 120;

function explain(ending: Ending): string {
  if (ending.kind === 'timeout') return `It did not finish within ${ending.seconds} s.`;
  if (ending.kind === 'exit') return `Its process ended with ${statusOf(ending)}.`;
  return ending.kind === 'error' ? ending.message : 'Its process was stopped.';
}

export class Runner extends Supervisor<Job, Reply> {
  constructor(
    readonly subjectPath: string | undefined,
    secondsPerPage: number,
  ) {
    super({
      entry: new URL('./child.ts', import.meta.url),
      args: subjectPath === undefined ? [] : [subjectPath],
      // dEQP's reference renderer makes an array for each pixel that it touches.
      execArgv: ['--import', import.meta.resolve('tsx'), '--expose-gc', '--no-warnings', '--min-semi-space-size=32'],
      // Pages are small, and several run at once.
      env: { ...process.env, EXACT_GL_THREADS: '1' },
      shownOutput: 'errors',
      startSeconds: START_SECONDS,
      replySeconds: secondsPerPage,
      isSpent: ({ reusable }) => !reusable,
      explain,
    });
  }

  async run(job: Job): Promise<Outcome> {
    try {
      return (await this.ask(job)).outcome;
    } catch (cause) {
      if (cause instanceof StartFailure) {
        throw new Error(`The subject ${this.subjectPath ?? 'exact-gl'} did not load. ${cause.message}`, { cause });
      }
      return { status: 'failed', assertions: 0, failures: 1, messages: [messageOf(cause)], drew: true };
    }
  }
}
