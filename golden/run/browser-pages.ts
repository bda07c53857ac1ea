// Draws pages in one browser, each in a context of its own, so that nothing of one can reach another.
import type { PageOptions } from '../../page/options.ts';
import { BrowserHost } from '../../scene/browser/host/browser-host.ts';
import { renderInBrowser } from '../../scene/browser/host/run-page.ts';
import { pageOptionsOf } from '../../scene/page/options.ts';
import { BrowserUnavailable } from '../../support/browser/chromium.ts';
import { type Drawing, failure } from './drawing.ts';

export class BrowserPages {
  readonly #host: BrowserHost;
  readonly #options: PageOptions;

  /** The browser starts with the first page. `timeout` is for all of a page's work. */
  constructor(options: PageOptions) {
    this.#options = pageOptionsOf(options);
    this.#host = new BrowserHost({ secondsForPage: options.timeout });
  }

  /** Calls may overlap. It rejects only if the browser cannot start. */
  async draw(page: string): Promise<Drawing> {
    try {
      return await renderInBrowser(page, this.#options, this.#host);
    } catch (error) {
      if (error instanceof BrowserUnavailable) throw error;
      return failure(error);
    }
  }

  close(): Promise<void> {
    return this.#host.close();
  }
}
