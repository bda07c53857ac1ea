// Makes an empty window from jsdom, and sets what it tells of the browser to the same on every machine.
import { createRequire } from 'node:module';
import type * as jsdom from 'jsdom';
import { BROWSER, MACHINE } from '../../clock/navigator.ts';
import type { Global } from '../realm/environment.ts';
import { defineMembers } from '../realm/expose.ts';

/** Only a name for a page's root. No socket is opened. */
export const ORIGIN = 'http://localhost';

export interface WindowOptions {
  /** Whether the window has a realm of its own. */
  hasOwnRealm?: boolean;
  /** Gets what a listener threw, if no handler took it. */
  onUncaught(error: unknown): void;
  onNavigation?(): void;
}

/** The window runs no script by itself. It fires `load` before Node's next immediate. */
export function createWindow(url: string, { hasOwnRealm, onUncaught, onNavigation }: WindowOptions): Global {
  // On top of a test runner's DOM it is never needed.
  const { JSDOM, VirtualConsole } = createRequire(import.meta.url)('jsdom') as typeof jsdom;
  // The errors of jsdom's CSS parser mean nothing for the picture, since it lays nothing out.
  const virtualConsole = new VirtualConsole().on('jsdomError', (error) => {
    const { type, cause, message } = error as Error & { type: string };
    if (type === 'unhandled-exception') onUncaught(cause);
    if (type === 'not-implemented' && message.includes('navigation')) onNavigation?.();
  });
  const runScripts = hasOwnRealm ? 'outside-only' : undefined;
  const { window } = new JSDOM(hasOwnRealm ? '' : '<!doctype html>', {
    url,
    virtualConsole,
    runScripts,
    pretendToBeVisual: true,
  }) as unknown as Global;
  for (const [name, value] of Object.entries({ ...BROWSER, ...MACHINE, maxTouchPoints: 0 })) {
    Object.defineProperty(window.Navigator.prototype, name, { get: () => value, enumerable: true, configurable: true });
  }
  defineMembers(window.Document.prototype, { lastModified: '01/01/2025 12:00:00' });
  return window;
}
