// All that stands behind one 2D context: its states, its current path and its surface.
import type { Size } from '../../canvas/renderer.ts';
import { type Color, parseColor } from '../../css/color.ts';
import { apply, isInvertible, keepsAxes } from '../../geometry/affine.ts';
import { type Bitmap, MAX_BITMAP_PIXELS, MAX_BITMAP_SIDE, transparentBitmap } from '../../../images/bitmap.ts';
import type { Realm } from '../../realm/realm.ts';
import { skia } from '../../skia/load.ts';
import { composite, type Shape } from './compositing.ts';
import { Outline } from './outline.ts';
import { DEFAULT_STATE, type State } from './state.ts';
import { type Command, Surface } from './surface.ts';

export type Rectangle = readonly [left: number, top: number, right: number, bottom: number];

export class Drawing {
  state = DEFAULT_STATE;
  saved: State[] = [];
  /** In the canvas's pixels. */
  path = new Outline();
  #surface: Surface;

  constructor(
    readonly realm: Realm,
    readonly canvas: object,
    size: Size,
    readonly settings: Required<
      Pick<CanvasRenderingContext2DSettings, 'alpha' | 'desynchronized' | 'willReadFrequently'>
    >,
  ) {
    this.#surface = new Surface({ width: size.width, height: size.height }, !settings.alpha);
  }

  get size(): Size {
    return this.#surface.size;
  }

  /** Undefined if the canvas has no pixels. Asking for that of one that is too large is a fault. */
  get surface(): Surface | undefined {
    const { width, height } = this.size;
    if (width === 0 || height === 0) return undefined;
    if (Math.max(width, height) <= MAX_BITMAP_SIDE && width * height <= MAX_BITMAP_PIXELS) return this.#surface;
    this.realm.environment.faults.add(
      `A 2D canvas of ${width}x${height} is too large, and stays empty. The limits are ${MAX_BITMAP_SIDE} pixels a ` +
        `side and ${MAX_BITMAP_PIXELS} in all. Make it smaller.`,
    );
    return undefined;
  }

  update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
  }

  reset({ width, height } = this.size): void {
    this.clear();
    this.#surface = new Surface({ width, height }, !this.settings.alpha);
    this.state = DEFAULT_STATE;
    this.saved = [];
    this.path = new Outline();
  }

  clear(): void {
    this.#surface.replace('blank');
  }

  /** A canvas that is too large reads as one transparent pixel. */
  read(): Bitmap {
    const isEmpty = this.size.width === 0 || this.size.height === 0;
    return this.surface?.read() ?? transparentBitmap(isEmpty ? this.size : { width: 1, height: 1 });
  }

  /** The style as it is now. */
  styleFor(use: 'fillStyle' | 'strokeStyle'): Pick<Shape, 'style' | 'isStroked'> {
    const style = this.state[use];
    return { style: 'current' in style ? style.current() : style, isStroked: use === 'strokeStyle' };
  }

  draw(shape: Shape, held: Pick<Command, 'bitmap' | 'numbers'> = {}): void {
    const { state } = this;
    if (!isInvertible(state.transform)) return;
    const mayLowerAlpha = !this.settings.alpha && state.globalCompositeOperation !== 'source-over';
    this.surface?.add({
      clip: state.clip,
      bitmap: shape.style !== undefined && 'bitmap' in shape.style ? shape.style.bitmap : held.bitmap,
      numbers: held.numbers,
      run(canvas, own) {
        composite(canvas, shape, state, own);
        if (mayLowerAlpha) canvas.drawColor(skia().BLACK, skia().BlendMode.DstOver);
      },
    });
  }

  /** Whether a rectangle, under the current transform and clip, covers every pixel. */
  isCoveredBy([left, top, right, bottom]: Rectangle): boolean {
    const { transform, clip } = this.state;
    if (clip !== undefined || !keepsAxes(transform)) return false;
    const corners = [apply(transform, left, top), apply(transform, right, bottom)];
    return [this.size.width, this.size.height].every((side, axis) => {
      const [one, other] = corners.map((corner) => corner[axis]);
      return Math.min(one, other) <= 0 && Math.max(one, other) >= side;
    });
  }

  /** A property of the canvas element's style. It is empty for a canvas that is not in a document. */
  styleOfCanvas(property: string): string {
    const element = this.canvas as Partial<Element>;
    if (element.isConnected !== true) return '';
    return this.realm.global.getComputedStyle(element as Element).getPropertyValue(property);
  }

  parseColor(css: string): Color | undefined {
    return parseColor(css, () => parseColor(this.styleOfCanvas('color'))?.text ?? 'black');
  }
}
