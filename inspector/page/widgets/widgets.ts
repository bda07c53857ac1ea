// Small pieces that several panels are made of.
import { type Child, element, span } from '../../../support/html/dom.ts';
import { counted } from '../../../support/messages.ts';

export function badge(text: string, kind = text): HTMLElement {
  return span(`badge ${kind}`, text);
}

export function choice(
  id: string,
  values: string[],
  value: string,
  onPick: (value: string) => void,
): HTMLSelectElement {
  const select = element('select', { id }, ...values.map((one) => element('option', { selected: one === value }, one)));
  select.onchange = () => onPick(select.value);
  return select;
}

/** A field that outlives every refresh. It takes a new value only while nobody is typing in it. */
export class NumberField {
  readonly input: HTMLInputElement;

  constructor(id: string, title: string, onChange: () => void, limits: Partial<HTMLInputElement> = { step: 'any' }) {
    this.input = element('input', { id, type: 'number', title, ariaLabel: title, required: true, ...limits });
    this.input.onchange = onChange;
    this.input.oninput = () => (this.isEdited = true);
    for (const type of ['change', 'blur']) this.input.addEventListener(type, () => (this.isEdited = false));
  }

  private isEdited = false;

  /** Undefined if what it holds is no number that it takes. */
  get value(): number | undefined {
    return this.input.validity.valid ? this.input.valueAsNumber : undefined;
  }

  show(value: number | undefined): void {
    const text = value === undefined ? '' : `${Number(value.toPrecision(7))}`;
    if (!this.isEdited && this.input.value !== text) this.input.value = text;
  }
}

export function definitions(rows: readonly (readonly [label: Child, text: Child])[]): HTMLElement {
  return element('dl', {}, ...rows.flatMap(([label, text]) => [element('dt', {}, label), element('dd', {}, text)]));
}

export function capitalized(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

/** With separators between thousands. */
export function formatCount(count: number, noun: string): string {
  return counted(count, noun, count.toLocaleString('en'));
}

/** The arrow keys move between tabs, and only the chosen one is a stop for the Tab key. */
export function tabs<Name extends string>(
  label: string,
  titles: Record<Name, string>,
  chosen: Name,
  onPick: (name: Name) => void,
): HTMLElement {
  const names = Object.keys(titles) as Name[];
  const buttons = names.map((name, i) => {
    const isChosen = name === chosen;
    const tab = element('button', { id: `${label}-${name}`, role: 'tab', ariaSelected: `${isChosen}` }, titles[name]);
    tab.tabIndex = isChosen ? 0 : -1;
    tab.onclick = () => onPick(name);
    tab.onkeydown = ({ key }) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = move === undefined ? undefined : buttons.at((i + move) % names.length);
      next?.focus();
      next?.click();
    };
    return tab;
  });
  return element('div', { role: 'tablist', ariaLabel: label }, ...buttons);
}

/** Replaces a panel's contents. The focus goes to whatever now has the id of what had it. */
export function refill(panel: HTMLElement, ...children: Child[]): void {
  const focused = panel.contains(document.activeElement) ? document.activeElement!.id : '';
  panel.replaceChildren(...children);
  if (focused !== '') document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Scrolls one list, and nothing around it, until an item is on view. `margin` is the room to leave beside the item. */
export function reveal(list: Element | null, item: Element | null | undefined, margin = 0): void {
  if (!list || !item) return;
  const [outer, inner] = [list, item].map((one) => one.getBoundingClientRect());
  const [above, below] = [inner.top - outer.top - margin, inner.bottom - outer.top - list.clientHeight + margin];
  list.scrollTop += above < 0 ? above : Math.max(Math.min(above, below), 0);
}

/** Wraps a function so that it runs only when an argument is not the same as last time. */
export function whenChanged<Args extends unknown[]>(run: (...args: Args) => void): (...args: Args) => void {
  let last: Args | null = null;
  return (...args) => {
    if (last?.every((value, i) => value === args[i])) return;
    last = args;
    run(...args);
  };
}
