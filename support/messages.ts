// Turns what was thrown, or what a schema refused, into a message.
import type { z } from 'zod';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The first thing wrong, such as `size: must be [width, height]`. */
export function describeIssue({ issues: [{ path, message }] }: z.ZodError): string {
  return path.length === 0 ? message : `${path.join('.')}: ${message}`;
}
