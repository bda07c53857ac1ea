// Tells the pages that exact-gl writes, such as reports and inspectors, from users' own.

/** How each of them starts. The hash of its one script follows. */
export const PAGE_START = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-`;

export const isOwnPage = (html: string): boolean => html.replaceAll('\r\n', '\n').startsWith(PAGE_START);
