// A picture viewer that can be zoomed and dragged, and drawn over.
import type { Pixel } from '../../../rasterizer/trace.ts';
import { type Bitmap, clampTo, isInside, type Point, type Size } from '../../../support/html/bitmap.ts';
import { box, element } from '../../../support/html/dom.ts';
import { PictureViewer } from '../../../support/html/picture-viewer.ts';
import type { Zoom } from '../view-state.ts';

/** In CSS pixels for each of the picture's. */
const MIN_SCALE = 1 / 64;
const MAX_SCALE = 160;
export const GRID_SCALE = 10;
/** In CSS pixels. */
const DRAG_THRESHOLD = 4;
const MARGIN = 8;

/** Left, bottom, right and top, in window coordinates. */
export type Extent = [left: number, bottom: number, right: number, top: number];

/** What an overlay draws with. */
export interface OverlayContext {
  readonly context: CanvasRenderingContext2D;
  readonly scale: number;
  /** The whole pixels that are on view. */
  readonly visible: Extent;
  /** From window coordinates to the canvas's. */
  at(x: number, y: number): [x: number, y: number];
}

export class PanZoomViewer extends PictureViewer {
  readonly element: HTMLElement;
  onHover: (pixel: Pixel | null) => void = () => undefined;
  /** Is told whenever the view stops fitting, or moves on from there. */
  onMove: (zoom: Zoom) => void = () => undefined;
  private image: Bitmap | null = null;
  private paintOverlay: (overlay: OverlayContext) => void = () => undefined;
  /** The point of the picture that is in the middle of the frame. */
  private centre: Point = { x: 0, y: 0 };
  /** Until the user zooms or drags, the view follows this as the frame changes size. */
  private fitted: { extent: Extent | null; leastScale: number; focus: Pixel | null } | null = null;
  private isDirty = false;

  constructor(
    id: string,
    label: string,
    private readonly onPick: (pixel: Pixel) => void,
  ) {
    super(label, [element('canvas', { id })]);
    const { frame } = this;
    frame.id = `${id}-frame`;
    this.element = box('viewer', frame);
    new ResizeObserver(() => this.redraw()).observe(this.element);
    frame.onwheel = (event) => {
      event.preventDefault();
      this.zoom(2 ** (-Math.sign(event.deltaY) / 2), this.pointUnder(event));
    };
    frame.onpointerdown = (down) => this.press(down);
    frame.addEventListener('pointermove', (event) => this.onHover(this.pixelInImage(event)));
    frame.onpointerleave = () => this.onHover(null);
  }

  /** `image` has one pixel for each of the framebuffer's. */
  show(image: Bitmap | null, paintOverlay: (overlay: OverlayContext) => void, pixel: Pixel | null): void {
    if (image?.width !== this.image?.width || image?.height !== this.image?.height) this.fit();
    const isFirst = this.image === null;
    const picked = pixel && { x: pixel[0], y: pixel[1] };
    const hasMoved = picked !== null && (picked.x !== this.picked?.x || picked.y !== this.picked.y);
    Object.assign(this, { image, paintOverlay, picked });
    if (hasMoved && !isFirst && this.fitted?.extent !== null && !this.isOnView(picked)) this.moveTo(picked);
    this.redraw();
  }

  /** Fits an extent, or all of the picture. If that would be smaller than `leastScale`, it shows `focus` instead. */
  fit(extent: Extent | null = null, leastScale = 0, focus: Pixel | null = null): void {
    this.fitted = { extent, leastScale, focus };
    this.redraw();
  }

  /** Null fits all of the picture. */
  setZoom(zoom: Zoom | null): void {
    if (zoom === null) return this.fit();
    this.scale = Math.min(Math.max(zoom[0], MIN_SCALE), MAX_SCALE);
    Object.assign(this, { centre: { x: zoom[1], y: zoom[2] }, fitted: null });
    this.redraw();
  }

  /** `around` stays where it is. By default that is the picked pixel, which moves to the middle. */
  zoom(factor: number, around?: Point): void {
    const { centre, picked, scale } = this;
    this.scale = Math.min(Math.max(scale * factor, MIN_SCALE), MAX_SCALE);
    if (around === undefined) return this.moveTo(picked === null ? centre : { x: picked.x + 0.5, y: picked.y + 0.5 });
    const ratio = scale / this.scale;
    this.moveTo({ x: around.x + (centre.x - around.x) * ratio, y: around.y + (centre.y - around.y) * ratio });
  }

  override handleKey(event: KeyboardEvent): void {
    if (this.image === null) return;
    if (event.key !== 'Enter' || event.altKey) return super.handleKey(event);
    event.preventDefault();
    this.pick(this.picked ?? this.middlePixel());
  }

  protected pick(pixel: Point): void {
    const { x, y } = clampTo(this.image!, pixel);
    this.onPick([x, y]);
  }

  private moveTo(centre: Point): void {
    this.centre = centre;
    this.fitted = null;
    this.onMove(
      [this.scale, centre.x, centre.y].map((value) => Number(value.toPrecision(6))) as [number, number, number],
    );
    this.redraw();
  }

  private isOnView({ x, y }: Point): boolean {
    const { clientWidth, clientHeight } = this.frame;
    const isWithin = (offset: number, side: number): boolean => (Math.abs(offset) + 0.5) * this.scale <= side / 2;
    return isWithin(x + 0.5 - this.centre.x, clientWidth) && isWithin(y + 0.5 - this.centre.y, clientHeight);
  }

  private pixelInImage(event: MouseEvent): Pixel | null {
    const pixel = this.pixelUnder(event);
    return this.image !== null && isInside(this.image, pixel) ? [pixel.x, pixel.y] : null;
  }

  private press(down: PointerEvent): void {
    if (down.button !== 0) return;
    const { frame } = this;
    const { x, y } = this.centre;
    let isDrag = false;
    frame.setPointerCapture(down.pointerId);
    frame.onpointermove = ({ clientX, clientY }) => {
      const [dx, dy] = [clientX - down.clientX, clientY - down.clientY];
      isDrag ||= Math.hypot(dx, dy) > DRAG_THRESHOLD;
      if (isDrag) this.moveTo({ x: x - dx / this.scale, y: y + dy / this.scale });
    };
    frame.onpointerup = frame.onpointercancel = (up) => {
      frame.onpointermove = frame.onpointerup = null;
      const pixel = isDrag || up.type !== 'pointerup' ? null : this.pixelInImage(up);
      if (pixel !== null) this.onPick(pixel);
    };
  }

  private redraw(): void {
    if (this.isDirty) return;
    this.isDirty = true;
    requestAnimationFrame(() => {
      this.isDirty = false;
      this.paint();
    });
  }

  /** Works out the scale and the origin for the frame's present size. */
  private layOut({ width, height }: Size): void {
    const { clientWidth, clientHeight } = this.frame;
    if (this.fitted !== null) {
      const { extent, leastScale, focus } = this.fitted;
      const [left, bottom, right, top] = extent ?? [0, 0, width, height];
      const room = Math.min((clientWidth - 2 * MARGIN) / (right - left), (clientHeight - 2 * MARGIN) / (top - bottom));
      // A small picture is enlarged by a whole number, so that its pixels are all of one size.
      this.scale = Math.max(Math.min(room >= 3 ? Math.floor(room) : room, MAX_SCALE), leastScale);
      const [x, y] = room < leastScale && focus !== null ? focus : [(left + right) / 2, (bottom + top) / 2];
      this.centre = { x, y };
    }
    const { centre, scale } = this;
    this.origin = { x: clientWidth / 2 - centre.x * scale, y: clientHeight / 2 - centre.y * scale };
  }

  private paint(): void {
    const { image } = this;
    const [canvas] = this.canvases;
    const { clientWidth, clientHeight } = this.frame;
    [canvas.width, canvas.height] = [clientWidth, clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (image === null || canvas.width === 0 || canvas.height === 0) return this.showCursor(false);
    this.layOut(image);
    this.draw(canvas, image, devicePixelRatio);
    this.showCursor(true);

    const { scale, origin } = this;
    const context = canvas.getContext('2d')!;
    const at: OverlayContext['at'] = (x, y) => [origin.x + x * scale, clientHeight - origin.y - y * scale];
    const [low, high] = [this.toPicture(0, 0), this.toPicture(clientWidth, clientHeight)];
    const visible: Extent = [
      Math.max(Math.floor(low.x), 0),
      Math.max(Math.floor(low.y), 0),
      Math.min(Math.ceil(high.x), image.width),
      Math.min(Math.ceil(high.y), image.height),
    ];
    const overlay = { context, scale, visible, at };
    context.scale(devicePixelRatio, devicePixelRatio);
    context.strokeStyle = '#555c6e';
    context.strokeRect(...at(0, image.height), image.width * scale, image.height * scale);
    if (scale >= GRID_SCALE) paintGrid(overlay);
    this.paintOverlay(overlay);
  }
}

function paintGrid({ context, at, visible: [left, bottom, right, top] }: OverlayContext): void {
  context.beginPath();
  for (let x = left; x <= right; x++) context.rect(...at(x, top), 0, at(x, bottom)[1] - at(x, top)[1]);
  for (let y = bottom; y <= top; y++) context.rect(...at(left, y), at(right, y)[0] - at(left, y)[0], 0);
  context.strokeStyle = '#80808055';
  context.stroke();
}
