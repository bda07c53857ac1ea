// From a scene's name to a place on disk.
import { join } from 'node:path';

/** Windows takes these for devices, whatever extension follows. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i;

/**
 * A path inside `folder`, without an extension. Slashes make subfolders. A recording brings its own name, so anything
 * that could leave the folder, or that some file system refuses, becomes an underscore.
 */
export function stemIn(folder: string, name: string): string {
  const parts = name.split('/').map((part) => part.replace(/^\.*$|[\\:*?"<>|\p{Cc}]/gu, '_').replace(DEVICE, '$&_'));
  return join(folder, ...parts);
}
