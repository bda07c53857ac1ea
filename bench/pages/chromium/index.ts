// Takes a page's picture in Chromium, which draws with SwiftShader, on the virtual clock.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import type { Browser, BrowserContext, CDPSession, Page } from 'playwright-core';
import { launchChromium } from '../../../reference/chromium/browser.ts';
import { firstLine } from '../../../support/messages.ts';
import { PAGE_EXPORTS, pageScript } from '../../../support/html/page-script.ts';
import type { Image } from '../../../support/image/image.ts';
import type { Picture, PictureOptions } from '../picture.ts';
import { type ServedPage, servePage } from '../../../support/browser/serve.ts';
import { useBundledFonts } from '../../../reference/chromium/fonts.ts';
import type { takePicture, WaitForWork } from './in-page.ts';

/** A page's real work is taken to be over once it has used no processor for this many milliseconds. */
const QUIET_PERIOD = 120;
/** Some pages are never quiet, such as those that play a video. */
const MOST_PERIODS = 100;

/** What the page's window has gained when its picture is taken. */
interface Additions {
  __takePicture: typeof takePicture;
  __waitForWork: WaitForWork;
}

/** Of the processes that run pages and their workers, and decode their images. */
async function processorSeconds(session: CDPSession): Promise<number> {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return processInfo.reduce((sum, { type, cpuTime }) => sum + (type === 'renderer' ? cpuTime : 0), 0);
}

function waiterFor(page: Page, session: CDPSession): WaitForWork {
  const unanswered = new Set<object>();
  let hasRequested = false;
  page.on('request', (request) => {
    hasRequested = true;
    unanswered.add(request);
  });
  page.on('response', (response) => unanswered.delete(response.request()));
  page.on('requestfailed', (request) => unanswered.delete(request));

  return async (hasStarted) => {
    if (!hasStarted && !hasRequested) return false;
    hasRequested = false;
    for (let period = 0; period < MOST_PERIODS; period++) {
      const before = await processorSeconds(session);
      // A worker answers only between its tasks, and not at all once it has ended.
      await Promise.allSettled(page.workers().map((worker) => worker.evaluate('0')));
      await sleep(QUIET_PERIOD);
      if (unanswered.size === 0 && (await processorSeconds(session)) === before) break;
    }
    return true;
  };
}

/** Keeps the page to its own server, and notes what goes wrong. */
async function confine(context: BrowserContext, origin: string, faults: Set<string>): Promise<void> {
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      faults.add(`${route.request().url()} was refused.`);
      return route.abort();
    },
  );
  await context.routeWebSocket(/^/, (socket) => {
    faults.add(`${socket.url()} was refused.`);
    return socket.close();
  });
  context.on('weberror', (event) => faults.add(`Uncaught: ${firstLine(event.error())}`));
  context.on('response', (response) => {
    if (response.status() === 404) faults.add(`${response.url().replace(origin, '')} is missing.`);
  });
}

/** One browser for many pages, each in a context of its own. It starts when it is first needed, and after a crash. */
export class Chromium {
  readonly #folder = mkdtempSync(join(tmpdir(), 'exact-gl-'));
  #browser?: Browser;
  #script?: string;

  /** Rejects only if the browser does not start. */
  async pictureOf(file: string, options: PictureOptions): Promise<Picture> {
    if (!this.#browser?.isConnected()) this.#browser = await launchChromium(useBundledFonts(this.#folder));
    const [width, height] = options.viewport;
    const settings = {
      viewport: { width, height },
      locale: 'en-US',
      timezoneId: 'UTC',
      serviceWorkers: 'block',
    } as const;
    const context = await this.#browser.newContext(settings);
    const session = await this.#browser.newBrowserCDPSession();
    const served = await servePage(file, options.serve);
    const faults = new Set<string>();
    try {
      await confine(context, served.origin, faults);
      const limit = { milliseconds: 1000 * options.timeout, message: `No picture after ${options.timeout} s.` };
      return { image: await pTimeout(this.#run(context, session, served, options), limit), faults: [...faults] };
    } catch (error) {
      return { faults: [firstLine(error).replace(/^page\.evaluate: (Error: )?/, ''), ...faults] };
    } finally {
      served.close();
      await Promise.allSettled([session.detach(), context.close()]);
    }
  }

  async close(): Promise<void> {
    await this.#browser?.close();
    rmSync(this.#folder, { recursive: true });
  }

  async #run(
    context: BrowserContext,
    session: CDPSession,
    { url }: ServedPage,
    { at, canvas }: PictureOptions,
  ): Promise<Image> {
    this.#script ??= await pageScript(new URL(`in-page${extname(import.meta.url)}`, import.meta.url));
    const page = await context.newPage();
    await page.exposeFunction('__waitForWork', waiterFor(page, session));
    await page.addInitScript(
      `if (window === top) { ${this.#script}; window.__takePicture = ${PAGE_EXPORTS}.takePicture; }`,
    );
    await page.goto(url, { timeout: 0 });
    const { base64, ...size } = await page.evaluate(
      ({ at, canvas }) => {
        const { __takePicture, __waitForWork } = window as unknown as Additions;
        return __takePicture(__waitForWork, at, canvas);
      },
      { at, canvas },
    );
    return { ...size, data: Buffer.from(base64, 'base64') };
  }
}
