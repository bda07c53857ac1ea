// Sizes and places a box that is out of flow, and shifts one that is relative: CSS Positioned Layout 3.
import {
  type Box,
  type Layout,
  moved,
  outerHeight,
  outerWidth,
  type Placed,
  type Rect,
  type Space,
  type Waiting,
} from '../boxes/box.ts';
import { alignmentOf, autoMarginsOf, type Axis, offsetIn, Sizing } from '../boxes/sizing.ts';
import { snap, type Style } from '../cascade/style.ts';

const TRANSFORMS = ['transform', 'translate', 'rotate', 'scale', 'perspective', 'filter', 'backdrop-filter'];

/** Whether a box is the containing block of descendants with this `position`. */
export function contains(style: Style, position: string): boolean {
  if (position === 'absolute' && style.get('position') !== 'static') return true;
  if (style.parent === undefined && style.get('transform') === 'none') return false;
  if (TRANSFORMS.some((name) => style.get(name) !== 'none')) return true;
  return (
    /transform|perspective|filter/.test(style.get('will-change')) ||
    /layout|paint|strict|content/.test(style.get('contain'))
  );
}

/** The part of the containing block that the insets leave on one axis, and where in it the box goes. */
interface Range {
  readonly start: number;
  readonly size: number;
  readonly alignment: number;
  readonly hasBothInsets: boolean;
  readonly stretches: boolean;
}

function rangeOf({ box: { style, kind }, area, alignX, alignY }: Waiting, block: Rect, axis: Axis): Range {
  const isX = axis === 'width';
  const whole = block[axis];
  const [start, end] = (isX ? ['left', 'right'] : ['top', 'bottom']).map((side) => style.length(side, whole));
  if (start !== undefined && end !== undefined) {
    const self = style.get(isX ? 'justify-self' : 'align-self');
    const fills = self === 'stretch' || (/^(auto|normal)$/.test(self) && kind !== 'replaced' && kind !== 'table');
    const size = Math.max(0, whole - start - end);
    return {
      start,
      size,
      alignment: alignmentOf(self),
      hasBothInsets: true,
      stretches: fills && style.get(axis) === 'auto',
    };
  }
  const free = { hasBothInsets: false, stretches: false };
  if (start !== undefined) return { start, size: whole - start, alignment: 0, ...free };
  if (end !== undefined) return { start: 0, size: whole - end, alignment: 1, ...free };
  const alignment = isX ? alignX : alignY;
  const point = (isX ? area.x - block.x : area.y - block.y) + (alignment === 0 ? 0 : area[axis] * alignment);
  const size = alignment === 0 ? whole - point : alignment === 1 ? point : 2 * Math.min(point, whole - point);
  return { start: point - (alignment === 0 ? 0 : size * alignment), size, alignment, ...free };
}

function startOf({ start, size, alignment, hasBothInsets }: Range, outer: number, style: Style, axis: Axis): number {
  if (!hasBothInsets) return start + (alignment === 0 ? 0 : snap((size - outer) * alignment));
  const [isStartAuto, isEndAuto] = autoMarginsOf(style, axis);
  // Unlike in the flow, `auto` margins may be negative here, except for two at the sides.
  if (isStartAuto && (!isEndAuto || axis === 'height')) return start + snap((size - outer) / (isEndAuto ? 2 : 1));
  return start + offsetIn(size - outer, style, axis, alignment);
}

/** `block` is the padding box of the containing block. */
export function placeOutOfFlow(layout: Layout, waiting: Waiting, block: Rect): Placed {
  const { box } = waiting;
  const [across, down] = [rangeOf(waiting, block, 'width'), rangeOf(waiting, block, 'height')];
  const space = { width: block.width, height: block.height, available: across.size, shrinks: !across.stretches };
  const sizing = new Sizing(layout, box, space);
  const { margin } = sizing.frame;
  const followsRatio = sizing.ratio !== undefined && (across.stretches || sizing.definite('width') !== undefined);
  const fixedHeight =
    down.stretches && !followsRatio ? sizing.clamp('height', down.size - margin.top - margin.bottom) : undefined;
  const fragment = layout.fragmentOf(box, { ...space, fixedHeight });
  const x = block.x + margin.left + startOf(across, outerWidth(fragment), box.style, 'width');
  return { fragment, x, y: block.y + margin.top + startOf(down, outerHeight(fragment), box.style, 'height') };
}

export function shiftedIfRelative(placed: Placed, block: Pick<Space, 'width' | 'height'>): Placed {
  const { style }: Box = placed.fragment.box;
  if (style.get('position') !== 'relative') return placed;
  const { width, height } = placed.cells ?? block;
  const x = style.length('left', width) ?? -(style.length('right', width) ?? 0);
  return moved(placed, x, style.length('top', height) ?? -(style.length('bottom', height) ?? 0));
}
