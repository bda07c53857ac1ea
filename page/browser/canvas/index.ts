// Makes `getContext` give our WebGL, and WebGL's classes ours.
import type { Agent } from '../agent.ts';
import { wrapAccessor, wrapMethod } from '../wrap.ts';
import { canvasesOf } from './canvases.ts';
import { installPlaceholders } from './placeholders.ts';
import type { Context2D } from './put-bitmap.ts';
import { installReadback } from './readback.ts';
import { type AnyCanvas, backingOf, OTHER_CANVASES } from './registry.ts';

const OFFSCREEN_VERSIONS: [string, 1 | 2][] = [
  ['webgl', 1],
  ['webgl2', 2],
];
const VERSIONS = {
  HTMLCanvasElement: new Map<string, 1 | 2>([...OFFSCREEN_VERSIONS, ['experimental-webgl', 1]]),
  OffscreenCanvas: new Map(OFFSCREEN_VERSIONS),
};

function defineClasses(agent: Agent): void {
  for (const [name, Class] of Object.entries(canvasesOf(agent).webgl.classes)) {
    Object.defineProperty(Class, 'name', { value: name });
    Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: name, configurable: true });
    Object.defineProperty(agent.global, name, { value: Class, writable: true, configurable: true });
  }
}

function wrapGetContext(agent: Agent, prototype: object | undefined, versions: Map<string, 1 | 2>): void {
  const canvases = canvasesOf(agent);
  const refuse = (canvas: AnyCanvas): null => {
    canvases.webgl.fire(canvas, 'webglcontextcreationerror', 'The canvas already has a context of another kind.');
    return null;
  };
  wrapMethod<AnyCanvas>(prototype, 'getContext', (call, canvas, [type, options]) => {
    const version = versions.get(`${type}`);
    const backing = backingOf(canvas);
    if (version === undefined) {
      // The browser is asked all the same, since it throws for some names.
      const context = call();
      if (backing !== undefined) return null;
      if (context !== null) OTHER_CANVASES.add(canvas);
      return context;
    }
    if (backing !== undefined) return backing.version === version ? backing.context : refuse(canvas);
    if (OTHER_CANVASES.has(canvas)) return refuse(canvas);
    const claim = (settings: object): Context2D | null => call(['2d', settings]) as Context2D | null;
    return canvases.open(canvas, version, Object(options), claim)?.context ?? null;
  });
}

export function installCanvases(agent: Agent): void {
  const { global } = agent;
  defineClasses(agent);
  for (const name of ['HTMLCanvasElement', 'OffscreenCanvas'] as const) {
    const prototype: object | undefined = global[name]?.prototype;
    wrapGetContext(agent, prototype, VERSIONS[name]);
    for (const side of ['width', 'height']) {
      wrapAccessor(prototype, side, 'set', (call, canvas) => {
        call();
        backingOf(canvas)?.followSize();
      });
    }
  }
  installPlaceholders(agent);
  installReadback(agent);
  if (agent.isWindow) global.addEventListener('pagehide', ({ persisted }) => persisted || canvasesOf(agent).close());
}
