// A URL as a scene: what its files are called, and how it is shown without the credentials that it may hold.
import { hash } from 'node:crypto';
import { SceneError } from '../errors.ts';

const SCHEMES = ['http:', 'https:', 'file:'];
const MOST_READABLE_CHARACTERS = 80;

const USER_INFO = /\b([a-z][a-z\d+.-]{1,20}:\/\/)[^\s/?#]*@/gi;
/** The value of a parameter such as `access_token`, `apiKey` or `X-Amz-Signature`. */
const SECRET_VALUE =
  /([?&#;][\w.%-]{0,40}(?:token|key|secret|pass|pwd|auth|sig|session|credential|jwt|code|ticket)[\w.%-]{0,40}=)[^\s&#]*[^\s&#,.]/gi;

/** A drive's letter is too short to be a scheme. */
export const isUrl = (source: unknown): boolean => typeof source === 'string' && /^[a-z][a-z\d+.-]+:\/\//i.test(source);

/** For any text that may quote a URL, since messages end up in reports and logs. */
export const withoutCredentials = (text: string): string =>
  text.replace(USER_INFO, '$1').replace(SECRET_VALUE, '$1***');

/** How messages and reports name a scene. A URL is parsed first, so that no space hides the end of a password. */
export const labelOf = (source: string): string =>
  isUrl(source)
    ? withoutCredentials(URL.canParse(source) ? new URL(source).href : source.replace(/\/\/.*@/, '//'))
    : source;

/** Throws unless a browser can be sent there. */
export function parseUrl(source: string): URL {
  if (!URL.canParse(source))
    throw new SceneError(`${labelOf(source)} is not a valid URL. Check its host and its port.`);
  const url = new URL(source);
  if (SCHEMES.includes(url.protocol)) return url;
  throw new SceneError(`${labelOf(source)} is no page. Give an http:// or https:// URL, or the path of an HTML file.`);
}

/**
 * Such as `localhost-5173-demos-globe-1f0c9a3e`: the host and the path for people, and a hash that tells URLs apart
 * by all else. The password has no part in it.
 */
export function nameOfUrl(source: string): string {
  const url = parseUrl(source);
  url.password = '';
  const path = url.pathname.replace(/;[^/]*/g, '').replace(/(\/index)?\.html?$/i, '');
  const words = `${url.host}${path}`.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return `${words.join('-').slice(0, MOST_READABLE_CHARACTERS)}-${hash('sha256', url.href).slice(0, 8)}`;
}
