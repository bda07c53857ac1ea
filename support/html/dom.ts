// Makes and finds elements. Text only ever becomes text nodes.

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return element('div', { className }, ...children);
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return element('span', { className }, ...children);
}

export function swatch(background: string): HTMLElement {
  const made = span('swatch');
  made.style.background = background;
  return made;
}

export function button(text: string, title: string, onclick: (() => void) | null, id = ''): HTMLButtonElement {
  return element('button', { title, onclick, id, disabled: onclick === null }, text);
}

export function row(cells: Child[], tag: 'td' | 'th' = 'td'): HTMLTableRowElement {
  return element('tr', {}, ...cells.map((cell) => element(tag, {}, cell)));
}

export function figure(caption: Child, content: Node): HTMLElement {
  return element('figure', {}, element('figcaption', {}, caption), content);
}

export function all(selector: string, within: ParentNode = document): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>(selector)];
}
