// A picture that can be zoomed and dragged, in which a pixel is picked with the pointer or the arrow keys.
import type { Pixel } from '../../../rasterizer/trace.ts';
import { element } from '../../../support/html/dom.ts';
import { box } from './widgets.ts';

/** In CSS pixels for each of the picture's. */
const MAX_SCALE = 160;
export const GRID_SCALE = 10;
const DRAG_THRESHOLD = 4;
const ARROWS: Partial<Record<string, Pixel>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Left, bottom, right and top, in window coordinates. */
export type Extent = [left: number, bottom: number, right: number, top: number];

/** What an overlay draws with. */
export interface Lens {
  readonly pen: CanvasRenderingContext2D;
  readonly scale: number;
  /** The whole pixels that are on view. */
  readonly visible: Extent;
  /** From window coordinates to the canvas's. */
  at(x: number, y: number): [x: number, y: number];
}

export class Viewer {
  readonly element: HTMLElement;
  onHover: (pixel: Pixel | null) => void = () => undefined;
  private readonly canvas: HTMLCanvasElement;
  private image: HTMLCanvasElement | null = null;
  private overlay: (lens: Lens) => void = () => undefined;
  private pixel: Pixel | null = null;
  private scale = 1;
  private centre: Pixel = [0, 0];
  /** Until the user zooms or drags, the view follows this as the canvas changes size. */
  private framed: { extent: Extent | null; leastScale: number; focus: Pixel | null } | null = null;
  private isDirty = false;

  constructor(
    id: string,
    label: string,
    private readonly onPick: (pixel: Pixel) => void,
  ) {
    const canvas = (this.canvas = element('canvas', { id, tabIndex: 0, role: 'application', ariaLabel: label }));
    this.element = box('viewer', canvas);
    new ResizeObserver(() => this.redraw()).observe(this.element);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(2 ** (-Math.sign(event.deltaY) / 2), this.pointOf(event));
    };
    canvas.onpointerdown = (down) => this.press(down);
    canvas.addEventListener('pointermove', (event) => this.onHover(this.pixelOf(event)));
    canvas.onpointerleave = () => this.onHover(null);
    canvas.onkeydown = (event) => this.key(event);
  }

  /** `image` is upright, with one pixel for each of the framebuffer's. */
  show(image: HTMLCanvasElement | null, overlay: (lens: Lens) => void, pixel: Pixel | null): void {
    if (image?.width !== this.image?.width || image?.height !== this.image?.height) this.frame();
    const hasMoved = pixel !== null && String(pixel) !== String(this.pixel);
    Object.assign(this, { image, overlay, pixel });
    if (hasMoved && this.framed?.extent !== null && !this.isOnView(pixel)) this.moveTo(pixel);
    this.redraw();
  }

  /** Fits an extent, or all of the picture. If that would be smaller than `leastScale`, it shows `focus` instead. */
  frame(extent: Extent | null = null, leastScale = 0, focus: Pixel | null = null): void {
    this.framed = { extent, leastScale, focus };
    this.redraw();
  }

  /** `around` stays where it is. By default that is the picked pixel, which moves to the middle. */
  zoom(factor: number, around?: Pixel): void {
    const scale = Math.min(Math.max(this.scale * factor, 1 / 64), MAX_SCALE);
    if (around === undefined) {
      this.scale = scale;
      return this.moveTo(this.pixel === null ? this.centre : [this.pixel[0] + 0.5, this.pixel[1] + 0.5]);
    }
    const [x, y] = around.map((value, i) => value + ((this.centre[i] - value) * this.scale) / scale);
    this.scale = scale;
    this.moveTo([x, y]);
  }

  private moveTo(centre: Pixel): void {
    this.centre = centre;
    this.framed = null;
    this.redraw();
  }

  private isOnView([x, y]: Pixel): boolean {
    const { clientWidth, clientHeight } = this.canvas;
    const isWithin = (offset: number, side: number): boolean => (Math.abs(offset) + 0.5) * this.scale <= side / 2;
    return isWithin(x + 0.5 - this.centre[0], clientWidth) && isWithin(y + 0.5 - this.centre[1], clientHeight);
  }

  private pointOf({ offsetX, offsetY }: MouseEvent): Pixel {
    const { clientWidth, clientHeight } = this.canvas;
    const [x, y] = this.centre;
    return [x + (offsetX - clientWidth / 2) / this.scale, y - (offsetY - clientHeight / 2) / this.scale];
  }

  private pixelOf(event: MouseEvent): Pixel | null {
    const [x, y] = this.pointOf(event).map(Math.floor);
    return this.image !== null && x >= 0 && y >= 0 && x < this.image.width && y < this.image.height ? [x, y] : null;
  }

  private press(down: PointerEvent): void {
    if (down.button !== 0) return;
    const { canvas } = this;
    const [x, y] = this.centre;
    let isDrag = false;
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = ({ clientX, clientY }) => {
      const [dx, dy] = [clientX - down.clientX, clientY - down.clientY];
      isDrag ||= Math.hypot(dx, dy) > DRAG_THRESHOLD;
      if (isDrag) this.moveTo([x - dx / this.scale, y + dy / this.scale]);
    };
    canvas.onpointerup = canvas.onpointercancel = (up) => {
      canvas.onpointermove = canvas.onpointerup = null;
      const pixel = isDrag || up.type !== 'pointerup' ? null : this.pixelOf(up);
      if (pixel !== null) this.onPick(pixel);
    };
  }

  key(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (this.image === null || event.altKey || (arrow === undefined && event.key !== 'Enter')) return;
    event.preventDefault();
    const stride = this.pixel === null ? 0 : event.shiftKey ? 10 : 1;
    const sides = [this.image.width, this.image.height];
    const [x, y] = (this.pixel ?? this.centre).map((value, i) =>
      Math.min(Math.max(Math.floor(value) + stride * (arrow?.[i] ?? 0), 0), sides[i] - 1),
    );
    this.onPick([x, y]);
  }

  private redraw(): void {
    if (this.isDirty) return;
    this.isDirty = true;
    requestAnimationFrame(() => {
      this.isDirty = false;
      this.paint();
    });
  }

  private fit({ width, height }: HTMLCanvasElement): void {
    if (this.framed === null) return;
    const { extent, leastScale, focus } = this.framed;
    const [left, bottom, right, top] = extent ?? [0, 0, width, height];
    const room = Math.min(
      (this.canvas.clientWidth - 16) / (right - left),
      (this.canvas.clientHeight - 16) / (top - bottom),
    );
    // A small picture is enlarged by a whole number, so that its pixels are all of one size.
    this.scale = Math.max(Math.min(room >= 3 ? Math.floor(room) : room, MAX_SCALE), leastScale);
    this.centre = room < leastScale && focus !== null ? focus : [(left + right) / 2, (bottom + top) / 2];
  }

  private paint(): void {
    const { canvas, image } = this;
    const { clientWidth, clientHeight } = canvas;
    [canvas.width, canvas.height] = [clientWidth, clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (image === null || clientWidth === 0) return;
    this.fit(image);
    const { scale, centre } = this;
    const pen = canvas.getContext('2d')!;
    const at: Lens['at'] = (x, y) => [
      clientWidth / 2 + (x - centre[0]) * scale,
      clientHeight / 2 - (y - centre[1]) * scale,
    ];
    const [halfWidth, halfHeight] = [clientWidth / 2 / scale, clientHeight / 2 / scale];
    const visible: Extent = [
      Math.max(Math.floor(centre[0] - halfWidth), 0),
      Math.max(Math.floor(centre[1] - halfHeight), 0),
      Math.min(Math.ceil(centre[0] + halfWidth), image.width),
      Math.min(Math.ceil(centre[1] + halfHeight), image.height),
    ];
    const lens = { pen, scale, visible, at };
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingEnabled = scale < 1;
    pen.drawImage(image, ...at(0, image.height), image.width * scale, image.height * scale);
    pen.strokeStyle = '#555c6e';
    pen.strokeRect(...at(0, image.height), image.width * scale, image.height * scale);
    if (scale >= GRID_SCALE) paintGrid(lens);
    this.overlay(lens);
    if (this.pixel !== null) paintCursor(lens, this.pixel);
  }
}

function paintGrid({ pen, at, visible: [left, bottom, right, top] }: Lens): void {
  pen.beginPath();
  for (let x = left; x <= right; x++) pen.rect(...at(x, top), 0, at(x, bottom)[1] - at(x, top)[1]);
  for (let y = bottom; y <= top; y++) pen.rect(...at(left, y), at(right, y)[0] - at(left, y)[0], 0);
  pen.strokeStyle = '#80808055';
  pen.stroke();
}

/** Black under white shows on any picture. */
function paintCursor({ pen, at, scale }: Lens, [x, y]: Pixel): void {
  const [middleX, middleY] = at(x + 0.5, y + 0.5);
  const half = Math.max(scale / 2, 5);
  for (const [color, width] of [['#000', 4] as const, ['#fff', 2] as const]) {
    Object.assign(pen, { strokeStyle: color, lineWidth: width });
    pen.strokeRect(middleX - half, middleY - half, 2 * half, 2 * half);
  }
}
