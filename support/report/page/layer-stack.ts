// Pictures on top of one another at one scale, with the chosen pixel and the small differences marked.
import { cellUnder, element } from '../../html/dom.ts';
import type { Area } from './differences.ts';
import type { Point } from './pixels.ts';
import { canvasOf, type Layer } from '../../html/scaling.ts';

/** In pixels of the screen. An area that is narrower or lower than this is easy to miss. */
const SMALL_AREA = 6;
const LONG_STEP = 10;
const STEPS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowDown: { x: 0, y: -1 },
  ArrowUp: { x: 0, y: 1 },
};

export class Frame {
  readonly root: HTMLElement;
  readonly canvases: HTMLCanvasElement[];
  readonly #cursor = element('div', { className: 'cursor' });
  readonly #size: Pick<Layer, 'width' | 'height'>;
  readonly #scale: number;
  #point: Point = { x: 0, y: 0 };

  constructor(layers: Layer[], scale: number, choose: (point: Point) => void) {
    const [{ width, height, label }] = layers;
    this.#size = { width, height };
    this.#scale = scale;
    this.canvases = layers.map((layer) => canvasOf(layer, scale));
    const ariaLabel = `${label}; the arrow keys move the zoom`;
    const properties = { className: 'frame', tabIndex: 0, role: 'application', ariaLabel };
    this.root = element('div', properties, ...this.canvases, this.#cursor);
    this.root.onpointerdown = this.root.onpointermove = (event) => {
      if (event.buttons === 1) choose(cellUnder(event, width, height));
    };
    this.root.onkeydown = (event) => {
      const step = STEPS[event.key];
      if (step === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      const length = event.shiftKey ? LONG_STEP : 1;
      choose({ x: this.#point.x + step.x * length, y: this.#point.y + step.y * length });
    };
  }

  mark(point: Point): void {
    const { x, y } = (this.#point = point);
    this.#cursor.hidden = x >= this.#size.width || y >= this.#size.height;
    this.#place(this.#cursor, { left: x + 0.5, bottom: y + 0.5 });
  }

  outline(areas: Area[]): void {
    for (const { left, right, bottom, top } of areas) {
      const [width, height] = [right + 1 - left, top + 1 - bottom];
      if (Math.min(width, height) * this.#scale >= SMALL_AREA) continue;
      const box = this.root.appendChild(element('div', { className: 'outline' }));
      this.#place(box, { left, bottom, width, height });
    }
  }

  /** The lengths are in pixels of the picture. */
  #place(target: HTMLElement, lengths: Record<string, number>): void {
    for (const [name, length] of Object.entries(lengths)) target.style.setProperty(name, `${length * this.#scale}px`);
  }
}
