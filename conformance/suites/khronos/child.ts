// The process that runs pages, one after another, so that the subject is loaded and optimised once for many of them.
import { endWithParent } from '../../../support/process/watchdog.ts';
import { startNpmPage } from './npm-page.ts';
import { PageReporter, type Job, type Outcome } from './page.ts';
import { loadSubject, ContextTracker } from './subject.ts';

export interface Reply {
  outcome: Outcome;
  /** Whether this process may run another page. */
  reusable: boolean;
}

const MAX_RESIDENT_BYTES = 1.5 * 2 ** 30;

endWithParent();
/** Absent where the pages of the current suite run on the WebGL that every page has. */
const subject = process.argv[2] === undefined ? undefined : await loadSubject(process.argv[2]);
let current: PageReporter | undefined;

// Pages cause errors on purpose, and both they and exact-gl explain each one.
console.log = console.warn = console.error = () => {};
process.on('uncaughtException', (error) => current?.crash(error));
process.on('message', async (job: Job) => {
  const contexts = new ContextTracker((current = new PageReporter(job)));
  const close =
    job.suite === 'gl-conformance'
      ? startNpmPage(subject!, contexts)
      : (await import('./dom-page.ts')).startDomPage(subject, contexts);
  const outcome = await current.outcome;
  close();
  contexts.destroyAll();
  process.send!({ outcome, reusable: process.memoryUsage.rss() < MAX_RESIDENT_BYTES } satisfies Reply);
});
process.send!('ready');
