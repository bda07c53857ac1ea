// What the script knows of each canvas. It keeps none alive, so a context that a page drops is freed.
import type { CanvasBacking } from './backing.ts';

export type AnyCanvas = HTMLCanvasElement | OffscreenCanvas;

/** By canvas, for those with one of our contexts. */
export const BACKINGS = new WeakMap<object, CanvasBacking>();

export const backingOf = (value: unknown): CanvasBacking | undefined => BACKINGS.get(value as object);

/** Canvases whose context is of another kind, and the browser's own. */
export const OTHER_CANVASES = new WeakSet<object>();

/** A set that does not keep its members alive, and can still be listed, the oldest first. */
export class WeakList<Member extends object> {
  readonly #references = new Set<WeakRef<Member>>();

  add(member: Member): void {
    this.#references.add(new WeakRef(member));
  }

  get members(): Member[] {
    for (const reference of this.#references) if (reference.deref() === undefined) this.#references.delete(reference);
    return Array.from(this.#references, (reference) => reference.deref()!);
  }
}
