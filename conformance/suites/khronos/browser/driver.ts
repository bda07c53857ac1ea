// Runs inside the suite's harness page. It has the harness run one page at a time, and listens to what it reports.
import { PageReporter, type HarnessVerdict, type Job, type Outcome } from '../page.ts';

/** The parts of js/webgl-test-harness.js that are used. */
interface Harness {
  files: { url: string }[];
  runningTests: Record<string, object>;
  reportFunc(type: number, url: string, message: string, success?: boolean, skipped?: boolean): unknown;
  runTests(range: { start: number; count: number }): void;
  setTimeoutDelay(milliseconds: number): void;
  timeout(test: object): void;
}

declare const webglTestHarness: Harness | undefined;
declare const WebGLTestHarnessModule: { TestHarness: { reportType: Record<'TEST_RESULT' | 'FINISH_PAGE', number> } };

/** The harness gives its verdict as a class of the page's row. */
const VERDICTS: Record<string, HarnessVerdict> = {
  testpagesuccess: 'passed',
  testpagefail: 'failed',
  testpageskipped: 'skipped',
  testpagetimeout: 'timeout',
};
/** The harness's own limit on a page's silence. Here it holds only once the page has thrown. */
const SILENCE_AFTER_ERROR = 20_000;
const ERRORS_KEPT = 3;

export interface FrameListener {
  onError(message: string): void;
  onExtension(name: string, offered: boolean): void;
}

/** The name under which the harness's window holds a `FrameListener`. */
export const LISTENER = 'khronosFrameListener';

/** Runs in every frame before the page's own scripts. It is sent as text, so it can use nothing of this module. */
export function watchFrame(listenerName: string): void {
  // The harness logs thousands of lines, and each would be sent to Node.
  console.log = () => {};
  if (window === top) return;
  const listener = Reflect.get(top!, listenerName) as FrameListener;
  addEventListener('error', ({ error, message }) => listener.onError(error?.stack ?? message));
  addEventListener('unhandledrejection', ({ reason }) => listener.onError(reason?.stack ?? String(reason)));
  if (!location.pathname.includes('/extensions/')) return;
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    prototype.getExtension = new Proxy(prototype.getExtension, {
      apply(getExtension, gl, args) {
        const extension: unknown = Reflect.apply(getExtension, gl, args);
        if (!(gl as WebGLRenderingContext).isContextLost()) listener.onExtension(String(args[0]), extension !== null);
        return extension;
      },
    });
  }
}

/** Waits until the harness has read its lists, and gives their pages. */
export async function prepare(): Promise<string[]> {
  if (typeof webglTestHarness === 'undefined') throw new Error('The harness did not start.');
  // Laying out a row for each of thousands of pages costs more than running most of them.
  document.getElementById('testlist')!.style.display = 'none';
  const isShown = (id: string): boolean => document.getElementById(id)!.style.display !== 'none';
  if (isShown('nowebgl') || isShown('noselectedwebgl')) throw new Error('The harness finds no WebGL.');
  while (isShown('loading')) {
    if (document.getElementById('error')!.textContent) throw new Error('The harness cannot read its lists.');
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return webglTestHarness.files.map(({ url }) => url);
}

export async function run(job: Job, seconds: number): Promise<Outcome> {
  const harness = webglTestHarness!;
  const { TEST_RESULT, FINISH_PAGE } = WebGLTestHarnessModule.TestHarness.reportType;
  // A page that is listed twice reports to its last row.
  const start = harness.files.findLastIndex(({ url }) => url === job.name);
  const reporter = new PageReporter(job, false);
  const errors: string[] = [];
  let lastReport = 0;

  const listener: FrameListener = {
    onError(message) {
      if (errors.length < ERRORS_KEPT) errors.push(`Uncaught ${message.replace(/^Uncaught /, '')}`);
      lastReport = performance.now();
    },
    onExtension: (name, offered) => (offered ? reporter.noteFoundExtension(name) : reporter.noteMissingExtension(name)),
  };
  Object.assign(window, { [LISTENER]: listener });
  const watchdog = setInterval(() => {
    const isStuck = errors.length > 0 && performance.now() - lastReport > SILENCE_AFTER_ERROR;
    if (isStuck) harness.timeout(harness.runningTests[job.name]);
  }, 1000);

  const { reportFunc } = harness;
  await new Promise<void>((resolve) => {
    harness.reportFunc = (type, url, message, success, skipped) => {
      if (type === TEST_RESULT && !(skipped && success)) reporter.report(Boolean(success), message);
      if (type === TEST_RESULT && errors.length > 0) lastReport = performance.now();
      if (type === FINISH_PAGE) resolve();
      return reportFunc(type, url, message, success, skipped);
    };
    harness.setTimeoutDelay(seconds * 1000);
    harness.runTests({ start, count: 1 });
  });
  harness.reportFunc = reportFunc;
  clearInterval(watchdog);

  const { classList } = document.getElementById(`page${start}`)!;
  const verdict = VERDICTS[[...classList].find((name) => name in VERDICTS)!];
  if (verdict === 'timeout') reporter.report(false, errors.shift() ?? 'It did not finish.');
  reporter.finish();
  const outcome = await reporter.outcome;
  return { ...outcome, harness: verdict, messages: [...outcome.messages, ...errors] };
}
