// The longhand properties that layout reads, with what each accepts, and the names of the others.
import { initialUnits, quantityOf } from './quantities.ts';
import { type Term, textOf } from './syntax.ts';

export interface Property {
  readonly initial: string;
  /** Keywords, and the types `<length>`, `<percentage>`, `<number>` and `<negative>`. None means any value. */
  readonly accepts?: ReadonlySet<string>;
  readonly isInherited: boolean;
}

export const SIDES = ['top', 'right', 'bottom', 'left'] as const;
export const GLOBAL_KEYWORDS = /^(inherit|initial|unset|revert|revert-layer)$/i;
export const PROPERTIES = new Map<string, Property>();

function define(names: string, initial: string, accepts?: string, isInherited = false): void {
  const property = {
    initial,
    isInherited,
    accepts: accepts === undefined ? undefined : new Set([initial, ...accepts.split(/\s+/)]),
  };
  for (const name of names.split(/\s+/)) PROPERTIES.set(name, property);
}

const inherited = (names: string, initial: string, accepts?: string): void => define(names, initial, accepts, true);
const onSides = (pattern: string): string => SIDES.map((side) => pattern.replace('*', side)).join(' ');
const LENGTH = '<length> <percentage>';
const SIZE = `${LENGTH} min-content max-content fit-content stretch -webkit-fill-available -webkit-fit-content`;
const POSITIONS = 'normal stretch center start end flex-start flex-end left right baseline';

define('width height min-width min-height', 'auto', SIZE);
define('max-width max-height', 'none', SIZE);
define('flex-basis', 'auto', `${SIZE} content`);
define(onSides('*'), 'auto', `${LENGTH} <negative>`);
define(onSides('margin-*'), '0px', `${LENGTH} <negative> auto`);
define(onSides('padding-*'), '0px', LENGTH);
define(onSides('border-*-width'), 'medium', '<length> thin thick');
define(onSides('border-*-style'), 'none', 'hidden dotted dashed solid double groove ridge inset outset');
define(onSides('border-*-color'), 'currentcolor');
define('box-sizing', 'content-box', 'border-box');
define(
  'display',
  'inline',
  `none contents block flow-root inline-block list-item flex inline-flex grid inline-grid -webkit-box table inline-table
   table-row-group table-header-group table-footer-group table-row table-cell table-caption table-column table-column-group`,
);
define('position', 'static', 'relative absolute fixed sticky');
define('float', 'none', 'left right');
define('clear', 'none', 'left right both');
define('overflow-x overflow-y', 'visible', 'hidden clip scroll auto');
define('z-index', 'auto', '<number> <negative>');
define('flex-direction', 'row', 'row-reverse column column-reverse');
define('flex-wrap', 'nowrap', 'wrap wrap-reverse');
define('flex-grow', '0', '<number>');
define('flex-shrink opacity', '1', '<number> <percentage>');
define('order', '0', '<number> <negative>');
define('row-gap column-gap', 'normal', LENGTH);
define('align-content justify-content', 'normal', `${POSITIONS} space-between space-around space-evenly`);
define('align-items justify-items', 'normal', `${POSITIONS} self-start self-end`);
define('align-self justify-self', 'auto', `${POSITIONS} self-start self-end`);
define('vertical-align', 'baseline', `${LENGTH} <negative> top middle bottom text-top text-bottom sub super`);
define('grid-template-rows grid-template-columns grid-template-areas', 'none');
define('grid-auto-rows grid-auto-columns grid-row-start grid-row-end grid-column-start grid-column-end', 'auto');
define('grid-auto-flow', 'row');
define('aspect-ratio column-count column-width will-change touch-action user-select table-layout', 'auto');
define(
  'transform translate rotate scale perspective filter backdrop-filter contain background-image animation-name',
  'none',
);
define('transform-origin object-position', '50% 50%');
define('content container-type mix-blend-mode', 'normal');
define('object-fit', 'fill');
define('zoom', '1');
define('background-color', 'rgba(0, 0, 0, 0)');
define('transition-duration transition-delay animation-duration animation-delay', '0s');
inherited('font-size', 'medium', `${LENGTH} xx-small x-small small large x-large xx-large xxx-large smaller larger`);
inherited('font-family', '"Times New Roman"');
inherited('font-weight', '400', '<number> normal bold bolder lighter');
inherited('font-style font-variant font-stretch word-break overflow-wrap', 'normal');
inherited('line-height', 'normal', `${LENGTH} <number>`);
inherited('letter-spacing word-spacing', 'normal', '<length> <negative>');
inherited('text-indent', '0px', `${LENGTH} <negative>`);
inherited('text-align', 'start', 'end left right center justify -webkit-center');
inherited('text-transform', 'none');
inherited('white-space', 'normal', 'nowrap pre pre-wrap pre-line break-spaces');
inherited('visibility', 'visible', 'hidden collapse');
inherited('direction', 'ltr', 'rtl');
inherited('writing-mode', 'horizontal-tb');
inherited('border-spacing', '0px');
inherited('border-collapse', 'separate', 'collapse');
inherited('pointer-events cursor image-rendering', 'auto');
inherited('color', 'rgb(0, 0, 0)');
inherited('text-shadow', 'none');
inherited('paint-order', 'normal');
inherited('-webkit-text-fill-color -webkit-text-stroke-color', 'currentcolor');
inherited('-webkit-text-stroke-width', '0px', '<length>');

/** Chromium has these too. They change no box, so we keep their values as they are written. */
export const OTHER_PROPERTIES = new Set(
  `accent-color animation animation-composition animation-direction animation-fill-mode animation-iteration-count
  animation-play-state animation-timing-function appearance backface-visibility background-attachment
  background-blend-mode background-clip background-origin background-position background-position-x
  background-position-y background-repeat background-size border-bottom-left-radius border-bottom-right-radius
  border-image border-radius border-top-left-radius border-top-right-radius box-shadow break-after break-before
  break-inside caption-side caret-color clip clip-path color-scheme columns container container-name
  contain-intrinsic-size content-visibility counter-increment counter-reset dominant-baseline empty-cells fill
  fill-opacity fill-rule font-feature-settings font-kerning font-optical-sizing font-variant-numeric
  font-variation-settings forced-color-adjust hyphens isolation list-style list-style-image list-style-position
  list-style-type mask mask-image mask-position mask-repeat mask-size outline outline-color outline-offset
  outline-style outline-width overflow-anchor overscroll-behavior overscroll-behavior-x overscroll-behavior-y
  perspective-origin quotes resize scroll-behavior scroll-margin scroll-padding scroll-snap-align
  scroll-snap-type scrollbar-color scrollbar-gutter scrollbar-width shape-rendering stop-color stop-opacity stroke
  stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-opacity stroke-width tab-size text-anchor
  text-decoration text-decoration-color text-decoration-line text-decoration-style text-overflow text-rendering
  text-size-adjust text-underline-offset text-wrap transform-box transform-style transition
  transition-property transition-timing-function unicode-bidi -webkit-font-smoothing
  -webkit-tap-highlight-color -webkit-line-clamp -webkit-user-drag`.split(/\s+/),
);

/** Other spellings of a keyword. Alignment that is `safe` differs only where content overflows. */
const SYNONYMS = new Map([
  ['-webkit-flex', 'flex'],
  ['-webkit-inline-flex', 'inline-flex'],
  ['block flow', 'block'],
  ['block flow-root', 'flow-root'],
  ['inline flow-root', 'inline-block'],
  ['block flex', 'flex'],
  ['inline flex', 'inline-flex'],
  ['block grid', 'grid'],
  ['inline grid', 'inline-grid'],
  ['overlay', 'auto'],
  ['inline-start', 'left'],
  ['inline-end', 'right'],
]);
const ANY_UNITS = initialUnits({ width: 1, height: 1 });

/** The value in its usual spelling, or undefined if it is invalid. In quirks mode a plain number may mean pixels. */
export function checkedValue(name: string, terms: Term[], allowsPlainLengths: boolean): string | undefined {
  const { accepts } = PROPERTIES.get(name)!;
  if (terms.length === 0) return undefined;
  if (accepts === undefined) return textOf(terms);
  if (terms.every(({ type }) => type === 'ident')) {
    const words = textOf(terms)
      .toLowerCase()
      .replace(/^(safe|unsafe|first|last) /, '');
    const keyword = SYNONYMS.get(words) ?? words;
    return accepts.has(keyword) ? keyword : undefined;
  }
  const [term] = terms;
  const quantity = terms.length === 1 ? quantityOf(term, ANY_UNITS) : undefined;
  if (quantity === undefined || (term.value < 0 && !accepts.has('<negative>'))) return undefined;
  const text = term.type === 'number' ? `${term.value}${term.unit}` : term.text;
  if (accepts.has(quantity.hasPercentage ? '<percentage>' : `<${quantity.kind}>`)) return text;
  const isPlain = term.type === 'number' && term.unit === '' && (term.value === 0 || allowsPlainLengths);
  return isPlain && accepts.has('<length>') ? `${text}px` : undefined;
}
