// Remembers the Blob behind each `blob:` URL, since a page often revokes one before we are done with it.
import type { Agent } from './agent.ts';
import { wrapMethod } from './wrap.ts';

const BLOBS = new Map<string, Blob>();

/** Undefined once the URL is revoked, and for one that was made in another worker. */
export const blobAt = (url: string): Blob | undefined => BLOBS.get(url.split('#')[0]);

export function installBlobUrls({ global, isWindow }: Agent): void {
  const own = new Set<string>();
  wrapMethod(global.URL, 'createObjectURL', (call, _, [blob]) => {
    const url = call() as string;
    if ('size' in Object(blob)) BLOBS.set(url, blob as Blob);
    own.add(url);
    return url;
  });
  wrapMethod(global.URL, 'revokeObjectURL', (call, _, [url]) => {
    for (const urls of [BLOBS, own]) urls.delete(String(url));
    return call();
  });
  if (isWindow)
    global.addEventListener('pagehide', ({ persisted }) => persisted || own.forEach((url) => BLOBS.delete(url)));
}
