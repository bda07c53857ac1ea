// One Chromium for the pages of a command. It starts when it is first needed, and again after a crash.
import pTimeout from 'p-timeout';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright-core';
import { startChromium } from '../../../support/browser/chromium.ts';

/** Nothing may reach the browser's own WebGL, and its 2D drawing must not depend on the machine's GPU. */
const FLAGS = [
  '--disable-3d-apis',
  '--disable-gpu',
  '--disable-lcd-text',
  '--autoplay-policy=no-user-gesture-required',
];

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const CLOSING_MS = 5000;

export class BrowserHost {
  /** The time for all of a page's work, if there is a limit. */
  readonly secondsForPage: number | undefined;
  #browser: Promise<Browser> | undefined;
  /** Once a signal has come, this resolves only if the process lives on. */
  #interruption: Promise<void> | undefined;

  constructor({ secondsForPage }: { secondsForPage?: number } = {}) {
    this.secondsForPage = secondsForPage;
  }

  /** The context is closed afterwards, whatever its pages are doing. Rejects with `BrowserUnavailable`. */
  async withContext<Result>(
    options: BrowserContextOptions,
    use: (context: BrowserContext) => Promise<Result>,
  ): Promise<Result> {
    let context: BrowserContext | undefined;
    try {
      context = await (await this.#start()).newContext(options);
      return await use(context);
    } finally {
      await this.#interruption;
      if (context !== undefined) await pTimeout(context.close(), { milliseconds: CLOSING_MS }).catch(() => {});
    }
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined);
    this.#browser = undefined;
    await browser?.close();
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
  }

  #start(): Promise<Browser> {
    if (this.#interruption !== undefined) throw new Error('The run was interrupted.');
    for (const signal of SIGNALS) process.off(signal, this.#onSignal).on(signal, this.#onSignal);
    return (this.#browser ??= startChromium({ flags: FLAGS, handlesSignals: true }).then((browser) =>
      browser.on('disconnected', () => (this.#browser = undefined)),
    ));
  }

  /** Closes the browser, which also removes its profile, and then lets the signal have its usual effect. */
  readonly #onSignal = (signal: NodeJS.Signals): void => {
    this.#interruption ??= pTimeout(this.close(), { milliseconds: CLOSING_MS })
      .catch(() => {})
      .then(() => {
        if (process.off(signal, this.#onSignal).listenerCount(signal) === 0) process.kill(process.pid, signal);
      });
  };
}
