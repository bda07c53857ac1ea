// Reports the CSS that we do not lay out, where it could have changed the size of a canvas.
import { flatAncestry } from '../cascade/flat-tree.ts';
import type { Style } from '../cascade/style.ts';
import type { PageLayout } from '../page-layout.ts';

const NOT_LAID_OUT: [name: string, value: RegExp][] = [
  ['writing-mode', /^(vertical|sideways|tb)/],
  ['zoom', /^(?!(1|100%|normal)$)/],
  ['column-count', /^(?!(auto|1)$)/],
  ['column-width', /^(?!auto$)/],
  ['grid-template-columns', /subgrid/],
  ['grid-template-rows', /subgrid/],
  ['table-layout', /fixed/],
  ...['width', 'height', 'max-width', 'max-height'].map((name): [string, RegExp] => [name, /\dcq[a-z]/]),
];
const SIZES = /width|height|^(display|position|top|right|bottom|left|aspect-ratio|margin|padding|flex|grid)|gap/;

function featureIn(style: Style): string | undefined {
  const [name] = NOT_LAID_OUT.find(([other, value]) => style.isSpecified(other) && value.test(style.get(other))) ?? [];
  if (name !== undefined) return `${name}: ${style.get(name)}`;
  const [property, rule] = [...style.undecided].find(([other]) => SIZES.test(other)) ?? [];
  return property === undefined ? undefined : `${property} in an ${rule} rule`;
}

export class UnsupportedLayout {
  readonly #layout: PageLayout;
  readonly #checked = new WeakSet<Style>();
  /** Elements that were measured, which may yet get a canvas. */
  readonly #measured = new Map<Element, string>();

  constructor(layout: PageLayout) {
    this.#layout = layout;
    layout.sheets.changes.listen(() => this.#report());
  }

  /** For an element that a script measures, and its ancestors. */
  check(ancestry: Element[]): void {
    const own = this.#layout.styleOf(ancestry[0]);
    if (this.#checked.has(own)) return;
    this.#checked.add(own);
    for (const element of ancestry) {
      const feature = featureIn(this.#layout.styleOf(element));
      if (feature !== undefined) this.#measured.set(ancestry[0], `${feature}, on <${element.localName}>`);
    }
    this.#report();
  }

  #report(): void {
    if (this.#measured.size === 0) return;
    const { document, environment } = this.#layout.realm;
    const holders = new Set([...document.querySelectorAll('canvas')].flatMap(flatAncestry));
    for (const [element, feature] of this.#measured) {
      if (!holders.has(element) && element.localName !== 'canvas') continue;
      this.#measured.delete(element);
      environment.faults.add(
        `${document.URL} uses CSS that exact-gl does not lay out: ${feature}. A canvas may get another size than in a ` +
          'browser. Give the canvas a size that does not depend on it.',
      );
    }
  }
}
