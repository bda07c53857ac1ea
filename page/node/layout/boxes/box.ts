// What layout takes and gives: boxes, the space that each is laid out in, and the fragments that result.
//
// Fonts take long to load, and most sizes do not depend on text. So a page is first laid out with NaN for each measure
// of text. Arithmetic carries NaN into just those results that depend on it, and only when one of these is read is the
// page laid out again with fonts. Code that branches on a size must therefore pass NaN on, with `unknownIfAny`.
import type { FontMetrics, Style } from '../cascade/style.ts';

export interface Text {
  readonly text: string;
  readonly style: Style;
}

/** What an image, a canvas or a control measures by itself. */
export interface NaturalSize {
  readonly width?: number;
  readonly height?: number;
  readonly ratio?: number;
  /** From the top of the content, for a control with text. */
  readonly baseline?: number;
}

export interface Box {
  /** A block holds only blocks, and `lines` only what is inline. Either may hold floats and boxes out of flow. */
  readonly kind: 'block' | 'lines' | 'inline' | 'break' | 'replaced' | 'flex' | 'grid' | 'table';
  /** Undefined for an anonymous box and a pseudo-element. */
  readonly element: Element | undefined;
  readonly style: Style;
  readonly children: (Box | Text)[];
  /** The root, and the body whose overflow is the viewport's, do not scroll themselves. */
  readonly scrolls: boolean;
}

export interface Edges {
  top: number;
  right: number;
  bottom: number;
  left: number;
}

export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The margin box of a float. */
export interface Float extends Rect {
  readonly side: string;
}

/** All sizes are of border boxes unless they say otherwise. */
export interface Space {
  /** Of the containing block, for percentages. They are undefined where they depend on the content. */
  readonly width: number | undefined;
  readonly height: number | undefined;
  /** In quirks mode, `height` may be that of a block further out. */
  readonly isHeightBorrowed?: boolean;
  /** The width that the margin box may take, if that is not `width`. */
  readonly available?: number;
  /** Sizes that the container has settled. */
  readonly fixedWidth?: number;
  readonly fixedHeight?: number;
  /** Percentages of the children do not refer to the height, although it is fixed. */
  readonly isHeightIndefinite?: boolean;
  /** Gives the height of the content, whatever the height properties say. */
  readonly ignoresHeight?: boolean;
  /** Whether an `auto` width fits the content, and does not fill the space. */
  readonly shrinks?: boolean;
  /** Only for a block that shares its parent's formatting context: the floats so far, seen from its corner. */
  readonly floats?: Float[];
}

/** Adjoining margins, which collapse into the largest positive one plus the most negative. */
export interface Margins {
  readonly positive: number;
  readonly negative: number;
}

export interface Placed {
  readonly fragment: Fragment;
  /** From the corner of the parent's border box. */
  readonly x: number;
  readonly y: number;
  /** A grid item's containing block, which is not its parent's content box. */
  readonly cells?: Pick<Space, 'width' | 'height'>;
}

/** A word or a space, on its line. */
export interface Word {
  readonly text: string;
  readonly style: Style;
  readonly x: number;
  readonly baseline: number;
  readonly width: number;
}

/** A box out of flow on its way up to its containing block. */
export interface Waiting {
  readonly box: Box;
  /** Where it would have been in the flow. */
  readonly area: Rect;
  /** Where in that area: 0 is the start, and 1 the end. */
  readonly alignX: number;
  readonly alignY: number;
}

/** What a formatting context gives back. Positions are from the corner of the content box. */
export interface Contents {
  height: number;
  children: Placed[];
  waiting: Waiting[];
  words?: Word[];
  firstBaseline?: number;
  lastBaseline?: number;
  /** The margins and floats of children that reach outside a block. */
  topMargins?: Margins;
  bottomMargins?: Margins;
  floats?: Float[];
  /** It has no line and no height, so its top and bottom margins adjoin. */
  isEmpty?: boolean;
}

export interface Frame {
  readonly margin: Edges;
  readonly border: Edges;
  readonly padding: Edges;
  /** Border and padding together, on each side and on each axis. */
  readonly inner: Edges;
  readonly width: number;
  readonly height: number;
}

/** A box that is laid out. Positions are from the corner of its border box. */
export interface Fragment extends Readonly<Contents> {
  readonly box: Box;
  readonly frame: Frame;
  readonly width: number;
}

/** The content box, as a formatting context gets it. */
export interface Interior {
  readonly width: number;
  /** Undefined if the content decides it, within `clampHeight`. */
  readonly height: number | undefined;
  /** What the children's percentages of height refer to. */
  readonly heightBase: number | undefined;
  clampHeight(height: number): number;
  /** These two are as in `Space`. */
  readonly isHeightBorrowed: boolean;
  readonly floats: Float[] | undefined;
  /** Whether margins of children collapse through its top and its bottom. */
  readonly isOpenAtTop: boolean;
  readonly isOpenAtBottom: boolean;
}

/** The min-content and max-content widths. */
export interface Widths {
  readonly min: number;
  readonly max: number;
}

/** How the formatting contexts reach their children, whatever kind those are. */
export interface Layout {
  readonly isQuirks: boolean;
  /** Quirks mode and the doctypes of HTML 4 and XHTML Transitional leave no gap under a canvas alone on its line. */
  readonly hasLineHeightQuirk: boolean;
  readonly measuresText: boolean;
  fragmentOf(box: Box, space: Space): Fragment;
  /** Of the content box. */
  contentWidthsOf(box: Box, heightBase: number | undefined): Widths;
  naturalSizeOf(box: Box): NaturalSize;
  metricsOf(style: Style): FontMetrics;
  widthOf(style: Style, text: string): number;
}

export function isBox(child: Box | Text): child is Box {
  return 'kind' in child;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** At least zero. */
export function largest(values: number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

/** NaN if any of the values is, and otherwise zero. It is added to results that a comparison of them has decided. */
export function unknownIfAny(values: number[]): number {
  return values.some(Number.isNaN) ? NaN : 0;
}

export function moved<Thing extends { x: number; y: number }>(thing: Thing, x: number, y: number): Thing {
  return { ...thing, x: thing.x + x, y: thing.y + y };
}

export function boundsOf(rects: Rect[]): Rect {
  const [x, y] = [Math.min(...rects.map((rect) => rect.x)), Math.min(...rects.map((rect) => rect.y))];
  const right = Math.max(...rects.map((rect) => rect.x + rect.width));
  return { x, y, width: right - x, height: Math.max(...rects.map((rect) => rect.y + rect.height)) - y };
}

/** The space of a child in a block or on a line. */
export function spaceIn({ width, heightBase, isHeightBorrowed }: Interior): Space {
  return { width, height: heightBase, isHeightBorrowed };
}

export function outerWidth({ width, frame: { margin } }: Fragment): number {
  return margin.left + width + margin.right;
}

export function outerHeight({ height, frame: { margin } }: Fragment): number {
  return margin.top + height + margin.bottom;
}
