// `HTMLCanvasElement`, on top of the DOM library's element. Its size is in its attributes.
import { SHOWN } from '../../shown.ts';
import type { WindowRealm } from '../document/window-realm.ts';
import { type Bitmap, IMAGE_SOURCE, type ImageSource, type ReadOptions } from '../../images/bitmap.ts';
import { encodeImage } from '../images/encode.ts';
import { createBlob } from '../loading/blob.ts';
import { defineMembers } from '../realm/expose.ts';
import { CanvasBacking, CONTEXT_KINDS } from './backing.ts';
import { canvasesOf } from './canvases.ts';
import { offscreenCanvasFor } from './offscreen.ts';
import type { Size } from './renderer.ts';

const DEFAULT_SIZE = { width: 300, height: 150 };
const SIDES = ['width', 'height'] as const;
const LARGEST_SIDE = 2 ** 31 - 1;

/** HTML's "rules for parsing non-negative integers". */
function sideOf(element: Element, side: keyof Size): number {
  const length = Number.parseInt(element.getAttribute(side) ?? '', 10);
  return length >= 0 && length <= LARGEST_SIDE ? length + 0 : DEFAULT_SIZE[side];
}

const sizeOf = (element: Element): Size => ({ width: sideOf(element, 'width'), height: sideOf(element, 'height') });

export function installCanvasElement(realm: WindowRealm): void {
  const canvases = canvasesOf(realm.environment);
  const { backings } = canvases;
  const placeholders = new WeakSet<HTMLCanvasElement>();

  function backingOf(element: HTMLCanvasElement): CanvasBacking {
    const size = sizeOf(element);
    if (!backings.has(element)) {
      backings.set(element, Object.assign(new CanvasBacking(canvases, realm, element, size), { element }));
    }
    const backing = backings.get(element)!;
    // There are ways to change an attribute that the watcher does not report.
    if (!placeholders.has(element) && SIDES.some((side) => size[side] !== backing.size[side])) backing.resize(size);
    return backing;
  }

  function checkInControl(element: HTMLCanvasElement, action: string): void {
    if (!placeholders.has(element)) return;
    throw realm.error('InvalidStateError', `Cannot ${action}: the canvas has transferred its control to offscreen.`);
  }

  function setSide(element: HTMLCanvasElement, side: keyof Size, value: number): void {
    checkInControl(element, `set the ${side}`);
    element.setAttribute(side, String(value >>> 0 > LARGEST_SIDE ? DEFAULT_SIZE[side] : value >>> 0));
  }

  function read(element: HTMLCanvasElement, options?: ReadOptions): Bitmap {
    const backing = backingOf(element);
    return placeholders.has(element) ? backing.readShown() : backing.readAsSource(options);
  }

  function save(element: HTMLCanvasElement, type: unknown, quality: unknown): ReturnType<typeof encodeImage> | null {
    return backingOf(element).isEmpty ? null : encodeImage(read(element, { colorSpace: 'srgb' }), type, quality);
  }

  defineMembers(realm.global.HTMLCanvasElement.prototype, {
    get width(): number {
      return sideOf(this, 'width');
    },
    set width(value: number) {
      setSide(this, 'width', value);
    },
    get height(): number {
      return sideOf(this, 'height');
    },
    set height(value: number) {
      setSide(this, 'height', value);
    },
    getContext(...args: unknown[]): object | null {
      if (args.length === 0) throw realm.error('TypeError', 'getContext needs the name of a context.');
      checkInControl(this, 'get a context');
      const name = String(args[0]).replace(/^experimental-webgl$/, 'webgl');
      const kind = CONTEXT_KINDS.find((known) => known === name);
      return kind === undefined ? null : backingOf(this).getContext(kind, args[1]);
    },
    toDataURL(type?: unknown, quality?: unknown): string {
      const file = save(this, type, quality);
      return file === null ? 'data:,' : `data:${file.type};base64,${Buffer.from(file.bytes).toString('base64')}`;
    },
    toBlob(callback: BlobCallback, type?: unknown, quality?: unknown): void {
      if (typeof callback !== 'function') throw realm.error('TypeError', 'toBlob needs a function to call.');
      const file = save(this, type, quality);
      realm.queueTask('saving a canvas', () => callback(file && createBlob(realm, file.bytes, file.type)));
    },
    transferControlToOffscreen(): object {
      checkInControl(this, 'transfer it again');
      const backing = backingOf(this);
      if (backing.hasContext) throw realm.error('InvalidStateError', 'Cannot transfer a canvas that has a context.');
      placeholders.add(this);
      return offscreenCanvasFor(realm, backing);
    },
    captureStream(): never {
      throw realm.error('NotSupportedError', 'exact-gl has no video, so a canvas has no stream to capture.');
    },
    [IMAGE_SOURCE](): ImageSource {
      return { kind: 'canvas', naturalSize: backingOf(this).size, read: (options) => read(this, options) };
    },
    [SHOWN]() {
      return backingOf(this).shown();
    },
  });

  for (const side of SIDES) {
    realm.watcher.onAttribute('canvas', side, (element) => {
      if (!placeholders.has(element as HTMLCanvasElement)) backings.get(element)?.resize(sizeOf(element));
    });
  }
  realm.watcher.onConnected('canvas', (element) => {
    const backing = backings.get(element);
    if (backing?.surface !== undefined) canvases.noteUse(backing);
  });
}
