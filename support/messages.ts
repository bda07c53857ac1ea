// Pieces of messages: what was thrown, what a schema refused, and a count with its noun.
import type { z } from 'zod';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const firstLine = (error: unknown): string => messageOf(error).split('\n')[0];

/** The first thing wrong, such as `size: must be [width, height]`. */
export function describeIssue({ issues: [{ path, message }] }: z.ZodError): string {
  return path.length === 0 ? message : `${path.join('.')}: ${message}`;
}

/** Such as "1 draw" or "2 draws". `digits` is the count as it is to be shown. */
export function counted(count: number, noun: string, digits = String(count)): string {
  return `${digits} ${noun}${count === 1 ? '' : 's'}`;
}
