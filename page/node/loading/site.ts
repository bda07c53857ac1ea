// The files that a page can reach: those under its root.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Faults } from '../realm/faults.ts';

export interface Resource {
  readonly url: string;
  /** Its MIME type. */
  readonly type: string;
  readonly bytes: Uint8Array;
}

/** `missing` is what a server would answer with 404, and `refused` a network error. */
export class LoadError extends Error {
  constructor(
    readonly kind: 'missing' | 'refused',
    message: string,
  ) {
    super(message);
  }
}

export class Site {
  /** `origin` is only a name for the root. Nothing is requested over a network. */
  constructor(
    readonly root: string,
    readonly origin: string,
    private readonly faults: Faults,
  ) {}

  /** `url` is absolute. A failure is noted as a fault, and thrown as a `LoadError`. */
  read(url: string): Resource {
    try {
      return { url, type: '', bytes: readFileSync(join(this.root, new URL(url).pathname)) };
    } catch {
      this.faults.add(`${url} is missing.`);
      throw new LoadError('missing', `${url} is missing.`);
    }
  }
}
