// Takes a page's picture in Chromium, which draws with SwiftShader, on the virtual clock.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import pTimeout from 'p-timeout';
import type { Browser, BrowserContext } from 'playwright-core';
import { launchChromium } from '../../../reference/chromium/browser.ts';
import { firstLine } from '../../../support/messages.ts';
import { pageScript } from '../../../support/html/page-script.ts';
import type { Image } from '../../../support/image/image.ts';
import type { Picture, PictureOptions } from '../picture.ts';
import { type ServedPage, servePage } from '../../../support/browser/serve.ts';
import { useBundledFonts } from '../../../reference/chromium/fonts.ts';
import { isReadAhead } from '../../../page/browser/clock/loading/read-ahead.ts';
import { wrapScript } from '../../../scene/browser/source.ts';
import type { Additions } from './in-page.ts';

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
    if (response.status() === 404 && !isReadAhead(response.request().headers()))
      faults.add(`${response.url().replace(origin, '')} is missing.`);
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
    const served = await servePage(file, options.serve);
    const faults = new Set<string>();
    try {
      await confine(context, served.origin, faults);
      const limit = { milliseconds: 1000 * options.timeout, message: `No picture after ${options.timeout} s.` };
      return { image: await pTimeout(this.#run(context, served, options), limit), faults: [...faults] };
    } catch (error) {
      return { faults: [firstLine(error).replace(/^page\.evaluate: (Error: )?/, ''), ...faults] };
    } finally {
      served.close();
      await context.close().catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    await this.#browser?.close();
    rmSync(this.#folder, { recursive: true });
  }

  async #run(context: BrowserContext, { url }: ServedPage, { at, canvas }: PictureOptions): Promise<Image> {
    this.#script ??= await pageScript(new URL(`in-page${extname(import.meta.url)}`, import.meta.url));
    const page = await context.newPage();
    await page.addInitScript(wrapScript(this.#script, { clock: true }));
    await page.goto(url, { timeout: 0 });
    const { base64, ...size } = await page.evaluate(
      ({ at, canvas }) => (window as unknown as Additions).__takePicture(at, canvas),
      { at, canvas },
    );
    return { ...size, data: Buffer.from(base64, 'base64') };
  }
}
