// Tells the author of a scene module what to do when a library misses one of a page's globals.

const PAGE_GLOBAL = new RegExp(
  '^(window|self|document|navigator|location|screen|devicePixelRatio|inner(Width|Height)|getComputedStyle|matchMedia|' +
    '(request|cancel)AnimationFrame|(add|remove)EventListener|createImageBitmap|Image(Data|Bitmap)?|OffscreenCanvas|' +
    'Worker|XMLHttpRequest|FileReader|FontFace|Path2D|CanvasRenderingContext2D|Element|Node|\\w+Observer|' +
    '(Mouse|Pointer|Keyboard|Touch|Wheel|Progress)Event|(HTML|SVG|DOM|WebGL)\\w+) is not defined$',
);

/** Adds the advice to the error's message, and returns the error. */
export function withGlobalsAdvice(error: unknown): unknown {
  if (error instanceof ReferenceError && PAGE_GLOBAL.test(error.message)) {
    error.message += ". It is a global of web pages: make `import 'exact-gl/globals';` the first line of the scene.";
  }
  return error;
}
