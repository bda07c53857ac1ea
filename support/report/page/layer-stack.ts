// A picture viewer with pictures on top of one another at one scale, and outlines around the small differences.
import { isInside, type Point, type Size } from '../../html/bitmap.ts';
import { box, element } from '../../html/dom.ts';
import { PictureViewer } from '../../html/picture-viewer.ts';
import { scaledSize } from '../../html/scaling.ts';
import type { Area } from './differences.ts';
import type { LabelledLayer } from './pixels.ts';

/** In pixels of the screen. An area that is narrower or lower than this is easy to miss. */
const SMALL_AREA = 6;

export class LayerStack extends PictureViewer {
  readonly #size: Size;

  constructor(
    layers: LabelledLayer[],
    scale: number,
    protected readonly pick: (pixel: Point) => void,
  ) {
    const canvases = layers.map((layer) => element('canvas', scaledSize(layer, scale)));
    super(`${layers[0].label}; the arrow keys move the zoom`, canvases);
    this.#size = layers[0];
    this.scale = scale;
    layers.forEach((layer, index) => this.draw(canvases[index], layer));
    this.frame.onpointerdown = this.frame.onpointermove = (event) => {
      if (event.buttons === 1) pick(this.pixelUnder(event));
    };
  }

  mark(pixel: Point): void {
    this.picked = pixel;
    this.showCursor(isInside(this.#size, pixel));
  }

  outline(areas: Area[]): void {
    for (const { left, right, bottom, top } of areas) {
      const [width, height] = [right + 1 - left, top + 1 - bottom];
      if (Math.min(width, height) * this.scale >= SMALL_AREA) continue;
      this.position(this.frame.appendChild(box('outline')), left, bottom, width, height);
    }
  }
}
