// Makes the program's own realm a page. Unlike a page from a file, it keeps Node's time, random numbers and network.
import { COMMON_APIS, WINDOW_APIS } from '../install.ts';
import type { Global } from '../realm/environment.ts';
import { installBlobBridge } from './blobs.ts';
import { acceptPlainCanvases } from './plain-canvases.ts';
import { installFrames } from './frames.ts';
import { ProgramHost } from './host.ts';
import { installOwnWindow } from './own-window.ts';
import { publish } from './publish.ts';
import { installRequests } from './requests.ts';
import { endWithWindow, installScripts } from './runner-dom.ts';

/** On the document. A test runner may load this module again, so the key is a registered one. */
const INSTALLED = Symbol.for('exact-gl.globals');

function isWindow(scope: Partial<Global>): boolean {
  return scope.MutationObserver !== undefined && scope.document?.documentElement !== undefined;
}

export function installPageGlobals(): void {
  const scope = globalThis as Global;
  const hasWindow = isWindow(scope);
  if (hasWindow && INSTALLED in scope.document) return;
  const XMLHttpRequest = hasWindow ? scope.XMLHttpRequest : undefined;
  const onEnd = hasWindow ? endWithWindow(scope) : undefined;
  const host = new ProgramHost(hasWindow ? scope : installOwnWindow(scope));
  const { realm } = host;
  onEnd?.(() => host.close());
  Object.defineProperty(realm.document, INSTALLED, { value: true });

  installFrames(realm);
  realm.define({ reportError: (error: unknown): void => realm.reportError(error) });
  for (const install of [...COMMON_APIS, ...WINDOW_APIS]) install(realm);
  installScripts(realm);
  installBlobBridge(host, scope);
  const wrappers = installRequests(host, scope, XMLHttpRequest);
  publish(host.added, scope);
  Object.assign(scope, wrappers);
  acceptPlainCanvases(realm);
}
