// Moves the virtual clock of a page that Playwright drives.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page } from 'playwright-core';
import { SceneError } from '../../errors.ts';
import type { ExactGL } from '../script.ts';
import { watchOf } from './page-watch.ts';
import { isNavigation, optionsIn } from './remote.ts';

declare const exactGL: ExactGL;

/** A page may send the browser on to another, which then starts at 0 ms. */
const MOST_NAVIGATIONS = 10;

/** How long a page that has begun to leave may take to send its request. */
const REQUEST_MS = 2000;
const CHECK_MS = 20;

const NO_CLOCK = 'This page runs in real time. For a virtual clock, call useExactGL(page, { clock: true }).';

/** A frame shares the clock of an embedder of its own origin. Any other has one of its own. */
async function framesWithOwnClock(page: Page): Promise<Frame[]> {
  const frames = page.frames().filter((frame) => frame !== page.mainFrame() && frame.url() !== '');
  const hasOwn = (frame: Frame): Promise<boolean> =>
    frame.evaluate(() => frameElement === null && typeof exactGL !== 'undefined').catch(() => false);
  const answers = await Promise.all(frames.map(hasOwn));
  return frames.filter((_, index) => answers[index]);
}

type Move = { method: 'advance' | 'advanceToPicture'; time: number | undefined };

/** Says whether the document has begun to leave. Node hears of that only later. */
function moveIn(frame: Frame, move: Move): Promise<boolean> {
  return frame.evaluate(async ({ method, time }) => {
    let isLeaving = false;
    const { navigation } = globalThis as { navigation?: EventTarget };
    navigation?.addEventListener('navigate', (event) => {
      isLeaving ||= !(event as Event & { destination: { sameDocument: boolean } }).destination.sameDocument;
    });
    await exactGL[method](time!);
    return isLeaving;
  }, move);
}

/** Says whether the page is still at the same document. A navigation may come to nothing, as for a download. */
async function moveMainFrame(page: Page, move: Move): Promise<boolean> {
  const watch = watchOf(page);
  const { documents } = watch;
  try {
    const deadline = (await moveIn(page.mainFrame(), move)) ? performance.now() + REQUEST_MS : 0;
    const isOnItsWay = (): boolean => watch.isNavigating || performance.now() < deadline;
    while (watch.documents === documents && isOnItsWay() && !page.isClosed()) await sleep(CHECK_MS);
    return watch.documents === documents;
  } catch (error) {
    if (!isNavigation(error) || page.isClosed()) throw error;
    return false;
  }
}

async function onEachClock(page: Page, move: Move): Promise<void> {
  for (let navigations = 0; !(await moveMainFrame(page, move)); navigations++) {
    if (navigations === MOST_NAVIGATIONS) throw new SceneError('The page keeps loading itself or another page.');
  }
  for (const frame of await framesWithOwnClock(page)) {
    await moveIn(frame, move).catch(
      (error: unknown) => frame.isDetached() || isNavigation(error) || Promise.reject(error),
    );
  }
}

async function hasClock(page: Page): Promise<boolean> {
  for (let navigations = 0; ; navigations++) {
    try {
      return (await optionsIn(page.mainFrame())).clock === true;
    } catch (error) {
      if (!isNavigation(error) || navigations === MOST_NAVIGATIONS) throw error;
    }
  }
}

export async function advanceBy(page: Page, milliseconds: number): Promise<void> {
  if (!(await hasClock(page))) throw new SceneError(NO_CLOCK);
  await onEachClock(page, { method: 'advance', time: milliseconds });
}

/** Returns false for a page that runs in real time. */
export async function advanceToPicture(page: Page, at: number | undefined): Promise<boolean> {
  if (!(await hasClock(page))) {
    if (at !== undefined) throw new SceneError(`The option "at" is a time on the virtual clock. ${NO_CLOCK}`);
    return false;
  }
  await onEachClock(page, { method: 'advanceToPicture', time: at });
  return true;
}
