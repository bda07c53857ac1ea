// Scripts that the page adds. The browser would run each as it arrives, so here each starts only in its turn.
import type { ClockScope } from '../core/scope.ts';
import { wrapMethod } from '../../wrap.ts';
import type { ElementLoads } from './elements.ts';

const RUNS = /^(module|(text|application)\/(x-)?(java|ecma)script|)$/i;

/** A script of this type enters a document without starting, and starts when it enters again with its own. */
const INERT_TYPE = 'text/plain';

export function orderScripts(scope: ClockScope, loads: ElementLoads): void {
  const { global } = scope;
  const { insertBefore } = global.Node.prototype;
  /** Only one that a script has made runs by entering the document, and only once. */
  const unstarted = new WeakSet<object>();

  const willFetch = (script: HTMLScriptElement): boolean =>
    script.hasAttribute('src') && RUNS.test(script.type.trim()) && !(script.noModule && script.type !== 'module');

  function start(script: HTMLScriptElement): Promise<void> {
    if (scope.isClosed) return Promise.resolve();
    const { isConnected, parentNode, nextSibling, ownerDocument } = script;
    const task = loads.expect(script, 'a script', script.src);
    scope.call(() => {
      // A script that the page has removed since still runs.
      insertBefore.call(
        isConnected ? parentNode : ownerDocument.documentElement,
        script,
        isConnected ? nextSibling : null,
      );
      if (!isConnected) script.remove();
    });
    return task();
  }

  function insert(call: () => unknown, target: Node, args: unknown[]): unknown {
    if (!args.some((node) => unstarted.has(node as object)) || !target.isConnected) return call();
    const scripts = (args.filter((node) => unstarted.has(node as object)) as HTMLScriptElement[]).filter(
      // A `blob:` URL may have been revoked by then.
      (script) => !script.isConnected && willFetch(script) && !script.src.startsWith('blob:'),
    );
    const types = scripts.map((script) => script.getAttribute('type'));
    for (const script of scripts) script.type = INERT_TYPE;
    try {
      return call();
    } finally {
      for (const [at, script] of scripts.entries()) {
        if (types[at] === null) script.removeAttribute('type');
        else script.type = types[at];
        if (script.isConnected && unstarted.delete(script)) scope.queueLoad('a script', () => start(script));
      }
    }
  }

  for (const name of ['createElement', 'createElementNS']) {
    wrapMethod<Document, Element>(global.Document.prototype, name, (call) => {
      const element = call();
      if (element instanceof global.HTMLScriptElement) unstarted.add(element);
      return element;
    });
  }
  for (const name of ['appendChild', 'insertBefore', 'replaceChild']) wrapMethod(global.Node.prototype, name, insert);
  for (const name of [
    'append',
    'prepend',
    'before',
    'after',
    'replaceWith',
    'replaceChildren',
    'insertAdjacentElement',
  ]) {
    wrapMethod<Element>(global.Element.prototype, name, insert);
  }

  // One that came in another way, as inside a fragment, has started. Time still waits for it.
  new global.MutationObserver(() => {
    for (const script of global.document.scripts) {
      if (!unstarted.has(script) || (!script.hasAttribute('src') && script.text === '')) continue;
      unstarted.delete(script);
      if (willFetch(script)) scope.queueLoad('a script', loads.expect(script, 'a script', script.src));
    }
  }).observe(global.document, { childList: true, subtree: true, attributeFilter: ['src'] });
}
