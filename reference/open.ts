// Starts the reference: headless-gl in a child process, with its own Xvfb where Linux has no display.
import { extname } from 'node:path';
import { openChildReference, type ChildOptions } from './child-process.ts';
import type { Reference } from './reference.ts';

/** Rejects with `ReferenceUnavailable`, which says what to install. */
export function openReference(options: ChildOptions = {}): Promise<Reference> {
  const entry = new URL(`./headless-gl/child${extname(import.meta.url)}`, import.meta.url);
  return openChildReference(entry, process.env, options);
}
