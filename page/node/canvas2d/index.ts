// The 2D context of a <canvas> or an `OffscreenCanvas`. interface/ has what the page calls, and drawing/ has Skia's part.
import type { Renderer, Size } from '../canvas/renderer.ts';
import { isInvertible } from '../geometry/affine.ts';
import { enumOption } from '../images/options.ts';
import type { Realm } from '../realm/realm.ts';
import { releaseCaches } from '../skia/cache.ts';
import { renewSkiaIfCutOff } from '../skia/load.ts';
import { Drawing } from './drawing/drawing.ts';
import { Outline } from './drawing/outline.ts';
import { CanvasImages } from './interface/images.ts';
import { DRAWING, include, REALM } from './interface/mixins.ts';
import { CanvasPath, OUTLINE, Path2D } from './interface/path.ts';
import { CanvasShapes } from './interface/shapes.ts';
import { CanvasState } from './interface/state.ts';
import { CanvasFillStrokeStyles, CanvasGradient, CanvasPattern } from './interface/styles.ts';
import { CanvasText, TextMetrics } from './interface/text.ts';

/** The options that change the picture, each with the one value that we have first. */
const FORMAT_OPTIONS = { colorSpace: ['srgb', 'display-p3'], colorType: ['unorm8', 'float16'] };

class Context {
  declare readonly [DRAWING]: Drawing;

  constructor(realm: Realm, drawing: Drawing) {
    Object.defineProperties(this, { [REALM]: { value: realm }, [DRAWING]: { value: drawing } });
  }

  /** What is added to the path under a transform that has no inverse is lost, as in Chromium. */
  get [OUTLINE](): Outline {
    const { path, state } = this[DRAWING];
    if (!isInvertible(state.transform)) return new Outline();
    path.transform = state.transform;
    return path;
  }
}

class CanvasRenderingContext2D extends Context {
  drawFocusIfNeeded(...args: unknown[]): void {
    const { global, environment } = this[DRAWING].realm;
    if (args.includes(global.document.activeElement))
      environment.faults.add('drawFocusIfNeeded cannot draw the ring of a focused element. Stroke the path instead.');
  }
}

class OffscreenCanvasRenderingContext2D extends Context {}

for (const Class of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
  include(Class, CanvasState, CanvasFillStrokeStyles, CanvasPath, CanvasShapes, CanvasImages, CanvasText);
}

export function installContext2d(realm: Realm): void {
  realm.defineClasses({ Path2D });
  realm.defineClasses(
    { OffscreenCanvasRenderingContext2D, CanvasGradient, CanvasPattern, TextMetrics },
    { sealed: true },
  );
  if (!realm.isWindow) return;
  realm.defineClasses({ CanvasRenderingContext2D }, { sealed: true });
  realm.onClose(() => {
    releaseCaches();
    renewSkiaIfCutOff();
  });
}

export function createContext2d(realm: Realm, canvas: object, size: Size, options: object): Renderer {
  for (const [name, values] of Object.entries(FORMAT_OPTIONS)) {
    const value = enumOption(realm, options, name, values);
    if (value !== values[0])
      realm.environment.faults.add(`A 2D canvas cannot have the ${name} "${value}". Leave it out, for "${values[0]}".`);
  }
  const { alpha = true, desynchronized, willReadFrequently } = options as Record<string, unknown>;
  const drawing = new Drawing(realm, canvas, size, {
    alpha: Boolean(alpha),
    desynchronized: Boolean(desynchronized),
    willReadFrequently: Boolean(willReadFrequently),
  });
  return {
    context: realm.create('tagName' in canvas ? CanvasRenderingContext2D : OffscreenCanvasRenderingContext2D, drawing),
    resize: (width, height) => drawing.reset({ width, height }),
    read: () => drawing.read(),
    clear: () => drawing.clear(),
  };
}
