// Reaches `exactGL` in a page that Playwright drives. The functions that are given to `evaluate` run in the browser, so
// they may use nothing from around them.
import type { ElementHandle, Frame, JSHandle, Locator, Page } from 'playwright-core';
import { messageOf } from '../../../support/messages.ts';
import { SceneError } from '../../errors.ts';
import type { Picture } from '../picture.ts';
import type { ExactGL } from '../script.ts';
import { useOf } from './use.ts';

declare const exactGL: ExactGL;

/** A page or a frame stands for its largest canvas with a WebGL context. */
export type RemoteSubject = Locator | ElementHandle | Frame | Page;

/** A canvas, a selector for one, or by default the largest, in the document of a frame. */
export interface RemoteCanvas {
  frame: Frame;
  canvas?: ElementHandle | string;
}

/** The browser's connection has a limit for one message. */
export const MOST_AT_ONCE = 2 ** 24;

export const isRemote = (subject: unknown): subject is RemoteSubject =>
  typeof (subject as Partial<Page> | null | undefined)?.evaluateHandle === 'function';

export async function pageOf(subject: RemoteSubject): Promise<Page> {
  if ('mainFrame' in subject) return subject;
  return 'page' in subject ? subject.page() : (await subject.ownerFrame())!.page();
}

async function elementOf(locator: Locator, timeout: number): Promise<ElementHandle> {
  try {
    return await locator.elementHandle({ timeout });
  } catch (error) {
    if ((error as Error).name !== 'TimeoutError') throw error;
    // A page that is drawing a slow frame answers late, though it has the element.
    if ((await locator.count()) > 0) return locator.elementHandle({ timeout: 0 });
    throw new SceneError(
      `Nothing matched ${String(locator)} within ${timeout} ms. Check it, or raise the option "timeout".`,
    );
  }
}

/** A locator is waited for, for `timeout` milliseconds. With 0 there is no limit. */
export async function locate(subject: RemoteSubject, timeout: number): Promise<RemoteCanvas> {
  if ('mainFrame' in subject) return { frame: subject.mainFrame() };
  if ('childFrames' in subject) return { frame: subject };
  const canvas = 'elementHandle' in subject ? await elementOf(subject, timeout) : subject;
  return { frame: (await canvas.ownerFrame())!, canvas };
}

/** What the page threw, without the call and the stack that Playwright puts around it. */
export const remoteMessageOf = (error: unknown): string =>
  messageOf(error)
    .replace(/^\w+\.\w+: (\w*Error: )?/, '')
    .replace(/\n +at [^]*$|\nCall log:[^]*$/, '');

/** Whether the document went away in the middle of a call. */
export const isNavigation = (error: unknown): boolean =>
  /context was destroyed|because of a navigation|frame was detached|find context with/i.test(messageOf(error));

/** The page was not given the script. Waiting would not help. */
export class NotInstalled extends SceneError {}

/** The options with which the script runs in this frame. */
export async function optionsIn(frame: Frame): Promise<ExactGL['options']> {
  const options = await frame.evaluate(() => (typeof exactGL === 'undefined' ? undefined : exactGL.options));
  if (options !== undefined) return options;
  throw new NotInstalled(
    useOf(frame.page()) === undefined
      ? "This page draws with the browser's own WebGL. Call `await useExactGL(page)` before page.goto()."
      : 'This page had loaded before useExactGL took effect. Call `await useExactGL(page)` before page.goto(), or reload it.',
  );
}

/** `bytes` is a `Uint8Array` in the page. */
async function fetchBytes(bytes: JSHandle<Uint8Array>, length: number): Promise<Uint8Array> {
  const result = new Uint8Array(length);
  for (let start = 0; start < length; start += MOST_AT_ONCE) {
    result.set(await bytes.evaluate((all, [from, to]) => all.slice(from, to), [start, start + MOST_AT_ONCE]), start);
  }
  return result;
}

/** Its faults are only those that the page itself can see. */
export async function pictureOf({ frame, canvas }: RemoteCanvas): Promise<Picture> {
  const handle = await frame.evaluateHandle((wanted) => exactGL.picture(wanted as string), canvas);
  const pixels = await handle.evaluateHandle(({ image }) => image.data);
  try {
    const { image, ...rest } = await handle.evaluate(({ image, ...rest }) => ({
      ...rest,
      image: { width: image.width, height: image.height },
    }));
    return { ...rest, image: { ...image, data: await fetchBytes(pixels, 4 * image.width * image.height) } };
  } finally {
    await Promise.all([handle.dispose(), pixels.dispose()]);
  }
}
