// Which scenes are pages, and how a command passes their options on. It loads nothing that runs a page.
import { parse } from 'node:path';
import type { PageOptions } from '../../page/options.ts';
import { asOperand } from '../../support/command-line/shell.ts';
import { SceneError } from '../errors.ts';
import { isUrl, nameOfUrl } from './urls.ts';

const NAMES = ['browser', 'viewport', 'at', 'canvas', 'serve', 'optional', 'timeout'] as const;

export const isPageFile = (path: unknown): boolean => typeof path === 'string' && /\.html?$/i.test(path);

export const isPage = (source: unknown): boolean => isUrl(source) || isPageFile(source);

/** A URL never runs in Node, where a page has the user's rights. */
export const runsInBrowser = (page: string, { browser }: PageOptions): boolean => isUrl(page) || browser !== undefined;

/** What the files that come of a scene's file or URL are named after. */
export const sceneNameOf = (source: string): string => (isUrl(source) ? nameOfUrl(source) : parse(source).name);

/** Those of a command's options that are for its page. */
export function pageOptionsOf(options: PageOptions): PageOptions {
  return Object.fromEntries(NAMES.filter((name) => options[name] !== undefined).map((name) => [name, options[name]]));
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
  return NAMES.flatMap((name) => [texts[name] ?? []].flat().flatMap((text) => [`--${name}`, String(text)]));
}
