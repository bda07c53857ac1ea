// Starts the reference: headless-gl in child processes, with their own Xvfb where Linux has no display.
import { extname } from 'node:path';
import { usableCores } from '../rasterizer/system.ts';
import { openChildReference, type ChildOptions } from './child-process.ts';
import { openPool } from './pool.ts';
import type { Reference } from './reference.ts';

export interface ReferenceOptions extends ChildOptions {
  /** The most child processes to run. Beyond the first they start only while calls to `draw` overlap. */
  processes?: number;
}

/** Rejects with `ReferenceUnavailable`, which says what to install. */
export function openReference(options: ReferenceOptions = {}): Promise<Reference> {
  const { processes = Math.min(4, usableCores()) } = options;
  const entry = new URL(`./headless-gl/child${extname(import.meta.url)}`, import.meta.url);
  return openPool(() => openChildReference(entry, options), processes);
}
