// Stacks blocks, and collapses their margins: CSS 2, sections 8.3.1 and 9.4.1.
import { isInFlow } from '../boxes/box-tree.ts';
import {
  type Box,
  type Contents,
  type Float,
  type Fragment,
  type Interior,
  type Layout,
  type Margins,
  moved,
  outerWidth,
  spaceIn,
  unknownIfAny,
  type Widths,
} from '../boxes/box.ts';
import { alignmentOf, contributionOf, frameOf, offsetIn, selfAlignment, Sizing } from '../boxes/sizing.ts';
import { findOpening, FloatRow, floatsBottom, placeFloat } from './floats.ts';

const NO_MARGINS: Margins = { positive: 0, negative: 0 };

function joined(margins: Margins, other: Margins | number | undefined = 0): Margins {
  const { positive, negative } = typeof other === 'number' ? { positive: other, negative: other } : other;
  return { positive: Math.max(margins.positive, positive), negative: Math.min(margins.negative, negative) };
}

const total = ({ positive, negative }: Margins): number => positive + negative;

/** A block's own margin, collapsed with those that reach it from inside. */
export function collapsed(own: number, inside: Margins | undefined): number {
  return total(joined(joined(NO_MARGINS, own), inside));
}

/** Whether floats and margins stay inside it, and others' floats outside. */
function isIndependent({ kind, style, scrolls, element }: Box): boolean {
  if ((kind !== 'block' && kind !== 'lines') || scrolls || !/^(block|list-item|inline)$/.test(style.display))
    return true;
  if (element?.localName === 'button' || element?.localName === 'fieldset') return true;
  return (
    /layout|paint|strict|content/.test(style.get('contain')) ||
    style.get('container-type') !== 'normal' ||
    style.get('align-content') !== 'normal'
  );
}

export function layOutBlocks(layout: Layout, box: Box, interior: Interior): Contents {
  const { width } = interior;
  const space = spaceIn(interior);
  const contents: Contents = { height: 0, children: [], waiting: [] };
  const floats = [...(interior.floats ?? [])];
  const dropsDefaultMargins = layout.isQuirks && /^(body|td|th)$/.test(box.element?.localName ?? '');
  /** The bottom of the last border box, and the margins since. */
  let bottom = 0;
  let margins = NO_MARGINS;
  let isFirst = true;
  const topAfter = (between: Margins): number => (isFirst && interior.isOpenAtTop ? 0 : bottom + total(between));

  for (const child of box.children as Box[]) {
    const { style } = child;
    if (style.isOutOfFlow) {
      contents.waiting.push({
        box: child,
        area: { x: 0, y: topAfter(margins), width, height: 0 },
        alignX: style.get('display').startsWith('inline') ? 0 : alignmentOf(selfAlignment(child, box, 'justify')),
        alignY: alignmentOf(style.get('align-self')),
      });
      continue;
    }
    if (!isInFlow(child)) {
      const fragment = layout.fragmentOf(child, { ...space, shrinks: true });
      contents.children.push(placeFloat(floats, width, topAfter(margins), fragment));
      continue;
    }
    const { margin } = frameOf(child, width);
    const justify = child.element === undefined ? 'normal' : selfAlignment(child, box, 'justify');
    const shrinks = justify !== 'normal' && justify !== 'stretch';
    const fills = justify === 'stretch' && style.get('width') === 'auto';
    const fixedWidth = fills
      ? new Sizing(layout, child, space).clamp('width', width - margin.left - margin.right)
      : undefined;
    const isAlone = isIndependent(child);
    const dropsTop = dropsDefaultMargins && isFirst && style.defaultMargins.includes('margin-top');
    const cleared = floatsBottom(floats, style.get('clear'));
    const layOutAt = (y: number): Fragment =>
      layout.fragmentOf(child, {
        ...space,
        shrinks,
        fixedWidth,
        floats: isAlone ? undefined : floats.map((float) => moved(float, -margin.left, -y)),
      });

    // Where the child starts depends on the margins inside it, and its lines on where it starts among the floats.
    let above = joined(margins, dropsTop ? 0 : margin.top);
    const guess = Math.max(topAfter(above), cleared);
    let fragment = layOutAt(guess);
    above = joined(above, fragment.topMargins);
    let y = Math.max(topAfter(above), cleared);
    if (floats.length > 0 && y !== guess) fragment = layOutAt(y);
    let room = { x: 0, width };
    if (isAlone && floats.length > 0) ({ fragment, y, ...room } = besideFloats(layout, fragment, floats, y, interior));

    const isCentered = box.style.get('text-align') === '-webkit-center' && outerWidth(fragment) < room.width;
    const alignment = isCentered ? 0.5 : alignmentOf(justify);
    const x = room.x + margin.left + offsetIn(room.width - outerWidth(fragment), style, 'width', alignment);
    contents.children.push({ fragment, x, y });
    floats.push(...(fragment.floats ?? []).map((float) => moved(float, x, y)));
    if (fragment.firstBaseline !== undefined) contents.firstBaseline ??= y + fragment.firstBaseline;
    if (child.scrolls && (child.kind === 'block' || child.kind === 'lines'))
      contents.lastBaseline = y + fragment.height + margin.bottom;
    else if (fragment.lastBaseline !== undefined) contents.lastBaseline = y + fragment.lastBaseline;

    const below = joined(joined(NO_MARGINS, margin.bottom), fragment.bottomMargins);
    const hasClearance = cleared !== -Infinity && !(cleared <= topAfter(above));
    if (fragment.isEmpty && !hasClearance) {
      margins = joined(above, dropsTop ? 0 : below);
      continue;
    }
    if (isFirst && interior.isOpenAtTop) contents.topMargins = hasClearance ? margins : above;
    isFirst = false;
    bottom = y + fragment.height;
    margins = below;
  }

  if (isFirst && interior.isOpenAtTop) contents.topMargins = margins;
  else if (interior.isOpenAtBottom) contents.bottomMargins = margins;
  else bottom += total(margins);
  contents.height = Math.max(0, bottom);
  contents.isEmpty = isFirst;
  return withFloats(contents, floats, interior);
}

/** A block with a formatting context of its own does not overlap floats. It narrows, or moves down. */
function besideFloats(
  layout: Layout,
  full: Fragment,
  floats: Float[],
  top: number,
  { width, heightBase: height }: Interior,
): { fragment: Fragment; x: number; y: number; width: number } {
  const { margin } = full.frame;
  const narrowest = layout.fragmentOf(full.box, { width, height, available: 0 }).width;
  const opening = findOpening(floats, width, top, narrowest, full.height);
  // Its margins may lie under the floats.
  const x = opening.x === 0 ? 0 : Math.max(0, opening.x - margin.left);
  const available =
    (opening.x + opening.width === width ? width : Math.min(width, opening.x + opening.width + margin.right)) - x;
  return {
    fragment: layout.fragmentOf(full.box, { width, height, available }),
    x,
    y: opening.y + unknownIfAny([x]),
    width: available,
  };
}

/** A formatting context grows to hold its floats. Any other block hands its new ones to its parent. */
export function withFloats(contents: Contents, floats: Float[], interior: Interior): Contents {
  if (interior.floats !== undefined) contents.floats = floats.slice(interior.floats.length);
  else contents.height = Math.max(contents.height, floatsBottom(floats, 'both'));
  return contents;
}

export function blockWidths(layout: Layout, box: Box, heightBase: number | undefined): Widths {
  const floats = new FloatRow();
  let [min, max] = [0, 0];
  for (const child of box.children as Box[]) {
    if (child.style.isOutOfFlow) continue;
    const widths = contributionOf(layout, child, heightBase);
    min = Math.max(min, widths.min);
    if (isInFlow(child)) floats.clear(isIndependent(child) ? child.style.get('clear') : 'both');
    else floats.add(child.style, widths.max);
    max = Math.max(max, floats.width + (isInFlow(child) ? widths.max : 0));
    if (isInFlow(child)) floats.clear('both');
  }
  return { min, max };
}
