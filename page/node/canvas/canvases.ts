// A page's WebGL canvases, its workers' included: shows them in each frame, chooses one for the picture, and frees them.
import { PageError } from '../../clock/event-loop.ts';
import { type Candidate, hasPicture, largestCanvas, selectCanvas } from '../../webgl/choose.ts';
import { isPainted } from '../layout/painted.ts';
import type { Environment } from '../realm/environment.ts';
import type { Realm } from '../realm/realm.ts';
import type { BackingHost, CanvasBacking } from './backing.ts';
import type { WebGLSurface } from '../../webgl/surface.ts';

/** Nothing went wrong in the page, but it has nothing to take a picture of. */
export class NoWebGLError extends PageError {}

/** A page may make a context for each thumbnail and drop it. Beyond this many, those outside the document are let go. */
const MOST_DETACHED_KEPT = 8;

const isInDocument = ({ element }: CanvasBacking): boolean => element?.isConnected === true;

const candidateOf = (backing: CanvasBacking): Candidate => ({
  ...backing.surface!.status,
  isInDocument: isInDocument(backing),
});

export class Canvases implements BackingHost {
  /** Set it before the page runs, to stand between the page and each context that it makes. */
  tap: BackingHost['tap'];
  /** By element. A placeholder has its `OffscreenCanvas`'s. */
  readonly backings = new WeakMap<object, CanvasBacking>();
  readonly #environment: Environment;
  /** Those with a WebGL context, the oldest first. */
  readonly #kept = new Set<CanvasBacking>();
  readonly #resized = new Set<CanvasBacking>();

  constructor(environment: Environment) {
    this.#environment = environment;
    environment.loop.onFrame('present', () => {
      for (const { element, size } of this.#resized) {
        for (const [side, length] of Object.entries(size)) element!.setAttribute(side, String(length));
      }
      this.#resized.clear();
      // A browser neither shows nor clears a canvas that it does not paint.
      for (const { surface, element } of this.#kept) {
        if (surface!.isWaitingToShow && element !== undefined && isPainted(element)) surface!.markShown();
      }
    });
  }

  get readSurfaces(): WebGLSurface[] {
    return [...this.#kept].map(({ surface }) => surface!).filter(({ hasDrawn, wasRead }) => hasDrawn && wasRead);
  }

  /** In the next frame, the placeholder of an `OffscreenCanvas` takes on that one's size. */
  resizePlaceholder(backing: CanvasBacking): void {
    this.#resized.add(backing);
    this.#environment.loop.requestFrame();
  }

  noteUse(backing: CanvasBacking): void {
    if (backing.surface!.isWaitingToShow && isInDocument(backing)) this.#environment.loop.requestFrame();
    if (this.#kept.has(backing)) return;
    const detached = [...this.#kept].filter((other) => !isInDocument(other));
    if (detached.length >= MOST_DETACHED_KEPT)
      this.#kept.delete(detached.find((it) => !hasPicture(candidateOf(it))) ?? detached[0]);
    this.#kept.add(backing);
  }

  /**
   * Frees a worker's contexts, or with the window all of them. A placeholder goes on showing the last frame of a worker
   * that has ended. Contexts that were let go are left to the garbage collector.
   */
  close(realm: Realm): void {
    for (const backing of this.#kept) {
      if (!realm.isWindow && (backing.realm !== realm || backing.element !== undefined)) continue;
      backing.surface!.canvas.destroy();
      this.#kept.delete(backing);
    }
  }

  /** The canvas that the selector matches, or else the largest one with a WebGL context. Throws a `PageError`. */
  choose(selector?: string): HTMLCanvasElement {
    if (selector !== undefined) return this.#select(selector);
    const largest = largestCanvas([...this.#kept], candidateOf);
    if (largest !== undefined) return largest.element ?? (largest.owner as HTMLCanvasElement);
    const { loop, faults } = this.#environment;
    const advice =
      faults.all.length > 0 ? 'This went wrong in it:' : 'If it makes one later, give that time with --at.';
    const reason = `The page has made no WebGL context by ${Math.round(loop.now)} ms. ${advice}`;
    throw faults.all.length > 0 ? this.#refuse(reason) : new NoWebGLError(reason);
  }

  #select(selector: string): HTMLCanvasElement {
    const found = selectCanvas(this.#environment.window.document, selector);
    if (typeof found === 'string') throw this.#refuse(found);
    return found;
  }

  #refuse(reason: string): PageError {
    return new PageError([reason, ...this.#environment.faults.all].join('\n'));
  }
}

const OF_ENVIRONMENT = new WeakMap<Environment, Canvases>();

export function canvasesOf(environment: Environment): Canvases {
  if (!OF_ENVIRONMENT.has(environment)) OF_ENVIRONMENT.set(environment, new Canvases(environment));
  return OF_ENVIRONMENT.get(environment)!;
}
