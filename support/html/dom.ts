// Makes elements, and reads the pointer's place in them.
import type { Point } from '../report/page/pixels.ts';

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function figure(caption: Node | string, content: Node): HTMLElement {
  return element('figure', {}, element('figcaption', {}, caption), content);
}

/** The cell under the pointer, from the bottom left, when the event's element is a grid of this many cells. */
export function cellUnder(event: MouseEvent, columns: number, rows: number): Point {
  const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
  return {
    x: Math.floor(((event.clientX - left) / width) * columns),
    y: rows - 1 - Math.floor(((event.clientY - top) / height) * rows),
  };
}

export function all(selector: string, within: ParentNode = document): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>(selector)];
}
