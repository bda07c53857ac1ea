// `fetch`, with the classes that go with it.
import { createHash } from 'node:crypto';
import type { Realm } from '../../realm/realm.ts';
import { LoadError } from '../site.ts';
import { answer } from './answer.ts';
import { Headers } from './headers.ts';
import { loaderOf, Request } from './request.ts';
import { Response, responseOf } from './response.ts';

export function installFetch(realm: Realm): void {
  realm.defineClasses({ Headers, Request, Response });
  realm.define({
    fetch: (input: unknown, init?: RequestInit): Promise<Response> =>
      new realm.builtIns.Promise((resolve, reject) => {
        const request = realm.create(Request, input, init);
        const { signal } = request;
        if (signal.aborted) throw signal.reason;
        signal.addEventListener('abort', () => reject(signal.reason));
        // It is made now, so that its stack has the page's line.
        const failure = realm.error('TypeError', 'Failed to fetch');
        realm.queueTask('a fetch', () => {
          const response = signal.aborted ? undefined : respond(realm, request);
          if (response === undefined) reject(failure);
          else resolve(response);
        });
      }),
  });
}

/** Undefined stands for a network error. */
function respond(realm: Realm, request: Request): Response | undefined {
  const { site, faults } = realm.environment;
  const { url, method, headers, integrity, signal } = request;
  try {
    const found = answer(site, { url, method, headers, load: loaderOf(request) });
    if (hasIntegrity(found.bytes, integrity)) return responseOf(realm, found, signal);
    faults.add(`${url} does not match the hash that fetch was given. Update "integrity", or restore the file.`);
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
  }
  return undefined;
}

/** Subresource Integrity: one of the hashes with the strongest algorithm must match. */
function hasIntegrity(bytes: Uint8Array, integrity: string): boolean {
  const hashes = [...`${integrity}`.matchAll(/\b(sha256|sha384|sha512)-([\w+/=-]+)/g)];
  if (hashes.length === 0) return true;
  const strongest = hashes.map(([, algorithm]) => algorithm).sort()[hashes.length - 1];
  const digest = createHash(strongest).update(bytes).digest();
  return hashes.some(([, algorithm, hash]) => algorithm === strongest && digest.equals(Buffer.from(hash, 'base64')));
}
