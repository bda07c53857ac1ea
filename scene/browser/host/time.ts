// Moves the virtual clock of a page that Playwright drives.
import type { Frame, Page } from 'playwright-core';
import { SceneError } from '../../errors.ts';
import type { ExactGL } from '../script.ts';
import { isNavigation, optionsIn } from './remote.ts';

declare const exactGL: ExactGL;

/** A page may send the browser on to another, which then starts at 0 ms. */
const MOST_NAVIGATIONS = 10;

const NO_CLOCK = 'This page runs in real time. For a virtual clock, call useExactGL(page, { clock: true }).';

/** A frame shares the clock of an embedder of its own origin. Any other has one of its own. */
async function framesWithOwnClock(page: Page): Promise<Frame[]> {
  const frames = page.frames().filter((frame) => frame !== page.mainFrame() && frame.url() !== '');
  const hasOwn = (frame: Frame): Promise<boolean> =>
    frame.evaluate(() => frameElement === null && typeof exactGL !== 'undefined').catch(() => false);
  const answers = await Promise.all(frames.map(hasOwn));
  return frames.filter((_, index) => answers[index]);
}

async function onEachClock(page: Page, move: (frame: Frame) => Promise<void>): Promise<void> {
  for (let navigations = 0; ; navigations++) {
    try {
      await move(page.mainFrame());
      break;
    } catch (error) {
      if (!isNavigation(error) || page.isClosed()) throw error;
      if (navigations === MOST_NAVIGATIONS) throw new SceneError('The page keeps loading itself or another page.');
    }
  }
  for (const frame of await framesWithOwnClock(page)) {
    await move(frame).catch((error: unknown) => frame.isDetached() || isNavigation(error) || Promise.reject(error));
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
  await onEachClock(page, (frame) => frame.evaluate((time) => exactGL.advance(time), milliseconds));
}

/** Returns false for a page that runs in real time. */
export async function advanceToPicture(page: Page, at: number | undefined): Promise<boolean> {
  if (!(await hasClock(page))) {
    if (at !== undefined) throw new SceneError(`The option "at" is a time on the virtual clock. ${NO_CLOCK}`);
    return false;
  }
  await onEachClock(page, (frame) => frame.evaluate((time) => exactGL.advanceToPicture(time), at));
  return true;
}
