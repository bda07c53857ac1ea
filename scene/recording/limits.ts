// How large a recording may be.
import { SceneError } from '../errors.ts';

export const LIMITS = {
  /** Pixels along a side of the drawing buffer. */
  side: 16384,
  /** Half of what a JavaScript string holds. */
  fileBytes: 256 * 2 ** 20,
  zeros: 2 ** 28,
  /** Of all data together, once it is inflated. */
  dataBytes: 2 ** 30,
};

export function checkFileSize(bytes: number, name: string): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new SceneError(
    `${name}: a recording may take ${LIMITS.fileBytes / 2 ** 20} MiB, and this one takes more. ` +
      'Record fewer frames or smaller textures.',
  );
}

export const TOO_MUCH_DATA = `a recording may hold ${LIMITS.dataBytes / 2 ** 20} MiB of data once it is inflated, and this one holds more.`;
