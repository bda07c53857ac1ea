// Makes an empty window from jsdom, and sets what it tells of the browser to the same on every machine.
import { JSDOM, VirtualConsole } from 'jsdom';
import { LOCALE } from '../../clock/locale.ts';
import type { Global } from '../realm/environment.ts';
import { defineMembers } from '../realm/expose.ts';
import type { Faults } from '../realm/faults.ts';
import { describeThrown } from '../realm/thrown.ts';

/** Libraries choose their ways by these. Chromium's are the ways that pages here are held to. */
const VERSION = '5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';
const NAVIGATOR = {
  userAgent: `Mozilla/${VERSION}`,
  appVersion: VERSION,
  platform: 'Linux x86_64',
  vendor: 'Google Inc.',
  language: LOCALE,
  languages: Object.freeze([LOCALE]),
  hardwareConcurrency: 4,
  maxTouchPoints: 0,
};

/** What jsdom's own errors mean for the picture. Those of its CSS parser mean nothing, since it lays nothing out. */
function reportTo(faults: Faults): VirtualConsole {
  return new VirtualConsole().on('jsdomError', (error) => {
    const { type, cause, message } = error as Error & { type: string };
    if (type === 'unhandled-exception') faults.add(`Uncaught ${describeThrown(cause)}`);
    if (type === 'not-implemented' && message.includes('navigation')) {
      faults.add('The page tried to go to another page, or to load again. Give the page that it goes to.');
    }
  });
}

/** The window has a realm of its own, and runs no script by itself. It fires `load` before Node's next immediate. */
export function createWindow(url: string, faults: Faults): Global {
  const options = { url, virtualConsole: reportTo(faults), pretendToBeVisual: true };
  const window = new JSDOM('', { ...options, runScripts: 'outside-only' }).window as unknown as Global;
  for (const [name, value] of Object.entries(NAVIGATOR)) {
    Object.defineProperty(window.Navigator.prototype, name, { get: () => value, enumerable: true, configurable: true });
  }
  defineMembers(window.Document.prototype, { lastModified: '01/01/2025 12:00:00' });
  return window;
}
