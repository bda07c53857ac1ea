// Tells a page's clock which scripts the page has requested, so that time also stands still for `import(variable)`.
import type { BrowserContext, Page, Request } from 'playwright-core';
import { REQUESTED_SCRIPTS } from '../../../page/browser/clock/loading/read-ahead.ts';

/** A page that never asks must not make the list grow for ever. */
const MOST_KEPT = 10_000;

/** The browser reports a request before any call that the page makes after it. */
export async function reportRequestedScripts(target: Page | BrowserContext): Promise<void> {
  const requests = new Set<Request>();
  (target as Page).on('request', (request) => {
    if (request.resourceType() === 'script' && request.serviceWorker() === null && requests.size < MOST_KEPT)
      requests.add(request);
  });
  await target.exposeBinding(REQUESTED_SCRIPTS, ({ frame }) =>
    [...requests]
      .filter((request) => request.frame() === frame && requests.delete(request))
      .map((request) => request.url()),
  );
}
