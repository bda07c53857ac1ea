// WebGL for the canvases of a page in Node.
import { type OpenContext, RealmWebGL, type WebGLRequest } from '../../webgl/index.ts';
import type { Realm } from '../realm/realm.ts';
import type { Renderer } from './renderer.ts';
import { upload } from './upload.ts';

const INSTALLED = new WeakMap<Realm, RealmWebGL>();

export function installWebGL(realm: Realm): void {
  const webgl = new RealmWebGL({
    builtIns: realm.builtIns,
    Event: realm.environment.window.Event,
    upload: (surface, method, args) => upload(realm, surface, method, args),
    defer: (action) => realm.queueTask('an event or a result of WebGL', action),
    frameNumber: () => realm.environment.loop.comingFrame,
    warn: (message) => realm.global.console.warn(message),
  });
  realm.define(webgl.classes);
  INSTALLED.set(realm, webgl);
}

/** Null if there is no memory for it. */
export function createWebGLRenderer(realm: Realm, request: WebGLRequest): (Renderer & OpenContext) | null {
  const open = INSTALLED.get(realm)!.open(request);
  if (open === null) return null;
  const { surface } = open;
  return {
    ...open,
    resize: (width, height) => surface.resize(width, height),
    read: (options) => surface.read(options),
    clear: () => surface.clear(),
  };
}
