// The state of one <img>, and its loading (HTML, "Updating the image data").
import { URL } from 'node:url';
import type { WindowRealm } from '../../document/window-realm.ts';
import { LoadError, type Resource } from '../../loading/site.ts';
import type { ImageSource } from '../../../images/bitmap.ts';
import type { Size } from '../formats/format.ts';
import type { ImageStore, LoadedImage } from './image-store.ts';
import { selectSource } from './source-set.ts';

interface Request {
  /** Absolute, or empty if the element names no image. */
  readonly url: string;
  readonly density: number;
  read?(): Resource;
}

export class ImageLoader {
  /** What the element shows. An image stays until the next one has loaded or failed. */
  #current: Request & { image?: LoadedImage } = { url: '', density: 1 };
  /** The request whose event is still to come. */
  #pending: Request | undefined;
  readonly #waiting: ((isDecoded: boolean) => void)[] = [];

  constructor(
    private readonly realm: WindowRealm,
    private readonly store: ImageStore,
    private readonly element: HTMLImageElement,
  ) {}

  get isComplete(): boolean {
    const url = this.#pending?.url;
    return !url || (url === this.#current.url && this.#current.image !== undefined);
  }

  get currentUrl(): string {
    return this.#current.url;
  }

  /** The size of the file. */
  get pixelSize(): Size {
    return this.#current.image?.file ?? { width: 0, height: 0 };
  }

  get naturalSize(): Size {
    const { density } = this.#current;
    return { width: Math.floor(this.pixelSize.width / density), height: Math.floor(this.pixelSize.height / density) };
  }

  get source(): ImageSource {
    const { url, image } = this.#current;
    return {
      kind: 'image',
      isVector: image?.file.isVector,
      lacksSize: image?.file.lacksSize && !['width', 'height'].some((side) => this.element.hasAttribute(side)),
      naturalSize: this.naturalSize,
      read: (options) => {
        if (image !== undefined) return this.store.pixelsOf(image, options);
        if (url === '' || this.#pending !== undefined) return null;
        throw this.realm.error('InvalidStateError', "The HTMLImageElement provided is in the 'broken' state.");
      },
    };
  }

  /** For an attribute that was set, even to the same value. */
  update(): void {
    const request = this.#start(this.#select());
    const image = this.store.find(request.url);
    // An image that has loaded before is there at once, and only its event comes later.
    if (image !== undefined || request.url === '') this.#current = { ...request, image };
    if (request.url !== this.#pending?.url) this.#settleDecodes(false);
    this.#pending = request;
    // Chromium has the pixels of a `data:` URL once the script's microtasks have run, before `load`. SVG comes later.
    if (/^data:image\/(?!svg)/.test(request.url)) void Promise.resolve().then(() => this.#openEarly(request));
    this.realm.queueLoad('loading an image', () => {
      if (this.#pending === request) this.#load(request);
    });
  }

  /** For a change around the element, which matters only if another image is chosen. */
  reselect(): void {
    if (this.#select().url !== (this.#pending ?? this.#current).url) this.update();
  }

  decode(): Promise<void> {
    const { realm } = this;
    return new realm.builtIns.Promise((resolve, reject) => {
      const settle = (isDecoded: boolean): void =>
        isDecoded ? resolve() : reject(realm.error('EncodingError', 'The source image cannot be decoded.'));
      // The script may still set `src` after this call.
      void Promise.resolve().then(() => {
        this.#waiting.push(settle);
        if (this.#pending === undefined) this.#settleDecodes(this.#current.image !== undefined);
      });
    });
  }

  #select(): Request {
    const candidate = selectSource(this.realm, this.element);
    if (candidate === undefined) return { url: '', density: 1 };
    const base = this.realm.baseUrl();
    const url = URL.canParse(candidate.url, base) ? new URL(candidate.url, base).href : candidate.url;
    return { url, density: candidate.density };
  }

  #start(request: Request): Request {
    return request.url === '' ? request : { ...request, read: this.realm.environment.site.request(request.url) };
  }

  #openEarly(request: Request): void {
    if (this.#pending !== request || this.realm.isClosed) return;
    const image = this.store.find(request.url) ?? this.#open(request.url, request.read!);
    if (image !== undefined) this.#current = { ...request, image };
  }

  #load(started: Request): void {
    // The script that set `src` may have gone on to put the element into a <picture>.
    const latest = this.#select();
    const { url, density, read } = latest.url === started.url ? started : this.#start(latest);
    const image = read && (this.store.find(url) ?? this.#open(url, read));
    this.#current = { url, density, image };
    this.#pending = undefined;
    this.#settleDecodes(image !== undefined);
    if (image !== undefined) this.realm.fire(this.element, 'load');
    else if (url !== '' || this.element.hasAttribute('src')) this.realm.fire(this.element, 'error');
  }

  #open(url: string, read: () => Resource): LoadedImage | undefined {
    try {
      return this.store.open(url, read());
    } catch (error) {
      if (error instanceof LoadError) return undefined;
      throw error;
    }
  }

  #settleDecodes(isDecoded: boolean): void {
    for (const settle of this.#waiting.splice(0)) this.realm.queueTask('decoding an image', () => settle(isDecoded));
  }
}
