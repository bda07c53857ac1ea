// What a DOM that is not ours needs: it must leave scripts to us, and the page must end when the window does.
import type { WindowRealm } from '../document/window-realm.ts';
import type { Global } from '../realm/environment.ts';
import { defineMembers } from '../realm/expose.ts';
import { ScriptElements } from '../scripts/elements.ts';

/** On `Node.prototype`: ends the page that last changed these classes. */
const END_PAGE = Symbol.for('exact-gl.endPage');

const DOM_CLASS = /^(HTML|SVG|CSS)|^(Document|Navigator|Range|Screen|ShadowRoot|MouseEvent|URL)$/;

/** Runs the scripts that the program adds to the document. */
export function installScripts(realm: WindowRealm): void {
  const { prototype } = realm.global.Document;
  const { createElement } = prototype;
  const template = realm.document.createElement('template');
  // A test runner's DOM would load or run a script too, unless its parser made it.
  defineMembers(prototype, {
    createElement(...args: [name: string]): Element {
      if (!/^script$/i.test(args[0]) || this !== realm.document) return createElement.apply(this, args);
      template.innerHTML = '<script></script>';
      const script = this.adoptNode(template.content.firstElementChild!);
      // happy-dom forgets who made it, and has only this flag.
      const flag = Object.getOwnPropertySymbols(script).find(({ description }) => description === 'disableEvaluation');
      return flag === undefined ? script : Object.assign(script, { [flag]: true });
    },
  });
  new ScriptElements(realm);
}

/** Returns the function that puts the properties of the DOM's classes back as they are now. */
function saveClasses(window: Global): () => void {
  const saved = new Map<object, PropertyDescriptorMap>();
  for (const name of Object.getOwnPropertyNames(window).filter((name) => DOM_CLASS.test(name))) {
    const Class: { prototype?: object } | undefined = Reflect.get(window, name);
    if (Class === undefined) continue;
    saved.set(Class, Object.getOwnPropertyDescriptors(Class));
    for (let at = Class.prototype; at && Object.getPrototypeOf(at) !== null; at = Object.getPrototypeOf(at)) {
      if (!saved.has(at)) saved.set(at, Object.getOwnPropertyDescriptors(at));
    }
  }
  return () => {
    for (const [holder, descriptors] of saved) {
      for (const key of Reflect.ownKeys(holder))
        if (!Object.hasOwn(descriptors, key)) Reflect.deleteProperty(holder, key);
      Object.defineProperties(holder, descriptors);
    }
  };
}

/** Call it before anything is installed. It returns the function that takes the step with which the page ends. */
export function endWithWindow(window: Global): (closePage: () => void) => void {
  const { prototype } = window.Node;
  (Reflect.get(prototype, END_PAGE) as (() => void) | undefined)?.();
  // All of happy-dom's windows in a process share their classes.
  const restoreClasses = 'happyDOM' in window ? saveClasses(window) : undefined;
  return (closePage) => {
    const end = (): void => {
      if (Reflect.get(prototype, END_PAGE) !== end) return;
      Reflect.deleteProperty(prototype, END_PAGE);
      closePage();
      restoreClasses?.();
    };
    Object.defineProperty(prototype, END_PAGE, { value: end, configurable: true });
    // Jest calls it when a test file has ended.
    const { close } = window;
    window.close = function (this: unknown): void {
      end();
      close.call(this ?? window);
    };
  };
}
