// The width and height of one box, from its properties, its ratio and its content: CSS Sizing 3 and 4.
import { snap, type Style } from '../cascade/style.ts';
import { type Box, type Edges, type Frame, type Layout, type Space, type Widths } from './box.ts';

export type Axis = 'width' | 'height';

const FRAMES = new WeakMap<Style, { base: number; usesBase: boolean; frame: Frame }>();
const RATIOS = new WeakMap<Style, { ratio: number | undefined; prefersNatural: boolean }>();
const STRETCH = /^(stretch|-webkit-fill-available)$/;

function edgesOf(widthOn: (side: keyof Edges) => number): Edges {
  return { top: widthOn('top'), right: widthOn('right'), bottom: widthOn('bottom'), left: widthOn('left') };
}

/** `base` is the containing block's width, to which percentages on all four sides refer. `auto` counts as zero. */
export function frameOf({ style }: Box, base = 0): Frame {
  const known = FRAMES.get(style);
  if (known !== undefined && (!known.usesBase || Object.is(known.base, base))) return known.frame;
  let usesBase = false;
  const lengthOf = (name: string): number => {
    usesBase ||= style.quantity(name)?.hasPercentage === true;
    return style.length(name, base) ?? 0;
  };
  const margin = edgesOf((side) => lengthOf(`margin-${side}`));
  const padding = edgesOf((side) => Math.max(0, lengthOf(`padding-${side}`)));
  const border = edgesOf((side) => style.borderWidth(side));
  const inner = edgesOf((side) => padding[side] + border[side]);
  const frame = { margin, border, padding, inner, width: inner.left + inner.right, height: inner.top + inner.bottom };
  FRAMES.set(style, { base, usesBase, frame });
  return frame;
}

/** All sizes that it takes and gives are of the border box. */
export class Sizing {
  readonly frame: Frame;
  /** Width over height. */
  readonly ratio: number | undefined;
  readonly #layout: Layout;
  readonly #box: Box;
  readonly #space: Space;
  readonly #isBorderBox: boolean;
  readonly #isRatioOfBorderBox: boolean;

  constructor(layout: Layout, box: Box, space: Space) {
    const { style } = box;
    if (!RATIOS.has(style)) {
      const value = style.get('aspect-ratio');
      const [width, height = 1] = value.match(/[\d.]+/g)?.map(Number) ?? [];
      RATIOS.set(style, {
        ratio: width > 0 && height > 0 ? width / height : undefined,
        prefersNatural: value.includes('auto'),
      });
    }
    const { ratio, prefersNatural } = RATIOS.get(style)!;
    const natural = box.kind === 'replaced' ? layout.naturalSizeOf(box).ratio : undefined;
    this.#layout = layout;
    this.#box = box;
    this.#space = space;
    this.#isBorderBox = style.get('box-sizing') === 'border-box';
    this.#isRatioOfBorderBox = this.#isBorderBox && !prefersNatural && ratio !== undefined;
    this.frame = frameOf(box, space.width);
    this.ratio = prefersNatural ? (natural ?? ratio) : (ratio ?? natural);
  }

  /** The size that a property such as `min-width` gives, or undefined if it gives none. */
  specified(name: string, axis: Axis): number | undefined {
    const { style } = this.#box;
    const hasNoBase = this.#space.isHeightBorrowed && this.#box.kind === 'replaced' && name.endsWith('-height');
    const length = style.length(name, hasNoBase ? undefined : this.#space[axis]);
    const frame = this.frame[axis];
    if (length !== undefined) return Math.max(frame, this.#isBorderBox ? length : length + frame);
    const keyword = style.get(name);
    if (STRETCH.test(keyword)) return this.#stretched(axis);
    if (axis === 'height' || !keyword.endsWith('-content')) return undefined;
    const widths = this.intrinsicWidths();
    return keyword === 'min-content' ? widths.min : keyword === 'max-content' ? widths.max : this.#fitted(widths);
  }

  least(axis: Axis): number {
    return this.specified(`min-${axis}`, axis) ?? this.frame[axis];
  }

  most(axis: Axis): number {
    return this.specified(`max-${axis}`, axis) ?? Infinity;
  }

  clamp(axis: Axis, size: number): number {
    return Math.max(this.least(axis), Math.min(size, this.most(axis)));
  }

  /** The size if it is known without the content or the ratio. */
  definite(axis: Axis): number | undefined {
    if (axis === 'height' && this.#space.ignoresHeight) return undefined;
    const fixed = axis === 'width' ? this.#space.fixedWidth : this.#space.fixedHeight;
    const size = fixed ?? this.specified(axis, axis);
    return size === undefined ? undefined : (fixed ?? this.clamp(axis, size));
  }

  /** The size on `axis` that the ratio makes of a size on the other. */
  transferred(axis: Axis, other: number): number {
    if (other === Infinity) return other;
    const { width, height } = this.#isRatioOfBorderBox ? { width: 0, height: 0 } : this.frame;
    const size =
      axis === 'width' ? snap((other - height) * this.ratio!) + width : snap((other - width) / this.ratio!) + height;
    return Math.max(size, this.frame[axis]);
  }

  /** Limits on the other axis hold for this one too, by way of the ratio. */
  clampByRatio(axis: Axis, size: number): number {
    if (this.ratio === undefined) return size;
    const other = axis === 'width' ? 'height' : 'width';
    return Math.max(
      this.transferred(axis, this.least(other)),
      Math.min(size, this.transferred(axis, this.most(other))),
    );
  }

  /** Whatever the width properties say. */
  intrinsicWidths(): Widths {
    const height = this.definite('height');
    if (this.ratio !== undefined && height !== undefined) {
      const width = this.transferred('width', height);
      return { min: width, max: width };
    }
    const { min, max } = this.#box.kind === 'replaced' ? this.#naturalWidths() : this.#contentWidths(height);
    return { min: this.clampByRatio('width', min), max: this.clampByRatio('width', max) };
  }

  /** The min-content width, or more if a ratio gives less than the content needs. */
  leastForContent(): number {
    const { min } = this.intrinsicWidths();
    const height = this.definite('height');
    return this.keepsContent('width') && height !== undefined ? Math.max(min, this.#contentWidths(height).min) : min;
  }

  /** What the margin box adds to the intrinsic widths of its parent. */
  contribution(): Widths {
    const { style, kind } = this.#box;
    const margins = this.frame.margin.left + this.frame.margin.right;
    const width = style.get('width').endsWith('fit-content') ? undefined : this.definite('width');
    const { min, max } = width === undefined ? this.intrinsicWidths() : { min: width, max: width };
    const canShrink = kind === 'replaced' && ['width', 'max-width'].some((name) => style.quantity(name)?.hasPercentage);
    return { min: this.clamp('width', canShrink ? 0 : min) + margins, max: this.clamp('width', max) + margins };
  }

  width(): number {
    const { kind, element } = this.#box;
    const definite = this.definite('width');
    if (kind === 'table' && this.#space.fixedWidth === undefined) {
      const widths = this.intrinsicWidths();
      return Math.max(widths.min, definite ?? this.clamp('width', this.#fitted(widths)));
    }
    if (definite !== undefined) return definite;
    const height = this.ratio === undefined ? undefined : this.definite('height');
    if (height !== undefined) {
      const content = this.keepsContent('width') ? this.#contentWidths(height).min : 0;
      return this.clamp('width', Math.max(this.transferred('width', height), content));
    }
    const shrinks = this.#space.shrinks || kind === 'replaced' || element?.localName === 'button';
    return this.clamp(
      'width',
      shrinks ? this.#fitted(this.intrinsicWidths()) : this.clampByRatio('width', this.#stretched('width') ?? 0),
    );
  }

  /** Undefined if the content decides it. */
  height(width: number): number | undefined {
    const definite = this.definite('height');
    if (definite !== undefined) return definite;
    if (this.ratio !== undefined) {
      const natural = this.#box.kind === 'replaced' ? this.#layout.naturalSizeOf(this.#box).width : undefined;
      const isFree = natural !== undefined && this.definite('width') === undefined && !this.#space.ignoresHeight;
      // Going by way of a rounded width would lose a 64th of a limit on the height.
      const from = isFree ? this.clamp('width', natural + this.frame.width) : width;
      return this.clampHeight(this.transferred('height', from));
    }
    if (this.#box.kind !== 'replaced') return undefined;
    return this.clampHeight(this.#layout.naturalSizeOf(this.#box).height! + this.frame.height);
  }

  clampHeight(height: number): number {
    return this.#space.ignoresHeight ? height : this.clamp('height', height);
  }

  /** Whether a size that the ratio gave grows until the content fits. */
  keepsContent(axis: Axis): boolean {
    const { kind, scrolls, style } = this.#box;
    return (
      this.ratio !== undefined &&
      kind !== 'replaced' &&
      !scrolls &&
      [axis, `min-${axis}`].every((name) => style.get(name) === 'auto')
    );
  }

  #naturalWidths(): Widths {
    const natural = this.#layout.naturalSizeOf(this.#box).width;
    const width = natural === undefined ? (this.#stretched('width') ?? this.frame.width) : natural + this.frame.width;
    return { min: width, max: width };
  }

  #contentWidths(height: number | undefined): Widths {
    const { frame } = this;
    const passesBase = this.#box.element === undefined || this.#layout.isQuirks;
    const base = height === undefined ? (passesBase ? this.#space.height : undefined) : height - frame.height;
    const { min, max } = this.#layout.contentWidthsOf(this.#box, base);
    return { min: min + frame.width, max: Math.max(min, max) + frame.width };
  }

  #stretched(axis: Axis): number | undefined {
    const { margin } = this.frame;
    const room = axis === 'width' ? (this.#space.available ?? this.#space.width) : this.#space.height;
    if (room === undefined) return undefined;
    return Math.max(
      this.frame[axis],
      room - (axis === 'width' ? margin.left + margin.right : margin.top + margin.bottom),
    );
  }

  #fitted({ min, max }: Widths): number {
    return min === max ? min : Math.max(min, Math.min(max, this.#stretched('width') ?? Infinity));
  }
}

export function contributionOf(layout: Layout, box: Box, heightBase: number | undefined): Widths {
  return new Sizing(layout, box, { width: undefined, height: heightBase }).contribution();
}

/** Where an alignment keyword puts a box in the free space: 0 is the start, and 1 the end. */
export function alignmentOf(keyword: string): number {
  return keyword.endsWith('center') ? 0.5 : /(end|right)$/.test(keyword) ? 1 : 0;
}

/** How far a margin box moves into the free space. `auto` margins take that before any alignment does. */
export function offsetIn(free: number, style: Style, axis: Axis, alignment: number): number {
  const [start, end] = autoMarginsOf(style, axis);
  if (start || end) return start ? snap(Math.max(0, free) / (end ? 2 : 1)) : 0;
  return alignment === 0 ? 0 : snap(free * alignment);
}

export function autoMarginsOf(style: Style, axis: Axis): boolean[] {
  return (axis === 'width' ? ['margin-left', 'margin-right'] : ['margin-top', 'margin-bottom']).map(
    (name) => style.get(name) === 'auto',
  );
}

/** The space before the first of `count` things, and between each two, for `justify-content` and `align-content`. */
export function distribute(keyword: string, free: number, count: number): { start: number; between: number } {
  if (!keyword.startsWith('space-'))
    return { start: alignmentOf(keyword) === 0 ? 0 : snap(free * alignmentOf(keyword)), between: 0 };
  const spare = Math.max(0, free);
  if (keyword === 'space-between') return { start: 0, between: count > 1 ? spare / (count - 1) : 0 };
  const between = spare / (keyword === 'space-around' ? count : count + 1);
  return { start: keyword === 'space-around' ? between / 2 : between, between };
}

/** `align-self` or `justify-self`, or what the container gives in its place. */
export function selfAlignment(item: Box, container: Box, prefix: 'align' | 'justify'): string {
  const own = item.style.get(`${prefix}-self`);
  return own === 'auto' ? container.style.get(`${prefix}-items`) : own;
}
