// `exact-gl/playwright`: exact-gl in place of a browser's WebGL, under Playwright. The types name no class of
// Playwright's, so that they fit whichever version the user has.
import type { BrowserContext, Page } from 'playwright-core';
import { isRemote, pageOf } from '../../scene/browser/host/remote.ts';
import { explained } from '../../scene/browser/host/settle.ts';
import { advanceBy } from '../../scene/browser/host/time.ts';
import { checkUse, useInPages } from '../../scene/browser/host/use.ts';
import type { UseOptions } from '../../scene/browser/options.ts';
import type { BrowserSubject } from '../store/capture.ts';
import type { GoldenOptions } from '../test-runners/compare.ts';
import { type MatcherResult, toMatchGolden as matcher } from '../test-runners/matcher.ts';

export { captureFrame, type CaptureFrameOptions, type CapturedFile } from './capture-frame.ts';
export { assertGolden } from '../test-runners/assert.ts';
export type { BrowserSubject, GoldenOptions, UseOptions };

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- This is how Playwright's `expect` learns of a matcher.
  namespace PlaywrightTest {
    // eslint-disable-next-line @typescript-eslint/no-unused-vars -- The parameters must be those of Playwright's interface.
    interface Matchers<R, T> {
      toMatchGolden(name?: string | string[], options?: GoldenOptions): Promise<void>;
      toMatchGolden(options: GoldenOptions): Promise<void>;
    }
  }
}

/** Gives a page, or every page of a context, exact-gl's WebGL. Await it before `goto`. */
export async function useExactGL(pageOrContext: { addInitScript: unknown }, options: UseOptions = {}): Promise<void> {
  checkUse(pageOrContext as Page | BrowserContext, options);
  await useInPages(pageOrContext as Page | BrowserContext, options);
}

/** With the option `clock`: waits for the page to load, then moves its time on, with every timer and frame on the way. */
export async function advance(page: BrowserSubject, milliseconds: number): Promise<void> {
  if (!isRemote(page)) throw new TypeError('advance takes a Playwright page, as in advance(page, 500).');
  const owner = await pageOf(page);
  await advanceBy(owner, milliseconds).catch(async (error: unknown) =>
    Promise.reject(await explained(error, owner, {})),
  );
}

/** For `expect.extend({ toMatchGolden })`. It is the matcher of `exact-gl/golden`, with the type that Playwright needs. */
export const toMatchGolden: (
  this: unknown,
  canvas: BrowserSubject,
  nameOrOptions?: string | string[] | GoldenOptions,
  options?: GoldenOptions,
) => Promise<MatcherResult> = matcher;
