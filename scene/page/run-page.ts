// Runs a page up to the time of its picture. This is where the code that runs pages is loaded, so import it late.
import { type EventLoop, PageError } from '../../page/clock/event-loop.ts';
import { NoWebGLError } from '../../page/node/canvas/canvases.ts';
import { canvasesOf } from '../../page/node/canvas/index.ts';
import type { ContextTap } from '../../page/webgl/surface.ts';
import { PageHost } from '../../page/node/host.ts';
import { type Shown, shownBy } from '../../page/shown.ts';
import { NotAScene, SceneError } from '../errors.ts';
import { type Capture, captureOfShown } from '../faults.ts';
import type { PageOptions } from '../../page/options.ts';
import { pageOptionsOf } from './options.ts';

/** `tap` is put between the page and each of its contexts. `use` is called while the page is still open. */
export async function runPage<Result>(
  file: string,
  options: PageOptions,
  tap: ((gl: WebGL2RenderingContext, loop: EventLoop) => ContextTap) | undefined,
  use: (shown: Shown) => Result,
): Promise<Result> {
  const { at, canvas: selector } = options;
  const host = new PageHost(file, pageOptionsOf(options));
  try {
    const canvases = canvasesOf(host);
    canvases.tap = tap && ((gl) => tap(gl, host.loop));
    await host.load();
    await host.loop.advanceToPicture(at);
    return use(shownBy(canvases.choose(selector))!);
  } catch (error) {
    if (!(error instanceof PageError)) throw error;
    throw new (error instanceof NoWebGLError ? NotAScene : SceneError)(`${file}: ${error.message}`);
  } finally {
    host.close();
  }
}

export function renderPage(file: string, options: PageOptions): Promise<Capture> {
  return runPage(file, options, undefined, captureOfShown);
}
