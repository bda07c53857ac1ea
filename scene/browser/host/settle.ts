// Waits until a page that a test drives has a picture worth comparing.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { Image } from '../../../support/image/image.ts';
import { SceneError } from '../../errors.ts';
import type { Capture } from '../../faults.ts';
import { withoutCredentials } from '../../page/urls.ts';
import { watchOf } from './page-watch.ts';
import { locate, NotInstalled, optionsIn, pageOf, pictureOf, remoteMessageOf, type RemoteSubject } from './remote.ts';
import { advanceToPicture } from './time.ts';
import { useOf } from './use.ts';

/** In real time, a picture is final once it has stayed the same for this long, with no request on the way. */
export const STILL_MS = 2000;
/** That of Playwright's own assertions. */
export const DEFAULT_TIMEOUT_MS = 5000;
const BETWEEN_PICTURES_MS = 100;

export interface MomentOptions {
  /** With the virtual clock: the page's time at which the picture is taken, in milliseconds. */
  at?: number;
  /** How many real milliseconds to wait for the canvas, and without the clock for its picture. */
  timeout?: number;
  /** Parts of URLs that the page can do without, beside those given to `useExactGL`. */
  optional?: readonly string[];
}

export interface Expectation {
  /** Whether this is the picture that is waited for. */
  isExpected(capture: Capture): boolean;
  /** Whether a picture that has stopped changing ends the wait too. */
  takesOther: boolean;
  isAlike(a: Image, b: Image): boolean;
}

export interface SettledPicture {
  capture: Capture;
  /** Why it may not be the final picture. */
  doubt?: string;
}

export function optionalOf(page: Page, { optional = [] }: MomentOptions): string[] {
  return [...(useOf(page)?.optional ?? []), ...optional];
}

export const faultsOf = (page: Page, options: MomentOptions): Promise<string[]> =>
  watchOf(page).faults({ optional: optionalOf(page, options), optionName: 'the option "optional"' });

/** What went wrong in the page is often why it has no picture. */
export async function explained(error: unknown, page: Page, options: MomentOptions): Promise<Error> {
  if (error instanceof NotInstalled) return error;
  const finding = remoteMessageOf(error);
  const obstacles = [...watchOf(page).obstacles].filter((obstacle) => !finding.includes(obstacle));
  const message = withoutCredentials([finding, ...obstacles, ...(await faultsOf(page, options))].join('\n'));
  return new SceneError(message, { cause: error });
}

async function takeOnce(subject: RemoteSubject, page: Page, options: MomentOptions, timeout: number): Promise<Capture> {
  const canvas = await locate(subject, timeout);
  try {
    await optionsIn(canvas.frame);
    const { image, isPremultiplied, faults, hints, digest } = await pictureOf(canvas);
    return {
      image,
      isPremultiplied,
      faults: [...(await faultsOf(page, options)), ...faults.map(withoutCredentials)],
      hints,
      digest,
    };
  } finally {
    if (typeof canvas.canvas === 'object' && canvas.canvas !== subject) await canvas.canvas.dispose();
  }
}

const STILL_CHANGING =
  'The picture was still changing, so it is not stored. Wait until the page is ready, or give a page that animates ' +
  'the virtual clock: useExactGL(page, { clock: true }).';

const stillLoading = (urls: string[]): string =>
  `The page was still loading ${urls.join(', ')}, so the picture is not stored. Give the option "timeout" more ` +
  'milliseconds, or if the picture does not depend on it, give the option "optional" a part of its URL.';

async function waitInRealTime(
  take: (timeout: number) => Promise<Capture>,
  loadingSince: (time: number) => string[],
  timeout: number,
  { isExpected, takesOther, isAlike }: Expectation,
  isFatal: (error: unknown) => boolean,
): Promise<SettledPicture> {
  const deadline = timeout === 0 ? Infinity : performance.now() + timeout;
  const stillMs = Math.min(STILL_MS, timeout / 2 || Infinity);
  let still: { image: Image; since: number } | undefined;
  for (; ; await sleep(BETWEEN_PICTURES_MS)) {
    const start = performance.now();
    let capture: Capture;
    try {
      capture = await take(timeout);
    } catch (error) {
      if (isFatal(error) || performance.now() > deadline) throw error;
      still = undefined;
      continue;
    }
    const { image, faults } = capture;
    if (loadingSince(start).length === 0 && isExpected(capture)) return { capture };

    const loading = loadingSince(still?.since ?? start);
    const hasChanged = still !== undefined && !isAlike(image, still.image);
    const doubt = loading.length > 0 ? stillLoading(loading) : hasChanged ? STILL_CHANGING : undefined;
    if (still === undefined || doubt !== undefined) still = { image, since: performance.now() };
    const isPromising = takesOther && doubt === undefined && faults.length === 0;
    if (isPromising && start - still.since >= stillMs) return { capture };
    // A picture that has come to rest just in time is given the time to prove it.
    if (!isPromising && performance.now() > deadline) return { capture, doubt };
  }
}

/** With the virtual clock, it moves the page's time and takes one picture. Otherwise it takes pictures until one will do. */
export async function settledPicture(
  subject: RemoteSubject,
  options: MomentOptions & { timeout: number },
  expectation: Expectation,
): Promise<SettledPicture> {
  const page = await pageOf(subject);
  const watch = watchOf(page);
  const take = (timeout: number): Promise<Capture> => takeOnce(subject, page, options, timeout);
  try {
    if (await advanceToPicture(page, options.at)) return { capture: await take(options.timeout) };
    const loadingSince = (time: number): string[] => watch.loading(optionalOf(page, options), time);
    const isFatal = (error: unknown): boolean =>
      error instanceof NotInstalled ||
      page.isClosed() ||
      watch.hasCrashed ||
      /strict mode violation|Expected a canvas/.test(String(error));
    return await waitInRealTime(take, loadingSince, options.timeout, expectation, isFatal);
  } catch (error) {
    throw await explained(error, page, options);
  }
}
