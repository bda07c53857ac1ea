// `OffscreenCanvas`, for windows and workers.
import { SHOWN, type Shown } from '../../shown.ts';
import { IMAGE_SOURCE, type ImageSource } from '../../images/bitmap.ts';
import { encodeImage } from '../images/encode.ts';
import { ImageBitmap } from '../images/image-bitmap.ts';
import { createBlob } from '../loading/blob.ts';
import { TRANSFER, type Transferable } from '../realm/cloneable.ts';
import { defineEventHandlers } from '../realm/expose.ts';
import type { Realm } from '../realm/realm.ts';
import { CanvasBacking, CONTEXT_KINDS } from './backing.ts';
import { canvasesOf } from './canvases.ts';
import type { Size } from './renderer.ts';

const FACTORIES = new WeakMap<Realm, (backing: CanvasBacking) => object>();

/** An `OffscreenCanvas` of the realm that takes over a canvas with no context. */
export function offscreenCanvasFor(realm: Realm, backing: CanvasBacking): object {
  return FACTORIES.get(realm)!(backing);
}

/** Web IDL's `[EnforceRange] unsigned long`. */
function toSide(realm: Realm, value: unknown): number {
  const side = Math.trunc(Number(value)) + 0;
  if (side >= 0 && side < 2 ** 32) return Math.min(side, 2 ** 31 - 1);
  throw realm.error('TypeError', `A side of an OffscreenCanvas cannot be ${String(value)}.`);
}

export function installOffscreenCanvas(realm: Realm): void {
  const canvases = canvasesOf(realm.environment);

  class OffscreenCanvas extends realm.EventTarget implements Transferable {
    /** Gone once the canvas is transferred. */
    #backing: CanvasBacking | undefined;

    static {
      FACTORIES.set(realm, (backing) => {
        const canvas = new this(0, 0);
        canvas.#backing = Object.assign(backing, { realm, owner: canvas });
        return canvas;
      });
    }

    constructor(width: unknown, height: unknown) {
      super();
      const size = { width: toSide(realm, width), height: toSide(realm, height) };
      this.#backing = new CanvasBacking(canvases, realm, this, size);
    }

    get width(): number {
      return this.#backing?.size.width ?? 0;
    }

    set width(value: unknown) {
      this.#resize({ width: toSide(realm, value), height: this.height });
    }

    get height(): number {
      return this.#backing?.size.height ?? 0;
    }

    set height(value: unknown) {
      this.#resize({ width: this.width, height: toSide(realm, value) });
    }

    getContext(type: unknown, options?: unknown): object | null {
      const name = String(type);
      const kind = CONTEXT_KINDS.find((known) => known === name);
      if (kind !== undefined) return this.#attached().getContext(kind, options);
      if (name === 'webgpu') return null;
      throw realm.error('TypeError', `An OffscreenCanvas has no context ${JSON.stringify(name)}.`);
    }

    transferToImageBitmap(): ImageBitmap {
      const backing = this.#attached();
      if (!backing.hasContext) throw realm.error('InvalidStateError', 'The OffscreenCanvas has no context.');
      if (backing.isEmpty) throw realm.error('UnknownError', 'The OffscreenCanvas has a side of 0.');
      return realm.create(ImageBitmap, backing.takeBitmap());
    }

    convertToBlob(options?: ImageEncodeOptions | null): Promise<Blob> {
      return new realm.builtIns.Promise((resolve) => {
        const backing = this.#attached();
        if (backing.isEmpty) throw realm.error('IndexSizeError', 'The OffscreenCanvas has a side of 0.');
        if (!backing.hasContext) throw realm.error('InvalidStateError', 'The OffscreenCanvas has no context.');
        const { bytes, type } = encodeImage(backing.read({ colorSpace: 'srgb' }), options?.type, options?.quality);
        resolve(realm.later('saving a canvas', () => createBlob(realm, bytes, type)));
      });
    }

    [IMAGE_SOURCE](): ImageSource {
      return {
        kind: 'canvas',
        naturalSize: { width: this.width, height: this.height },
        read: (options) => this.#attached().readAsSource(options),
      };
    }

    [SHOWN](): Shown {
      return this.#attached().shown();
    }

    [TRANSFER](target: Realm): object {
      const backing = this.#attached('DataCloneError');
      if (backing.hasContext) {
        throw realm.error('InvalidStateError', 'An OffscreenCanvas that has a context cannot be transferred.');
      }
      this.#backing = undefined;
      return offscreenCanvasFor(target, backing);
    }

    #attached(errorName = 'InvalidStateError'): CanvasBacking {
      if (this.#backing === undefined) throw realm.error(errorName, 'The OffscreenCanvas has been transferred.');
      return this.#backing;
    }

    #resize(size: Size): void {
      this.#backing?.resize(size);
      if (this.#backing?.element !== undefined) canvases.resizePlaceholder(this.#backing);
    }
  }

  defineEventHandlers(OffscreenCanvas.prototype, 'contextlost', 'contextrestored');
  realm.define({ OffscreenCanvas });
}
