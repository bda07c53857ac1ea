// All that a page can load: the files under its root, and `data:` and `blob:` URLs. Nothing here opens a socket.
import { URL } from 'node:url';
import type { Faults } from '../realm/faults.ts';
import { describePlace, placeOf } from '../realm/thrown.ts';
import { readDataUrl } from './data-url.ts';
import { readFileUnder, Unavailable } from '../../../support/files/site-files.ts';

export interface Resource {
  readonly url: string;
  /** Its MIME type, with any parameters. */
  readonly type: string;
  /** They may be a blob's own, so they must not be changed. */
  readonly bytes: Uint8Array;
}

type Contents = Omit<Resource, 'url'>;

/** `missing` is what a server would answer with 404, and `refused` a network error. */
export class LoadError extends Error {
  constructor(
    readonly kind: 'missing' | 'refused',
    message: string,
  ) {
    super(message);
  }
}

const USE_THE_ROOT = 'Put a copy under the root, which --serve sets, and load it by a relative URL.';

const OR_LEAVE_IT = 'If the page can do without it, give --optional a part of its URL.';

export class Site {
  protected readonly objectUrls = new Map<string, Contents>();
  #objectUrlCount = 0;

  /** `origin` is only a name for the root. Nothing is requested over a network. A URL with one of the `optional` texts in it fails with no fault. */
  constructor(
    readonly root: string,
    readonly origin: string,
    private readonly faults: Faults,
    private readonly optional: readonly string[] = [],
  ) {}

  /** `url` is absolute. A failure is noted as a fault, and thrown as a `LoadError`. */
  read(url: string): Resource {
    return this.request(url)();
  }

  /**
   * For a load that a script starts now and a later task finishes, by calling the result in place of `read`. A fault
   * then names the script's line, and a `blob:` URL that was revoked in between still loads, as in a browser.
   */
  request(url: string, method?: string): () => Resource;
  request(url: string): () => Resource {
    const caller = new Error();
    const object = url.startsWith('blob:') ? this.objectUrls.get(withoutFragment(url)) : undefined;
    return () => {
      try {
        return object === undefined ? this.#load(url) : { url, ...object };
      } catch (error) {
        throw error instanceof Unavailable ? this.report(url, error, caller) : error;
      }
    };
  }

  /** Notes the fault of an API that only a server could answer, such as `WebSocket`. */
  refuse(url: string, api: string): void {
    const advice = 'Keep the data in a file under the root, which --serve sets, and fetch it by a relative URL.';
    this.report(url, new Unavailable('refused', `${api} needs a server, and a page in Node has none.`, advice));
  }

  /** The ids count up, so that they are the same in every run. */
  createObjectUrl(contents: Contents): string {
    const url = `blob:${this.origin}/00000000-0000-4000-8000-${String(++this.#objectUrlCount).padStart(12, '0')}`;
    this.objectUrls.set(url, contents);
    return url;
  }

  revokeObjectUrl(url: string): void {
    this.objectUrls.delete(url);
  }

  #load(href: string): Resource {
    if (!URL.canParse(href)) throw new Unavailable('refused', 'It is not a valid URL.', 'Check how it is made.');
    const url = new URL(href);
    if (url.protocol === 'data:') return { url: href, ...readDataUrl(withoutFragment(url.href)) };
    if (url.protocol === 'blob:') {
      const advice = 'Call URL.revokeObjectURL only after the last load has started.';
      throw new Unavailable('refused', 'It was revoked, or this page never made it.', advice);
    }
    if (url.protocol === 'file:') {
      throw new Unavailable('refused', 'A page reaches only the files under its root.', USE_THE_ROOT);
    }
    if (url.origin !== this.origin) throw new Unavailable('refused', 'A page in Node has no network.', USE_THE_ROOT);
    const { isIndex, ...contents } = readFileUnder(this.root, url.pathname);
    // A server redirects to the folder's own URL, so that relative URLs start inside it.
    if (isIndex && !url.pathname.endsWith('/')) url.pathname += '/';
    return { url: url.href, ...contents };
  }

  protected report(url: string, { kind, message, advice }: Unavailable, caller = new Error()): LoadError {
    const place = placeOf(caller);
    const name = url.length > 100 && url.startsWith('data:') ? `${url.slice(0, 60)}...` : url;
    const outcome = kind === 'missing' ? 'is missing' : 'was refused';
    const asker = place === undefined ? '' : `, asked for at ${describePlace(place)},`;
    if (!this.optional.some((part) => url.includes(part))) {
      const orElse = url.startsWith('data:') || url.startsWith('blob:') ? '' : ` ${OR_LEAVE_IT}`;
      this.faults.add(`${name}${asker} ${outcome}. ${message} ${advice}${orElse}`);
    }
    // Paths stay out of what the page is told, as it might draw them.
    return new LoadError(kind, `${name} ${outcome}.`);
  }
}

export function withoutFragment(url: string): string {
  return url.split('#', 1)[0];
}
