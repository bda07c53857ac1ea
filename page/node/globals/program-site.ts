// What a program's images, fonts and workers can load: the files under its working folder, and what a server on this
// machine gives. Tests often start one. Other hosts are for the program's own `fetch` alone.
import { createRequire } from 'node:module';
import { URL } from 'node:url';
import type { BlobContents } from '../loading/blob.ts';
import { MAX_FILE_BYTES, readFileUnder, Unavailable } from '../../../support/files/site-files.ts';
import { type Resource, Site, withoutFragment } from '../loading/site.ts';
import type { Faults } from '../realm/faults.ts';
import type { RealTimeLoop } from './real-time-loop.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const MOST_REDIRECTS = 20;
const TIMEOUT_MS = 30_000;
const CHECK_SERVER = 'Check the server.';

const isLoopback = ({ protocol, hostname }: URL): boolean => protocol === 'http:' && LOOPBACK.test(hostname);

async function download(url: URL, redirects = 0): Promise<Resource> {
  const { get } = createRequire(import.meta.url)('node:http') as typeof import('node:http');
  const response = await new Promise<import('node:http').IncomingMessage>((resolve, reject) => {
    const request = get(url, { agent: false, timeout: TIMEOUT_MS }, resolve).on('error', reject);
    request.on('timeout', () => request.destroy(new Error(`It was silent for ${TIMEOUT_MS / 1000} s`)));
  });
  const { statusCode: status = 0, headers } = response;
  if (status >= 300) {
    response.destroy();
    const kind = status === 404 ? 'missing' : 'refused';
    if (status >= 400 || headers.location === undefined || redirects === MOST_REDIRECTS)
      throw new Unavailable(kind, `The server answered with the status ${status}.`, CHECK_SERVER);
    const next = new URL(headers.location, url);
    if (isLoopback(next)) return download(next, redirects + 1);
    throw new Unavailable(kind, `It redirects to ${next.href}, which is not on this machine.`, CHECK_SERVER);
  }
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response) {
    if ((length += chunk.length) > MAX_FILE_BYTES) throw new Error(`It sent over ${MAX_FILE_BYTES} bytes`);
    chunks.push(chunk);
  }
  return { url: url.href, type: headers['content-type'] ?? '', bytes: Buffer.concat(chunks) };
}

export class ProgramSite extends Site {
  readonly #loop: RealTimeLoop;

  constructor(root: string, origin: string, faults: Faults, loop: RealTimeLoop) {
    super(root, origin, faults);
    this.#loop = loop;
  }

  /** Whether the URL is one of a file under the root, or of a blob that `adoptObjectUrl` was told of. */
  has(href: string): boolean {
    if (href.startsWith('blob:')) return this.objectUrls.has(withoutFragment(href));
    const { origin, pathname } = new URL(href);
    try {
      return origin === this.origin && readFileUnder(this.root, pathname) !== undefined;
    } catch {
      return false;
    }
  }

  adoptObjectUrl(url: string, contents: BlobContents): void {
    this.objectUrls.set(url, contents);
  }

  override read(href: string): Resource {
    if (!this.#isOnServer(href)) return super.read(href);
    const message = 'It is needed at once, and a server answers later.';
    throw this.report(href, new Unavailable('refused', message, 'Load it by a relative URL, from the working folder.'));
  }

  override request(href: string, method = 'GET'): () => Resource {
    if (!this.#isOnServer(href) || !['GET', 'HEAD'].includes(method)) return super.request(href);
    let finish = (): Resource => this.read(href);
    const fail = (error: Error): void => {
      const cause =
        error instanceof Unavailable ? error : new Unavailable('refused', `${error.message}.`, CHECK_SERVER);
      finish = () => {
        throw this.report(href, cause);
      };
    };
    this.#loop.holdFor(download(new URL(href)).then((resource) => (finish = () => resource), fail));
    return () => finish();
  }

  #isOnServer(href: string): boolean {
    return URL.canParse(href) && new URL(href).origin !== this.origin && isLoopback(new URL(href));
  }
}
