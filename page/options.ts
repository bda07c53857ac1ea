// The options that say which picture to take of a page. It loads nothing that runs one.
import { statSync } from 'node:fs';

export interface PageOptions {
  /** The size of the window. Default `[800, 600]`. */
  viewport?: readonly [width: number, height: number];
  /** The page's time at which the picture is taken, in milliseconds. By default when it is idle, or at 1000. */
  at?: number;
  /** A CSS selector. By default, the largest canvas with a WebGL context. */
  canvas?: string;
  /** The folder that is the root of the page's site. By default, the one that the page is in. */
  serve?: string;
  /** Parts of URLs that the page can do without, such as an analytics script's. Their requests fail with no fault. */
  optional?: readonly string[];
  /** Real seconds after which one task of the page counts as an endless loop. Default 30. */
  timeout?: number;
  /** Runs the page in this browser, with exact-gl in place of its WebGL, and not in Node. A URL implies it. */
  browser?: 'chromium';
}

const LARGEST_VIEWPORT_SIDE = 16384;

export function checkPageOptions({ viewport, at, canvas, serve, optional, timeout, browser }: PageOptions): void {
  const isSide = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= LARGEST_VIEWPORT_SIDE;
  if (viewport !== undefined && !(Array.isArray(viewport) && viewport.length === 2 && viewport.every(isSide))) {
    throw new RangeError(
      `The viewport must be a width and a height, in whole numbers from 1 to ${LARGEST_VIEWPORT_SIDE}.`,
    );
  }
  if (at !== undefined && !(Number.isFinite(at) && at >= 0)) {
    throw new RangeError(`The time of the picture must be a number of milliseconds from 0 up, not ${at}.`);
  }
  if (canvas !== undefined && (typeof canvas !== 'string' || canvas.trim() === '')) {
    throw new TypeError('The canvas must be named by a CSS selector, such as "#view".');
  }
  if (serve !== undefined && statSync(serve, { throwIfNoEntry: false })?.isDirectory() !== true) {
    throw new RangeError(`Cannot serve ${serve}: it is not a folder.`);
  }
  const isPart = (part: unknown): boolean => typeof part === 'string' && part !== '';
  if (optional !== undefined && !(Array.isArray(optional) && optional.every(isPart))) {
    throw new TypeError('"optional" must be a list of parts of URLs, such as ["analytics.js"]. None may be empty.');
  }
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout > 0)) {
    throw new RangeError(`The timeout must be a number of seconds above 0, not ${timeout}.`);
  }
  if (browser !== undefined && browser !== 'chromium') {
    throw new RangeError(`The browser must be "chromium", not ${JSON.stringify(browser)}. Leave it out for Node.`);
  }
}
