// The error for a scene or a recording that cannot be used as it is.

/** The message names the file or the call, the cause and what to do; a stack trace would add nothing. */
export class SceneError extends Error {
  override name = 'SceneError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
