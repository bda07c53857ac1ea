// Which files are pages, and the options that say which picture to take of one. It loads nothing that runs a page.
import { statSync } from 'node:fs';
import { asOperand } from '../../support/command-line/shell.ts';
import { SceneError } from '../errors.ts';

export interface PageOptions {
  /** The size of the window. Default `[800, 600]`. */
  viewport?: readonly [width: number, height: number];
  /** The page's time at which the picture is taken, in milliseconds. By default when it is idle, or at 1000. */
  at?: number;
  /** A CSS selector. By default, the largest canvas with a WebGL context. */
  canvas?: string;
  /** The folder that is the root of the page's site. By default, the one that the page is in. */
  serve?: string;
  /** Real seconds after which one task of the page counts as an endless loop. */
  timeout?: number;
}

const NAMES = ['viewport', 'at', 'canvas', 'serve', 'timeout'] as const;

const LARGEST_VIEWPORT_SIDE = 16384;

export const isPageFile = (path: unknown): boolean => typeof path === 'string' && /\.html?$/i.test(path);

/** Those of a command's options that are for its page. */
export function pageOptionsOf(options: PageOptions): PageOptions {
  return Object.fromEntries(NAMES.filter((name) => options[name] !== undefined).map((name) => [name, options[name]]));
}

export function checkPageOptions({ viewport, at, canvas, serve, timeout }: PageOptions): void {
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
    throw new SceneError(`Cannot serve ${serve}: it is not a folder.`);
  }
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout > 0)) {
    throw new RangeError(`The timeout must be a number of seconds above 0, not ${timeout}.`);
  }
}

/** An option that could have no effect must not seem to. `finding` says what was given in place of a page. */
export function checkNoPageOptions(options: PageOptions, finding: string): void {
  const [name] = Object.keys(pageOptionsOf(options));
  if (name !== undefined) throw new SceneError(`The option "${name}" is for HTML pages, and ${finding}. Leave it out.`);
}

/** The options as the words of a command line. */
export function pageWords(options: PageOptions): string[] {
  const { viewport, serve } = options;
  const texts = {
    ...options,
    viewport: viewport?.join('x'),
    serve: serve === undefined ? undefined : asOperand(serve),
  };
  return NAMES.flatMap((name) => (texts[name] === undefined ? [] : [`--${name}`, String(texts[name])]));
}
