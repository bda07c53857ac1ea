// Runs pages through the suite's own harness in Chromium, which is replaced when a page crashes it or hangs.
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Browser, JSHandle } from 'playwright-core';
import { startChromium } from '../../../../support/browser/chromium.ts';
import { type ServedFolder, serveFolder } from '../../../../support/browser/serve.ts';
import { PAGE_EXPORTS, pageScript } from '../../../../support/html/page-script.ts';
import { firstLine } from '../../../../support/messages.ts';
import { listPages, RELEASES } from '../lists.ts';
import type { HarnessVerdict, Job, Outcome } from '../page.ts';
import type * as Driver from './driver.ts';
import { LISTENER } from './driver.ts';

const HARNESS_PAGE = 'webgl-conformance-tests.html';
/** The frames of earlier pages keep their memory and contexts until they are collected, so none may pile up. */
const PAGES_PER_BROWSER = 150;
const START_SECONDS = 120;

/** Pages play video and ask for collections. Compositing on the processor is far cheaper than on an emulated GPU. */
const FLAGS = ['--autoplay-policy=no-user-gesture-required', '--js-flags=--expose-gc', '--disable-gpu-compositing'];
/** One page's lost context must not take WebGL from the next. */
const SWIFTSHADER_FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-domain-blocking-for-3d-apis',
  '--disable-gpu-process-crash-limit',
];

/** The suite's second origin is the same port under the other name of loopback. No other host or port resolves. */
function confineTo(port: string): string[] {
  const rules = ['localhost', '127.0.0.1'].map((host) => `MAP ${host}:${port} 127.0.0.1:${port}`);
  return ['--no-proxy-server', `--host-resolver-rules=${[...rules, 'MAP * ~NOTFOUND'].join(',')}`];
}

function failure(harness: HarnessVerdict, message: string): Outcome {
  return { status: 'failed', harness, assertions: 0, failures: 1, messages: [message], drew: true };
}

interface Session {
  browser: Browser;
  driver: JSHandle<typeof Driver>;
  pagesLeft: number;
}

export class BrowserRunner {
  #server?: ServedFolder;
  #session?: Session;

  /** `script` puts exact-gl in place of WebGL. Without it the browser draws with SwiftShader. */
  constructor(
    readonly script: string | undefined,
    public secondsPerPage: number,
  ) {}

  async run(job: Job): Promise<Outcome> {
    const session = (this.#session ??= await this.#start(job));
    const seconds = this.secondsPerPage;
    const timer = new AbortController();
    const outcome = await Promise.race([
      session.driver.evaluate((driver, { job, seconds }) => driver.run(job, seconds), { job, seconds }),
      setTimeout(seconds * 1000, failure('timeout', `It did not finish within ${seconds} s.`), timer),
    ]).catch((error: unknown) => failure('crashed', firstLine(error)));
    timer.abort();
    const ended = outcome.harness === 'passed' || outcome.harness === 'failed';
    if (!ended || --session.pagesLeft === 0) await this.#stop();
    return outcome;
  }

  async close(): Promise<void> {
    await this.#stop();
    this.#server?.close();
  }

  async #start({ suite, root }: Job): Promise<Session> {
    const { origin } = (this.#server ??= await serveFolder(root, { headers: { 'cache-control': 'max-age=3600' } }));
    const subjectFlags = this.script === undefined ? SWIFTSHADER_FLAGS : ['--disable-3d-apis'];
    const browser = await startChromium({ flags: [...FLAGS, ...subjectFlags, ...confineTo(new URL(origin).port)] });
    try {
      const code = `(() => { ${await pageScript(new URL('./driver.ts', import.meta.url))}; return ${PAGE_EXPORTS}; })()`;
      const page = await browser.newPage();
      await page.addInitScript(`${this.script ?? ''};\n${code}.watchFrame('${LISTENER}');`);
      const version = RELEASES[suite as keyof typeof RELEASES];
      await page.goto(`${origin}/${HARNESS_PAGE}?version=${version}&quiet=1`, { timeout: START_SECONDS * 1000 });
      const driver = await page.evaluateHandle<typeof Driver>(code);
      const listed = new Set(await driver.evaluate(({ prepare }) => prepare()));
      if (!isDeepStrictEqual(listed, new Set(listPages(suite, root))))
        throw new Error(`The harness in ${root} reads other pages from its lists than this runner does.`);
      return { browser, driver, pagesLeft: PAGES_PER_BROWSER };
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  async #stop(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.browser.close();
  }
}
