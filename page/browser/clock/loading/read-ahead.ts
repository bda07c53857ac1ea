// What a host needs to know of how the clock reads ahead in a page's scripts.

/** The `Accept` header that tells our requests from the page's. Another header would need a preflight across origins. */
export const READ_AHEAD_ACCEPT = '*/*, application/x-exact-gl-read-ahead';

export const isReadAhead = (headers: Record<string, string | undefined>): boolean =>
  headers.accept === READ_AHEAD_ACCEPT;

/**
 * No script can know what `import(variable)` asks for. A host that sees the requests may give the window a function of this
 * name, which resolves to the URLs of the scripts that were requested since its last call.
 */
export const REQUESTED_SCRIPTS = '__exactGLRequestedScripts';
