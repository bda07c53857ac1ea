// Tells our elements of changes to the document, at once. It uses the standard API alone, and so works on any DOM.
import type { Global } from '../realm/environment.ts';

type Callback = (element: Element) => void;

/** The methods that can put an element into the document. */
const INSERTIONS = {
  Node: ['appendChild', 'insertBefore', 'replaceChild'],
  Element: ['append', 'prepend', 'before', 'after', 'replaceWith', 'replaceChildren', 'insertAdjacentElement'],
} as const;

export class DocumentWatcher {
  readonly #window: Global;
  readonly #observer: MutationObserver;
  readonly #onConnected: [tag: string, Callback][] = [];
  readonly #onAttribute = new Map<string, Callback>();
  readonly #onChange: (() => void)[] = [];

  constructor(window: Global) {
    this.#window = window;
    this.#observer = new window.MutationObserver((records) => this.#report(records));
    this.#observer.observe(window.document, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const [Class, names] of Object.entries(INSERTIONS)) {
      for (const name of names) after(window[Class as keyof typeof INSERTIONS].prototype, name, () => this.flush());
    }
    for (const name of ['setAttribute', 'removeAttribute']) {
      after(window.Element.prototype, name, (element, attribute) => this.#attributeChanged(element, attribute));
    }
  }

  /** Called each time that such an element enters the document, by itself or inside another. `*` means any. */
  onConnected(tag: string, callback: Callback): void {
    this.#onConnected.push([tag, callback]);
  }

  /**
   * Called when a script sets or removes an attribute, even to the same value, and outside the document too. That
   * includes the property of the same name. One that the element was parsed or cloned with is not reported.
   */
  onAttribute(tag: string, attribute: string, callback: Callback): void {
    this.#onAttribute.set(`${tag} ${attribute}`, callback);
    const prototype: object = Object.getPrototypeOf(this.#window.document.createElement(tag));
    const property = Object.getOwnPropertyDescriptor(prototype, attribute);
    if (property?.set === undefined) return;
    // Some libraries' properties go through `setAttribute`, and would be reported twice.
    const set = (element: Element, value: unknown): void => {
      this.#onAttribute.delete(`${tag} ${attribute}`);
      try {
        property.set!.call(element, value);
      } finally {
        this.#onAttribute.set(`${tag} ${attribute}`, callback);
      }
      callback(element);
    };
    Object.defineProperty(prototype, attribute, {
      ...property,
      set(this: Element, value: unknown) {
        set(this, value);
      },
    });
  }

  /** Called after any change to the document: in a microtask, or sooner by `flush`. */
  onChange(callback: () => void): void {
    this.#onChange.push(callback);
  }

  /** Reports now what has changed since the last report. */
  flush(): void {
    this.#report(this.#observer.takeRecords());
  }

  close(): void {
    this.#observer.disconnect();
  }

  #attributeChanged(element: Element, attribute: unknown): void {
    this.#onAttribute.get(`${element.localName} ${String(attribute).toLowerCase()}`)?.(element);
  }

  #report(records: MutationRecord[]): void {
    if (records.length === 0) return;
    for (const callback of this.#onChange) callback();
    const added = records.flatMap(({ type, addedNodes }) => (type === 'childList' ? [...addedNodes] : []));
    const roots = added.filter((node): node is Element => node.nodeType === node.ELEMENT_NODE && node.isConnected);
    for (const element of new Set(roots.flatMap(withDescendants))) {
      for (const [tag, callback] of this.#onConnected) {
        if (tag === '*' || tag === element.localName) callback(element);
      }
    }
  }
}

function withDescendants(element: Element): Element[] {
  const found = [element];
  for (let child = element.firstElementChild; child !== null; child = child.nextElementSibling) {
    found.push(...withDescendants(child));
  }
  return found;
}

function after(prototype: object, name: string, then: (element: Element, firstArgument: unknown) => void): void {
  const methods = prototype as Record<string, (...args: unknown[]) => unknown>;
  const original = methods[name];
  methods[name] = function (this: Element, ...args) {
    const result = original.apply(this, args);
    then(this, args[0]);
    return result;
  };
}
