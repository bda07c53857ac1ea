// Where the browser is sent for a scene: to its URL, or to a server on the loopback address for its file.
import { statSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import type { BrowserContextOptions } from 'playwright-core';
import { servePage } from '../../../support/browser/serve.ts';
import { SceneError } from '../../errors.ts';
import { isUrl, parseUrl, withoutCredentials } from '../../page/urls.ts';

/**
 * This gives a page shared memory, and so exact-gl its threads. Unlike the older pair of headers for that, it asks
 * nothing of the frames, images and scripts that the page takes from other sites.
 */
const HEADERS = { 'document-isolation-policy': 'isolate-and-credentialless' };

export interface Site {
  url: string;
  httpCredentials?: BrowserContextOptions['httpCredentials'];
  /** Why our server refused a URL. */
  reasonFor(url: string): string | undefined;
  /** Takes out of a message what must not be shown, and what differs from run to run. */
  tidy(message: string): string;
  close(): void;
}

/** The name and the password go to the URL's own origin, and only when that asks for them. */
function remoteSite(url: URL): Site {
  const [username, password] = [url.username, url.password].map((part) => unescape(part));
  url.username = url.password = '';
  return {
    url: url.href,
    httpCredentials: username + password === '' ? undefined : { username, password, origin: url.origin },
    reasonFor: () => undefined,
    tidy: withoutCredentials,
    close() {},
  };
}

async function localSite(file: string, root = dirname(file), query = ''): Promise<Site> {
  if (statSync(file, { throwIfNoEntry: false })?.isFile() !== true) throw new SceneError('There is no such file.');
  const way = relative(root, file);
  if (isAbsolute(way) || way.split(sep)[0] === '..') {
    throw new SceneError(`It is outside its root, ${root}. Give --serve a folder that holds the page.`);
  }
  const reasons = new Map<string, string>();
  const { url, origin, close } = await servePage(file, root, {
    headers: HEADERS,
    onUnavailable: (url, { message, advice }) => reasons.set(url, `${message} ${advice}`),
  });
  return {
    url: url + query,
    reasonFor: (url) => reasons.get(url),
    // The root gets the name that it has in Node.
    tidy: (message) => withoutCredentials(message.replaceAll(origin, 'http://localhost')),
    close,
  };
}

export async function openSite(page: string, root: string | undefined): Promise<Site> {
  if (!isUrl(page)) return localSite(page, root);
  const url = parseUrl(page);
  return url.protocol === 'file:' ? localSite(fileURLToPath(url), root, url.search + url.hash) : remoteSite(url);
}
