// The APIs with which a page loads and reads data.
import type { Realm } from '../realm/realm.ts';
import { installBlobs } from './blob.ts';
import { installConvertingStreams } from './data/converting-streams.ts';
import { installStreamClasses } from './data/stream-classes.ts';
import { installSubtleCrypto } from './data/subtle-crypto.ts';
import { TextDecoder, TextEncoder } from './data/text-coders.ts';
import { installWebAssembly } from './data/web-assembly.ts';
import { installFileReaders } from './file-reader.ts';
import { installFetch } from './requests/fetch.ts';
import { installSockets } from './requests/sockets.ts';
import { installXmlHttpRequest } from './requests/xml-http-request.ts';

export { installWindowSockets } from './requests/sockets.ts';

export function installLoading(realm: Realm): void {
  installBlobs(realm);
  installFileReaders(realm);
  realm.defineClasses({ TextEncoder, TextDecoder });
  installStreamClasses(realm);
  installConvertingStreams(realm);
  installFetch(realm);
  installXmlHttpRequest(realm);
  installSockets(realm);
  installWebAssembly(realm);
  installSubtleCrypto(realm);
}
