// In the browser, before the page's own scripts: gives the page the clock and the random numbers that it has in Node.
import { EventLoop } from '../../../page/clock/event-loop.ts';
import { installClock, installEventTimes } from '../../../page/clock/index.ts';
import { type CanvasPixels, readCanvas, watchCanvases } from './canvases.ts';
import { watchRealWork } from './real-work.ts';

/** Waits for the page's real work, if it or a request has started. The result says whether there was any. */
export type WaitForWork = (hasStarted: boolean) => Promise<boolean>;

const realFrame = requestAnimationFrame.bind(window);
const { port1, port2 } = new MessageChannel();
const post = port2.postMessage.bind(port2);
const waiting: (() => void)[] = [];
port1.onmessage = () => waiting.shift()!();

class WaitingLoop extends EventLoop {
  waitForWork?: WaitForWork;

  override async settle(): Promise<void> {
    do await super.settle();
    while (await this.waitForWork?.(hasWorkStarted()));
  }
}

const loop = new WaitingLoop({
  runMicrotasks: () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      post(null);
    }),
});
const hasWorkStarted = watchRealWork(loop);
watchCanvases(loop);
// Queries, fences and observers move on only in the browser's own frames.
loop.onFrame('present', () => new Promise((resolve) => realFrame(() => resolve())));

function call(run: () => unknown): void {
  try {
    run();
  } catch (error) {
    reportError(error);
  }
}
installClock({ global: globalThis, call }, loop, 0);
installEventTimes(globalThis, loop);

export async function takePicture(waitForWork: WaitForWork, at?: number, selector?: string): Promise<CanvasPixels> {
  loop.waitForWork = waitForWork;
  await loop.advanceToPicture(at);
  return readCanvas(selector);
}
