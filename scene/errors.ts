// The error for a scene or a recording that cannot be used as it is.

/** The message names the file or the call, the cause and what to do; a stack trace would add nothing. */
export class SceneError extends Error {
  override name = 'SceneError';
}

/** A context cannot be brought to the state in which a captured frame began. */
export class StartError extends SceneError {}

/** A module with none of a scene's exports, such as a helper that scenes import. */
export class NotAScene extends SceneError {}
