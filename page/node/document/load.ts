// Takes a document from its HTML to its `load` event (HTML, "Parsing HTML documents" and "The end").
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { ScriptElements } from '../scripts/elements.ts';
import { installHandlerAttributes } from '../scripts/handler-attributes.ts';
import { describeThrown } from '../realm/thrown.ts';
import { DocumentBuilder } from './builder.ts';
import type { WindowRealm } from './window-realm.ts';

/** A browser looks for `<meta charset>` in this many bytes. */
const PRESCAN_BYTES = 1024;

/** Each script that loads may add another, and the `load` event waits for them only so long. */
const MOST_LOADS = 10_000;

/** A byte-order mark comes before the page's own word, and UTF-8 is the default. */
function decodeHtml(bytes: Uint8Array): string {
  const start = legacyHookDecode(bytes.subarray(0, PRESCAN_BYTES), 'windows-1252');
  const declared = normalizeEncoding(/<meta\s[^>]*charset\s*=\s*["']?([\w-]+)/i.exec(start)?.[1] ?? '');
  return legacyHookDecode(bytes, declared === null || declared.startsWith('utf-16') ? 'utf-8' : declared);
}

function installWrite(realm: WindowRealm, scripts: ScriptElements, builder: DocumentBuilder): void {
  const { document } = realm;
  const write = (...texts: unknown[]): void => {
    const parent = document.readyState === 'loading' ? scripts.current?.parentNode : undefined;
    if (parent) {
      for (const script of builder.buildFragment(texts.join(''), parent)) scripts.prepare(script, 0);
    } else {
      const error = new Error('document.write was called after parsing, and would replace the whole page.');
      realm.environment.faults.add(describeThrown(error));
    }
  };
  Object.assign(document, { write, writeln: (...texts: unknown[]) => write(...texts, '\n') });
}

/** It is one task of the event loop. So the page's other requests and its timers come after `load`, in every run. */
export async function loadDocument(realm: WindowRealm, html: Uint8Array, fileUrl: string): Promise<void> {
  const { document, global: window, environment } = realm;
  const scripts = new ScriptElements(realm, fileUrl);
  const builder = new DocumentBuilder(document);
  installHandlerAttributes(realm, fileUrl, (element) => builder.lineOffsets.get(element) ?? 0);
  installWrite(realm, scripts, builder);

  let readyState: DocumentReadyState = 'loading';
  Object.defineProperty(document, 'readyState', { get: () => readyState, configurable: true });
  const step = async (run: () => unknown): Promise<void> => {
    if (environment.loop.isStopped) return;
    await run();
    await environment.loop.runMicrotasks();
  };
  const enter = (state: DocumentReadyState): boolean => (
    (readyState = state),
    realm.fire(document, 'readystatechange')
  );

  const loads: NonNullable<WindowRealm['pendingLoads']> = (realm.pendingLoads = []);
  for (const script of builder.buildDocument(decodeHtml(html))) {
    await step(() => scripts.prepare(script, builder.lineOffsets.get(script) ?? 0));
    if (environment.loop.isStopped) return;
  }
  await step(() => enter('interactive'));
  for (const run of scripts.deferred) await step(run);
  await step(() => realm.fire(document, 'DOMContentLoaded', { bubbles: true }));
  for (let count = 0; count < MOST_LOADS && loads.length > 0; count++) await step(loads.shift()!);
  realm.pendingLoads = undefined;
  for (const run of loads) realm.queueLoad('a load', run);
  await step(() => enter('complete'));
  await step(() => realm.fire(window, 'load'));
  await step(() => window.dispatchEvent(new window.PageTransitionEvent('pageshow')));
}
