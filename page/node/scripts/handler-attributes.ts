// Turns attributes such as `onload="main()"` into event handlers.
import type { WindowRealm } from '../document/window-realm.ts';
import { evaluate, type Source } from './source.ts';

type Handler = (...args: unknown[]) => unknown;

/** Names are looked up on the element, then on the document, and then on the window. */
function compile(realm: WindowRealm, element: Element, source: Source): Handler {
  const code = `(function(){with(document)with(this)return function(event){\n${source.text}\n}})`;
  const bind = evaluate(realm, source, code, 1) as () => Handler;
  return bind.call(element);
}

/** `lineOffsetOf` gives the lines of the document before an element. */
export function installHandlerAttributes(
  realm: WindowRealm,
  url: string,
  lineOffsetOf: (element: Element) => number,
): void {
  const seen = new WeakSet<Element>();
  realm.watcher.onConnected('*', (element) => {
    if (seen.has(element)) return;
    seen.add(element);
    for (const name of element.getAttributeNames()) {
      if (!name.startsWith('on') || !(name in element)) continue;
      // A handler is compiled when it is first needed, so a mistake in one that never runs is no error.
      let handler: Handler | undefined;
      const text = element.getAttribute(name)!;
      Reflect.set(element, name, function (this: unknown, ...args: unknown[]): unknown {
        handler ??= compile(realm, element, { text, url, lineOffset: lineOffsetOf(element) });
        return handler.apply(this, args);
      });
    }
  });
}
