// Canvases and WebGL. The element needs a document, and the rest is for workers too.
import type { Realm } from '../realm/realm.ts';
import { ImageBitmapRenderingContext } from './bitmap-renderer.ts';
import { canvasesOf } from './canvases.ts';
import { installOffscreenCanvas } from './offscreen.ts';
import { installWebGL } from './webgl.ts';

export { canvasesOf };
export { installCanvasElement } from './element.ts';

export function installCanvases(realm: Realm): void {
  installWebGL(realm);
  installOffscreenCanvas(realm);
  realm.defineClasses({ ImageBitmapRenderingContext }, { sealed: true });
  const canvases = canvasesOf(realm.environment);
  realm.onClose(() => canvases.close(realm));
}
