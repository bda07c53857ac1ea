// A document's images: the files that have loaded, and the pixels of those that were used last.
import type { WindowRealm } from '../../document/window-realm.ts';
import { parseMimeType } from '../../loading/text.ts';
import type { Resource } from '../../loading/site.ts';
import type { Bitmap, ReadOptions } from '../../../images/bitmap.ts';
import { finerLevelsOf } from '../../../images/levels.ts';
import { type ImageFile, openImage } from '../decode.ts';
import { describeImage, reportUndecodable } from '../failures.ts';
import { openSvg } from '../formats/svg.ts';

/** Room for the largest image. What drops out is decoded again when it is needed. */
const MAX_DECODED_BYTES = 256 * 2 ** 20;
const MAX_REMEMBERED_FILES = 1000;

const bytesHeldBy = (bitmap: Bitmap): number => bitmap.data.length + (finerLevelsOf(bitmap)?.byteLength ?? 0);

export interface LoadedImage {
  readonly id: number;
  readonly resource: Resource;
  readonly file: ImageFile;
}

export class ImageStore {
  /** HTML's "list of available images", by URL. */
  readonly #available = new Map<string, LoadedImage>();
  /** The one that was used last comes last. */
  readonly #decoded = new Map<string, Bitmap>();
  #decodedBytes = 0;
  #count = 0;

  constructor(private readonly realm: WindowRealm) {
    realm.onClose(() => [this.#available, this.#decoded].forEach((map) => map.clear()));
  }

  find(url: string): LoadedImage | undefined {
    return this.#available.get(url);
  }

  /** Reads the header alone. Undefined if that fails, which has then been reported. */
  open(url: string, resource: Resource): LoadedImage | undefined {
    const warn = (cause: string): void => this.realm.environment.faults.add(`${describeImage(resource)} ${cause}.`);
    try {
      // Browsers know SVG by its type, and every other format by its content.
      const isSvg = parseMimeType(resource.type)?.essence === 'image/svg+xml';
      const image = {
        id: this.#count++,
        resource,
        file: isSvg ? openSvg(resource, warn, this.realm) : openImage(resource.bytes),
      };
      if (!url.startsWith('blob:')) this.#available.set(url, image);
      if (this.#available.size > MAX_REMEMBERED_FILES) this.#available.delete(this.#available.keys().next().value!);
      return image;
    } catch (cause) {
      reportUndecodable(this.realm, resource, cause);
      return undefined;
    }
  }

  /** Null if the pixels are damaged, which has then been reported. */
  pixelsOf(
    { id, resource, file }: LoadedImage,
    { convertColors = true, colorSpace = 'srgb', size }: ReadOptions = {},
  ): Bitmap | null {
    const key = `${id} ${file.isVector ? [size?.width ?? file.width, size?.height ?? file.height] : convertColors && colorSpace}`;
    try {
      const bitmap = this.#decoded.get(key) ?? file.decode({ convertColors, colorSpace, size });
      if (!this.#decoded.delete(key)) this.#makeRoom(bytesHeldBy(bitmap));
      this.#decoded.set(key, bitmap);
      return bitmap;
    } catch (cause) {
      reportUndecodable(this.realm, resource, cause);
      return null;
    }
  }

  #makeRoom(bytes: number): void {
    this.#decodedBytes += bytes;
    for (const [key, bitmap] of this.#decoded) {
      if (this.#decodedBytes <= MAX_DECODED_BYTES) return;
      this.#decoded.delete(key);
      this.#decodedBytes -= bytesHeldBy(bitmap);
    }
  }
}
