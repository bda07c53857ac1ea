// A web server on the loopback address, for the files under one folder.
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, relative, sep } from 'node:path';
import { pipeline } from 'node:stream';
import parseRange from 'range-parser';
import { findFileUnder, type SiteFile, Unavailable } from '../files/site-files.ts';

export interface ServeOptions {
  /** Sent with every file. */
  headers?: OutgoingHttpHeaders;
  /** Told why a URL was answered with an error. */
  onUnavailable?(url: string, reason: Unavailable): void;
  /** For tests: each request is answered once this has resolved. */
  beforeAnswer?(path: string): Promise<unknown> | undefined;
}

export interface ServedFolder {
  origin: string;
  close(): void;
}

export interface ServedPage extends ServedFolder {
  url: string;
}

/** A browser asks for a part of a file to seek in a video. Several parts at once are answered with the whole. */
function send({ path, type, size }: SiteFile, request: IncomingMessage, response: ServerResponse): void {
  const ranges = parseRange(size, request.headers.range ?? '');
  if (ranges === -1) return void response.writeHead(416, { 'content-range': `bytes */${size}` }).end();
  const part = ranges !== -2 && ranges.type === 'bytes' && ranges.length === 1 ? ranges[0] : undefined;
  if (part !== undefined) response.setHeader('content-range', `bytes ${part.start}-${part.end}/${size}`);
  response.writeHead(part === undefined ? 200 : 206, {
    'accept-ranges': 'bytes',
    'content-type': type,
    'content-length': part === undefined ? size : part.end - part.start + 1,
  });
  // A browser drops a request whenever it has seen enough, which is no error.
  pipeline(createReadStream(path, part), response, () => {});
}

export async function serveFolder(
  root: string,
  { headers, onUnavailable, beforeAnswer }: ServeOptions = {},
): Promise<ServedFolder> {
  const server = createServer(async (request, response) => {
    // A site that points its own name at this address must not get to read the files.
    const isOurs = [`127.0.0.1:${port}`, `localhost:${port}`].includes(request.headers.host ?? '');
    if (!isOurs || !request.url!.startsWith('/')) return void response.writeHead(421).end();
    const url = new URL(origin + request.url);
    await beforeAnswer?.(url.pathname);
    try {
      const file = findFileUnder(root, url.pathname);
      if (file.isIndex && !url.pathname.endsWith('/')) {
        const location = `http://${request.headers.host}${url.pathname}/${url.search}`;
        return void response.writeHead(302, { location }).end();
      }
      for (const [name, value] of Object.entries(headers ?? {})) response.setHeader(name, value!);
      send(file, request, response);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      onUnavailable?.(url.href, error);
      response.writeHead(error.kind === 'missing' ? 404 : 403).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;
  return { origin, close: () => server.close().closeAllConnections() };
}

export async function servePage(file: string, root = dirname(file), options?: ServeOptions): Promise<ServedPage> {
  const served = await serveFolder(root, options);
  const names = relative(root, file).split(sep).map(encodeURIComponent);
  // As in Node, an index.html has its folder's URL.
  return { ...served, url: [served.origin, ...names].join('/').replace(/\/index\.html$/, '/') };
}
