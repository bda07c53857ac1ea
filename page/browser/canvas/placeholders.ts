// A canvas element can give control to an `OffscreenCanvas`, and is then a placeholder that shows that one's picture.
// This follows the `OffscreenCanvas` into workers, so that a request can be run wherever the context is.
import type { Agent } from '../agent.ts';
import { carry } from '../workers/envelope.ts';
import { Link, WorkerEnded } from '../workers/link.ts';
import { wrapMethod } from '../wrap.ts';
import type { CanvasBacking } from './backing.ts';
import { type AnyCanvas, backingOf, WeakList } from './registry.ts';

/** The same number for a placeholder and for its `OffscreenCanvas`, in whichever worker. */
const IDS = new WeakMap<object, number>();
/** By that number: the `OffscreenCanvas`, or the link by which it has left. */
const CONTROLLERS = new Map<number, OffscreenCanvas | Link>();
const ELEMENTS = new Map<number, WeakRef<HTMLCanvasElement>>();
const forgetting = new FinalizationRegistry((id: number) => [CONTROLLERS, ELEMENTS].forEach((map) => map.delete(id)));
let lastId = 0;

export const PLACEHOLDERS = new WeakList<HTMLCanvasElement>();

/** For a placeholder, or for the `OffscreenCanvas` of one. */
export const isLinked = (canvas: AnyCanvas): boolean => IDS.has(canvas);

/** Undefined in a worker. */
export const placeholderOf = (canvas: AnyCanvas): HTMLCanvasElement | undefined =>
  ELEMENTS.get(IDS.get(canvas)!)?.deref();

/** To be called when a canvas gets a context. From then on it cannot be transferred. */
export function noteController(canvas: AnyCanvas): void {
  if (IDS.has(canvas)) CONTROLLERS.set(IDS.get(canvas)!, canvas as OffscreenCanvas);
}

type Request = (backing: CanvasBacking, ...args: unknown[]) => unknown;

const REQUESTS = new Map<string, Request>();

async function runOnController(id: number, name: string, args: unknown[]): Promise<unknown> {
  const controller = CONTROLLERS.get(id);
  if (!(controller instanceof Link)) return runOnBacking(backingOf(controller), name, args);
  return controller.call('canvas', id, name, args).catch((error: unknown) => {
    if (!(error instanceof WorkerEnded)) throw error;
  });
}

const runOnBacking = async (backing: CanvasBacking | undefined, name: string, args: unknown[]): Promise<unknown> =>
  backing && REQUESTS.get(name)!(backing, ...args);

/**
 * Gives a function that runs `request` in the window or worker that has a canvas's WebGL context, and resolves to
 * undefined if none has one. Call it as a module loads, so that workers know the name too.
 */
export function canvasRequest<Args extends unknown[], Result>(
  name: string,
  request: (backing: CanvasBacking, ...args: Args) => Result,
): (canvas: AnyCanvas, ...args: Args) => Promise<Awaited<Result> | undefined> {
  REQUESTS.set(name, request as Request);
  return (canvas, ...args) =>
    (IDS.has(canvas)
      ? runOnController(IDS.get(canvas)!, name, args)
      : runOnBacking(backingOf(canvas), name, args)) as Promise<Awaited<Result> | undefined>;
}

export function installPlaceholders(agent: Agent): void {
  carry('placeholder', IDS, (canvas, to) => CONTROLLERS.set(IDS.get(canvas)!, to));
  agent.handle('canvas', (_, id: number, name: string, args: unknown[]) => runOnController(id, name, args));
  wrapMethod<HTMLCanvasElement>(
    agent.global.HTMLCanvasElement?.prototype,
    'transferControlToOffscreen',
    (call, element) => {
      const offscreen = call() as OffscreenCanvas;
      const id = ++lastId;
      IDS.set(element, id).set(offscreen, id);
      ELEMENTS.set(id, new WeakRef(element));
      PLACEHOLDERS.add(element);
      forgetting.register(element, id);
      return offscreen;
    },
  );
}
