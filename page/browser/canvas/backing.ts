// A browser's canvas with one of our contexts. For the browser it is a 2D canvas, on which we paint the frame on show.
import { MAX_IMAGE_SIZE } from '../../../rasterizer/hosted.ts';
import type { OpenContext } from '../../webgl/index.ts';
import type { WebGLSurface } from '../../webgl/surface.ts';
import type { Agent } from '../agent.ts';
import { isLinked, placeholderOf } from './placeholders.ts';
import { type Context2D, putBitmap } from './put-bitmap.ts';
import type { AnyCanvas } from './registry.ts';

export class CanvasBacking {
  readonly context: object;
  readonly surface: WebGLSurface;
  /** Whether the 2D context lacks the frame on show. */
  isStale = true;
  /** Whether the browser has cleared the 2D context, as it does when a side is set. */
  isWiped = false;
  readonly #attributes: MutationObserver | undefined;

  constructor(
    readonly agent: Agent,
    readonly canvas: AnyCanvas,
    readonly version: 1 | 2,
    { context, surface }: OpenContext,
    private readonly screen: Context2D,
  ) {
    this.context = context;
    this.surface = surface;
    if (!('ownerDocument' in canvas)) return;
    this.#attributes = new agent.global.MutationObserver(() => this.followSize());
    this.#attributes.observe(canvas, { attributeFilter: ['width', 'height'] });
  }

  /** The element that shows its picture, if that is in this window. */
  get element(): HTMLCanvasElement | undefined {
    return 'ownerDocument' in this.canvas ? this.canvas : placeholderOf(this.canvas);
  }

  /** A browser neither shows nor clears a canvas that it does not paint. */
  get isPainted(): boolean {
    return this.element?.checkVisibility({ checkVisibilityCSS: true }) ?? isLinked(this.canvas);
  }

  /** An observer is told of a new attribute only after the script that set it, which may draw before then. */
  catchUpOnSize(): void {
    if ((this.#attributes?.takeRecords().length ?? 0) > 0) this.followSize();
  }

  /** To be called when a side has been set, even to the value that it had. */
  followSize(): void {
    this.#attributes?.takeRecords();
    this.isWiped = true;
    this.surface.resize(this.canvas.width, this.canvas.height);
    this.surface.listener.onChange!();
  }

  paint(): void {
    const { canvas, screen, surface } = this;
    const { width, height } = canvas;
    // A drawing buffer may be smaller than its canvas, but a 2D context of such a size cannot be had.
    if (width * height > 0 && Math.max(width, height) <= MAX_IMAGE_SIZE) {
      if (surface.hasDrawn && !surface.untapped.isContextLost()) putBitmap(this.agent, screen, surface.shownBitmap());
      else screen.clearRect(0, 0, width, height);
    }
    this.isStale = this.isWiped = false;
  }
}
