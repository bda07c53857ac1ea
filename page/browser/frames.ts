// Finds a window's frames, for when the script came from a <script> tag and the browser does not give it to them.
// A new frame has a window at once, and keeps that window for the first document of the same origin that it loads.
import type { Agent, Global } from './agent.ts';
import { wrapAccessor } from './wrap.ts';

/** `install` is called at least once for each frame of the same origin. */
export function watchFrames({ global }: Agent, install: (frame: Global) => void): void {
  const visit = (frame: Window | null | undefined): void => {
    // A window of another origin hides its prototype.
    if (frame && Object.getPrototypeOf(frame) !== null) install(frame as Global);
  };
  for (const { prototype } of [global.HTMLIFrameElement, global.HTMLFrameElement, global.HTMLObjectElement]) {
    wrapAccessor(prototype, 'contentWindow', 'get', (call) => {
      const frame = call() as Window | null;
      visit(frame);
      return frame;
    });
    wrapAccessor(prototype, 'contentDocument', 'get', (call) => {
      const document = call() as Document | null;
      visit(document?.defaultView);
      return document;
    });
  }
  const countFrames = Object.getOwnPropertyDescriptor(global, 'length')!.get!.bind(global);
  const visitAll = (): void => {
    for (let index = 0; index < countFrames(); index++) visit(global[index]);
  };
  new global.MutationObserver(visitAll).observe(global.document, { childList: true, subtree: true });
  visitAll();
}
