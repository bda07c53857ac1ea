// In the browser, before the page's own scripts: puts the page and its workers on the virtual clock, and leaves them the
// browser's own WebGL.
import { Agent, type Global } from '../../../page/browser/agent.ts';
import { installBlobUrls } from '../../../page/browser/blob-urls.ts';
import { clockScopeOf, installClock } from '../../../page/browser/clock/index.ts';
import { type Launch, Program, type Script } from '../../../page/browser/program.ts';
import { installWorkers } from '../../../page/browser/workers/index.ts';
import { type CanvasPixels, readCanvas, watchCanvases } from './canvases.ts';

/** What the page's window gains. */
export interface Additions {
  __takePicture(at?: number, selector?: string): Promise<CanvasPixels>;
}

export function start(script: Script, { options, workerUrl, heldScript }: Launch): void {
  const agent = new Agent(globalThis as Global, options);
  if (agent.isWindow && window !== top) return;
  installBlobUrls(agent);
  installWorkers(agent, new Program(script), workerUrl);
  installClock(agent, heldScript);
  if (!agent.isWindow) return;

  const { loop, real } = clockScopeOf(agent)!;
  watchCanvases(loop);
  // The browser's queries and fences move on only in its own frames.
  loop.onFrame('present', async () => void (await real.frame()));
  const additions: Additions = {
    __takePicture: (at, selector) => loop.advanceToPicture(at).then(() => readCanvas(selector)),
  };
  Object.assign(window, additions);
}
