// The tree that is rendered: a host shows its shadow tree, and a slot shows the nodes that are assigned to it.

/** Has the closed roots too. */
export const SHADOW_ROOTS = new WeakMap<Element, ShadowRoot>();

export function shadowRootOf(element: Element): ShadowRoot | undefined {
  return SHADOW_ROOTS.get(element) ?? element.shadowRoot ?? undefined;
}

export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

export function hostOf(node: Node): Element | undefined {
  return node.nodeType === 11 ? (node as ShadowRoot).host : undefined;
}

/** Null for the root, and for a child of a host that no slot shows. */
export function flatParentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent === null || !isElement(parent)) return parent === null ? null : (hostOf(parent) ?? null);
  const root = shadowRootOf(parent);
  if (root === undefined) return parent;
  const name = (isElement(node) ? node.getAttribute('slot') : null) ?? '';
  return [...root.querySelectorAll('slot')].find((slot) => (slot.getAttribute('name') ?? '') === name) ?? null;
}

export function childrenOf(parent: Node): Node[] {
  const children: Node[] = [];
  for (let child = parent.firstChild; child !== null; child = child.nextSibling) children.push(child);
  return children;
}

export function flatChildrenOf(element: Element): Node[] {
  const host = element.localName === 'slot' ? hostOf(element.getRootNode()) : undefined;
  const assigned = host === undefined ? [] : childrenOf(host).filter((child) => flatParentOf(child) === element);
  return assigned.length > 0 ? assigned : childrenOf(shadowRootOf(element) ?? element);
}

/** The element, its parent and so on up to the root. */
export function flatAncestry(element: Element): Element[] {
  const ancestry: Element[] = [];
  for (let at: Element | null = element; at !== null; at = flatParentOf(at)) ancestry.push(at);
  return ancestry;
}
