// A picture on the screen, in which one pixel is picked with the pointer or the arrow keys, and marked.
// The review page lays pictures over one another in it, and the inspector adds zooming and dragging.
import type { Point } from './bitmap.ts';
import { box, element } from './dom.ts';
import { drawScaled, type Layer } from './scaling.ts';

/** In pixels of the picture, for an arrow key with Shift. */
const LONG_STEP = 10;
const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowDown: { x: 0, y: -1 },
  ArrowUp: { x: 0, y: 1 },
};

export abstract class PictureViewer {
  /** Takes the focus, and holds the canvases and the marks over them. */
  readonly frame: HTMLElement;
  /** In CSS pixels for each of the picture's. */
  protected scale = 1;
  /** The picture's bottom left corner, in CSS pixels from the frame's. */
  protected origin: Point = { x: 0, y: 0 };
  protected picked: Point | null = null;
  private readonly cursor = box('cursor');

  constructor(
    ariaLabel: string,
    readonly canvases: HTMLCanvasElement[],
  ) {
    const properties = { className: 'frame', tabIndex: 0, role: 'application', ariaLabel };
    this.frame = element('div', properties, ...canvases, this.cursor);
    this.frame.onkeydown = (event) => this.handleKey(event);
    this.cursor.hidden = true;
  }

  /** Called with the pixel that the user asks for, which may lie outside the picture. */
  protected abstract pick(pixel: Point): void;

  handleKey(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (arrow === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (this.picked === null) return this.pick(this.middlePixel());
    const length = event.shiftKey ? LONG_STEP : 1;
    this.pick({ x: this.picked.x + arrow.x * length, y: this.picked.y + arrow.y * length });
  }

  /** From CSS pixels in the frame to the picture's coordinates. */
  protected toPicture(x: number, y: number): Point {
    return { x: (x - this.origin.x) / this.scale, y: (y - this.origin.y) / this.scale };
  }

  protected pointUnder({ clientX, clientY }: MouseEvent): Point {
    const { left, bottom } = this.frame.getBoundingClientRect();
    return this.toPicture(clientX - left, bottom - clientY);
  }

  protected pixelUnder(event: MouseEvent): Point {
    return pixelAt(this.pointUnder(event));
  }

  protected middlePixel(): Point {
    return pixelAt(this.toPicture(this.frame.clientWidth / 2, this.frame.clientHeight / 2));
  }

  /** `pixelRatio` is the number of the canvas's pixels to a CSS pixel. */
  protected draw(canvas: HTMLCanvasElement, layer: Layer, pixelRatio = 1): void {
    const { x, y } = this.origin;
    drawScaled(canvas, layer, this.scale * pixelRatio, { x: x * pixelRatio, y: y * pixelRatio });
  }

  protected showCursor(isShown: boolean): void {
    this.cursor.hidden = !isShown || this.picked === null;
    if (this.picked !== null) this.position(this.cursor, this.picked.x, this.picked.y, 1, 1);
  }

  /** Lays an element over a rectangle of the picture's pixels. */
  protected position(mark: HTMLElement, left: number, bottom: number, width: number, height: number): void {
    const { scale, origin } = this;
    mark.style.left = `${origin.x + left * scale}px`;
    mark.style.bottom = `${origin.y + bottom * scale}px`;
    mark.style.width = `${width * scale}px`;
    mark.style.height = `${height * scale}px`;
  }
}

function pixelAt({ x, y }: Point): Point {
  return { x: Math.floor(x), y: Math.floor(y) };
}
