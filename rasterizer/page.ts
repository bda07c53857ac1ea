// The few globals of a web page that WebGL libraries reach for. There is no `window`, so that libraries which ask
// still know that they are outside a browser.
import { CLASSES, installGlobals } from './webgl/bindings/classes.ts';
import { Canvas } from './webgl/canvas/canvas.ts';

const FRAME_MS = 16;

const nothing = (): void => {};

/** Libraries make other elements for overlays, which nobody will see. */
function createElement(name: string): EventTarget {
  if (/^canvas$/i.test(name)) return new Canvas();
  if (/^(img|video)$/i.test(name)) {
    throw new TypeError(`exact-gl cannot load a <${name}>. Decode the file, and upload { width, height, data }.`);
  }
  const methods = { appendChild: nothing, removeChild: nothing, remove: nothing, contains: () => false };
  return Object.assign(new EventTarget(), { style: {}, ...methods });
}

const PAGE = {
  HTMLCanvasElement: Canvas,
  document: Object.assign(new EventTarget(), {
    createElement,
    createElementNS: (_: string, name: string) => createElement(name),
    body: createElement('body'),
  }),
  addEventListener: nothing,
  removeEventListener: nothing,
  navigator: { userAgent: 'exact-gl' },
  // PixiJS asks for frames for ever, which must not keep the process alive.
  requestAnimationFrame: (callback: FrameRequestCallback) =>
    Number(setTimeout(() => callback(performance.now()), FRAME_MS).unref()),
  cancelAnimationFrame: (request: number) => clearTimeout(request),
};

/** Installs the WebGL classes, and those of the other globals that are missing. */
export function installPage(): void {
  installGlobals();
  for (const [name, value] of Object.entries(PAGE))
    if (!(name in globalThis)) Object.assign(globalThis, { [name]: value });
}

/** Installs the page's globals if the one that is named is among them, and says whether it is. */
export function supplyGlobal(name: string): boolean {
  const isKnown = Object.hasOwn(PAGE, name) || Object.hasOwn(CLASSES, name);
  if (isKnown) installPage();
  return isKnown;
}
