// A web server on the loopback address, for the files under one folder.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, relative, sep } from 'node:path';
import { readFileUnder } from '../../page/node/loading/files.ts';

export interface ServedPage {
  origin: string;
  url: string;
  close(): void;
}

export async function servePage(file: string, root = dirname(file)): Promise<ServedPage> {
  const server = createServer((request, response) => {
    try {
      const { type, bytes } = readFileUnder(root, new URL(origin + request.url).pathname);
      response.writeHead(200, { 'content-type': type, 'content-length': bytes.length }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  // As in Node, an index.html has its folder's URL.
  const url = [origin, ...relative(root, file).split(sep).map(encodeURIComponent)]
    .join('/')
    .replace(/\/index\.html$/, '/');
  return { origin, url, close: () => server.close().closeAllConnections() };
}
