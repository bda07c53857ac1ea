// Decides when an image that cannot be decoded is a fault behind the picture, and words it.
import { messageOf } from '../../../support/messages.ts';
import type { Realm } from '../realm/realm.ts';
import { bufferOf } from './decode.ts';
import { mistakeIn } from './formats/identify.ts';

const MAX_PROBE_BYTES = 1024;
const MAX_PROBE_PIXELS = 16;

/** What was decoded: a file, a `data:` or `blob:` URL, or, with no URL, a blob. */
export interface Encoded {
  readonly url?: string;
  readonly bytes: Uint8Array;
}

/**
 * A script learns whether a format works by trying a tiny image that it carries, and expects that it may fail.
 * AVIF and HEIC can fit a real texture into as few bytes, so there the size that the `ispe` box gives counts too.
 */
function isProbe({ url, bytes }: Encoded): boolean {
  const file = bufferOf(bytes);
  const isFile = url !== undefined && !/^(data|blob):/.test(url);
  if (isFile || file.length > MAX_PROBE_BYTES || mistakeIn(file) !== undefined) return false;
  const size = file.indexOf('ispe') + 8;
  if (size < 8 || size + 8 > file.length) return true;
  return file.readUInt32BE(size) * file.readUInt32BE(size + 4) <= MAX_PROBE_PIXELS;
}

export function describeImage({ url, bytes }: Encoded): string {
  if (url === undefined || url.startsWith('blob:')) return `The image in a Blob of ${bytes.length} bytes`;
  return `The image ${url.startsWith('data:') && url.length > 60 ? `${url.slice(0, 60)}...` : url}`;
}

/** Notes a fault, unless the image was only a probe. Returns the error that the page gets. */
export function reportUndecodable(realm: Realm, image: Encoded, cause: unknown): Error {
  const message = `${describeImage(image)} cannot be decoded: ${messageOf(cause)}.`;
  const isPastLimit = cause instanceof RangeError;
  if (isPastLimit || !isProbe(image)) realm.environment.faults.add(message);
  return realm.error('InvalidStateError', message);
}
