// What `navigator` tells a page on every machine. Libraries choose their ways by it.
import { LOCALE } from './locale.ts';

const VERSION = '5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';

/** Chromium's are the ways that pages here are held to. */
export const BROWSER = {
  userAgent: `Mozilla/${VERSION}`,
  appVersion: VERSION,
  platform: 'Linux x86_64',
  vendor: 'Google Inc.',
};

export const MACHINE = { language: LOCALE, languages: Object.freeze([LOCALE]), hardwareConcurrency: 4 };
