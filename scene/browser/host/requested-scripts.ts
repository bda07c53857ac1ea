// Tells a page's clock which scripts the page has requested, so that time also stands still for `import(variable)`.
import type { BrowserContext, CDPSession, Frame, Page } from 'playwright-core';
import { REQUESTED_SCRIPTS } from '../../../page/browser/clock/loading/read-ahead.ts';

/** A page that never asks must not make the list grow for ever. */
const MOST_KEPT = 10_000;

/** Those that each frame has not been told of. */
const REQUESTED = new WeakMap<Frame, Set<string>>();
const SESSIONS = new WeakMap<Page, Promise<CDPSession | undefined>>();

function note(frame: Frame, url: string): void {
  const urls = REQUESTED.get(frame) ?? new Set();
  if (urls.size < MOST_KEPT) REQUESTED.set(frame, urls.add(url));
}

/**
 * Playwright reports a request before any call that the page makes after it, unless the test routes requests. Chromium's
 * own protocol always does. Other browsers lack that.
 */
async function listenToChromium(page: Page): Promise<CDPSession> {
  const session = await page.context().newCDPSession(page);
  const [{ frameTree }] = await Promise.all([session.send('Page.getFrameTree'), session.send('Network.enable')]);
  session.on('Network.requestWillBeSent', ({ type, frameId, request }) => {
    if (type === 'Script' && frameId === frameTree.frame.id) note(page.mainFrame(), request.url);
  });
  return session;
}

function listenTo(page: Page): Promise<unknown> {
  page.on('request', (request) => {
    if (request.resourceType() === 'script' && request.serviceWorker() === null) note(request.frame(), request.url());
  });
  const session = listenToChromium(page).catch(() => undefined);
  SESSIONS.set(page, session);
  return session;
}

export async function reportRequestedScripts(target: Page | BrowserContext): Promise<void> {
  if ('pages' in target) target.on('page', listenTo);
  await Promise.all(('pages' in target ? target.pages() : [target]).map(listenTo));
  await target.exposeBinding(REQUESTED_SCRIPTS, async ({ page, frame }) => {
    // Any answer comes after the session's earlier events.
    await (await SESSIONS.get(page))?.send('Runtime.getIsolateId');
    const urls = [...(REQUESTED.get(frame) ?? [])];
    REQUESTED.delete(frame);
    return urls;
  });
}
