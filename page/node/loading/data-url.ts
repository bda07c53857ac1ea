// The Fetch Standard's "data: URL processor". Whole models come in such URLs, so no step goes letter by letter.
import { Unavailable } from '../../../support/files/site-files.ts';
import { parseMimeType } from './text.ts';

const BASE64_MARK = /; *base64$/i;

/** `url` has been through the URL parser, so it is ASCII, and has no fragment. */
export function readDataUrl(url: string): { type: string; bytes: Uint8Array } {
  const comma = url.indexOf(',');
  if (comma < 0) throw new Unavailable('refused', 'It has no comma.', 'Write it as data:TYPE;base64,DATA.');
  const header = url.slice('data:'.length, comma).trim();
  const body = url.slice(comma + 1).replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  const type = header.replace(BASE64_MARK, '').replace(/^;/, 'text/plain;');
  return {
    type: parseMimeType(type)?.toString() ?? 'text/plain;charset=US-ASCII',
    bytes: BASE64_MARK.test(header) ? decodeBase64(body) : Buffer.from(body, 'latin1'),
  };
}

/** `Buffer` would skip bad characters, which a browser refuses. */
function decodeBase64(text: string): Uint8Array {
  let digits = text.replace(/[\t\n\f\r ]+/g, '');
  if (digits.length % 4 === 0) digits = digits.slice(0, -2) + digits.slice(-2).replace(/=+$/, '');
  if (digits.length % 4 === 1 || /[^A-Za-z\d+/]/.test(digits)) {
    throw new Unavailable('refused', 'Its data is not valid base64.', 'Check how it is made.');
  }
  return Buffer.from(digits, 'base64');
}
