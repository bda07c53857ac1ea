// What a process that draws tells of each scene.
import { NotAScene, SceneError } from '../../scene/errors.ts';
import type { Capture } from '../../scene/faults.ts';
import { messageOf } from '../../support/messages.ts';

export type Drawing = (Capture | { error: string; stack: string[]; isHelper: boolean }) & {
  /** Whether it imported a package after another scene had, so that state kept in one may have reached it. */
  sharesPackages?: boolean;
};

/** A process is spent when the next scene could notice this one, or when it has grown large. */
export type Reply = Drawing & { isSpent: boolean };

/** Modules are never unloaded, and the garbage collector is in no hurry with the memory of old contexts. */
const MAX_RESIDENT_BYTES = 224 * 2 ** 20;
const STACK_LINES = 4;
/** A line of a stack trace that says nothing about the scene. */
const OWN_FRAME = /node:internal|[\\/](scene[\\/](render|faults|loading[\\/][\w-]+)|run[\\/]child)\.[jt]s:/;

export const hasGrownLarge = (): boolean => process.memoryUsage.rss() > MAX_RESIDENT_BYTES;

export function failure(error: unknown): Drawing {
  const thrown = error instanceof SceneError ? error.cause : error;
  const frames = thrown instanceof Error ? (thrown.stack?.match(/^ +at .*/gm) ?? []) : [];
  const stack = frames
    .filter((frame) => !OWN_FRAME.test(frame))
    .slice(0, STACK_LINES)
    .map((frame) => frame.trim().replace(/\?exact-gl-scene=\d+/, ''));
  return { error: messageOf(error), stack, isHelper: error instanceof NotAScene };
}
