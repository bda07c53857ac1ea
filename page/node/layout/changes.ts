// Tells style sheets and layout what has changed in a document and in its shadow trees.
import type { WindowRealm } from '../document/window-realm.ts';

const OPTIONS = {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
  attributeOldValue: true,
  characterDataOldValue: true,
};

export class Changes {
  readonly #observer: MutationObserver;
  readonly #listeners: ((records: MutationRecord[]) => void)[] = [];

  constructor(realm: WindowRealm) {
    this.#observer = new realm.global.MutationObserver((records) => this.report(records));
    this.observe(realm.document);
    realm.onClose(() => this.#observer.disconnect());
  }

  observe(root: Node): void {
    this.#observer.observe(root, OPTIONS);
  }

  /** The list is empty for a change that is not one of nodes, such as a new rule or a scroll. */
  listen(listener: (records: MutationRecord[]) => void): void {
    this.#listeners.push(listener);
  }

  /** Changes are reported in a microtask, or sooner by this. */
  flush(): void {
    const records = this.#observer.takeRecords();
    if (records.length > 0) this.report(records);
  }

  report(records: MutationRecord[] = []): void {
    for (const listener of this.#listeners) listener(records);
  }
}

/** jsdom's lists are slow to go through with an iterator, and happy-dom's records have plain arrays. */
export function nodesOf(list: ArrayLike<Node>): Node[] {
  const nodes: Node[] = [];
  for (let left = list.length; left > 0; left--) nodes.push(list[nodes.length]);
  return nodes;
}
