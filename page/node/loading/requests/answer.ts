// Answers a request as a plain file server would. `fetch` and `XMLHttpRequest` both come here.
import { URL } from 'node:url';
import { LoadError, type Resource, type Site, withoutFragment } from '../site.ts';
import type { Headers } from './headers.ts';

export interface Question {
  url: string;
  method: string;
  headers: Headers;
  /** From `Site.request`. */
  load(): Resource;
}

export interface Answer {
  url: string;
  redirected: boolean;
  status: number;
  statusText: string;
  /** By their names in lower case. */
  headers: Record<string, string>;
  bytes: Uint8Array;
}

const STATUS_TEXTS = {
  200: 'OK',
  206: 'Partial Content',
  404: 'Not Found',
  405: 'Method Not Allowed',
  416: 'Range Not Satisfiable',
};

interface Content {
  status: keyof typeof STATUS_TEXTS;
  bytes?: Uint8Array;
  headers?: Record<string, string>;
  url?: string;
}

/** It throws a `LoadError` where a browser would have a network error. */
export function answer(site: Site, question: Question): Answer {
  const { status, bytes = new Uint8Array(), headers, url = question.url } = contentFor(site, question);
  return {
    url: withoutFragment(url),
    redirected: url !== question.url,
    status,
    statusText: STATUS_TEXTS[status],
    headers: question.url.startsWith('data:') ? { ...headers } : { ...headers, 'content-length': `${bytes.length}` },
    bytes: question.method === 'HEAD' ? new Uint8Array() : bytes,
  };
}

function contentFor(site: Site, { url, method, headers, load }: Question): Content {
  const isFile = !/^(data|blob):/.test(url) && new URL(url).origin === site.origin;
  if (isFile && method !== 'GET' && method !== 'HEAD') {
    site.refuse(url, `A ${method} request`);
    return { status: 405, headers: { allow: 'GET, HEAD' } };
  }
  if (url.startsWith('blob:') && method !== 'GET') throw new LoadError('refused', `${url} can only be read with GET.`);
  try {
    const { type, bytes, url: finalUrl } = load();
    const whole = {
      url: finalUrl,
      bytes,
      headers: { 'content-type': type, ...(isFile && { 'accept-ranges': 'bytes' }) },
    };
    const part = url.startsWith('data:') ? undefined : partOf(bytes, headers.get('range'));
    return { status: 200, ...whole, ...part, headers: { ...whole.headers, ...part?.headers } };
  } catch (error) {
    if (error instanceof LoadError && error.kind === 'missing') return { status: 404 };
    throw error;
  }
}

/** RFC 9110, section 14. It lets a server ignore what is not one valid range, and send everything. */
function partOf(bytes: Uint8Array, range: string | null): Content | undefined {
  const [, from = '', to = ''] = /^bytes *= *(\d*) *- *(\d*)$/i.exec(range ?? '') ?? [];
  if ((from === '' && to === '') || (from !== '' && to !== '' && Number(to) < Number(from))) return undefined;
  const first = from === '' ? Math.max(bytes.length - Number(to), 0) : Number(from);
  const last = Math.min(from === '' || to === '' ? Infinity : Number(to), bytes.length - 1);
  if (first > last) {
    return { status: 416, bytes: new Uint8Array(), headers: { 'content-range': `bytes */${bytes.length}` } };
  }
  const headers = { 'content-range': `bytes ${first}-${last}/${bytes.length}` };
  return { status: 206, bytes: bytes.subarray(first, last + 1), headers };
}
