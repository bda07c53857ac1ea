// Runs an HTML page of the current suite as any page runs, with the suite's folder as its root.
import { join } from 'node:path';
import { canvasesOf } from '../../../page/node/canvas/index.ts';
import { PageHost } from '../../../page/node/host.ts';
import { installForeignCanvas } from './foreign-canvas.ts';
import type { PageReporter } from './page.ts';
import type { Context, ContextTracker, Subject } from './subject.ts';

/** The runner has its own limit, and ends the whole process. */
const NO_TIME_LIMIT = Infinity;

function watchForBrowserNeeds({ window, realm }: PageHost, reporter: PageReporter): void {
  const needVideo = (): void => reporter.needBrowser('video');
  Object.assign(window.HTMLMediaElement.prototype, { canPlayType: needVideo, play: needVideo, load: needVideo });
  realm.watcher.onConnected('iframe', () => reporter.needBrowser('a frame'));
}

/** Pages ask for images that are missing or damaged on purpose, so not every fault is a failure. */
function judgeFault(fault: string, reporter: PageReporter): void {
  if (/^(Uncaught|A script did not run)|^\S+\.js\b.* is missing/.test(fault))
    reporter.crash(fault.replace(/^Uncaught /, ''));
  else if (fault.includes('has no network')) reporter.needBrowser('a second host');
  else if (fault.includes('was given a video')) reporter.needBrowser('video');
}

async function runToEnd(host: PageHost, reporter: PageReporter): Promise<void> {
  await host.load();
  // A foreign subject's events come on Node's own timers, so the page may be woken after it has gone idle.
  while (!host.loop.isStopped) {
    await host.loop.advance(1000, true);
    if (!host.loop.isWaitingForTime) await new Promise((resolve) => setTimeout(resolve, 10));
  }
  reporter.finish();
}

/** Starts the page, and returns the function that clears up after it. Without a subject, the page's own WebGL draws. */
export function startDomPage(subject: Subject | undefined, contexts: ContextTracker): () => void {
  const { reporter } = contexts;
  const { root, name, suite } = reporter.job;
  const [file, ...parameters] = name.split('?');
  const query = `?${[...parameters, `webglVersion=${suite === 'webgl2' ? 2 : 1}`, 'quiet=1'].join('&')}`;
  const onFault = (fault: string): void => judgeFault(fault, reporter);
  const host = new PageHost(join(root, file), { serve: root, query, timeout: NO_TIME_LIMIT, onFault });
  if (subject !== undefined) installForeignCanvas(host, subject, contexts);
  canvasesOf(host).tap = (context) => (contexts.track(context as unknown as Context), { context });
  watchForBrowserNeeds(host, reporter);
  const webglTestHarness = {
    reportResults(_page: string, success: boolean, message: string, skipped = false): void {
      if (!skipped) reporter.report(success, message);
    },
    notifyFinished: () => reporter.finish(),
  };
  Object.assign(host.window, { webglTestHarness, gc: globalThis.gc });
  runToEnd(host, reporter).catch((error: unknown) => reporter.crash(error));
  return () => host.close();
}
