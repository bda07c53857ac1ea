// A WebGL canvas's drawing buffer, and the frame that the canvas shows.
//
// A browser clears the drawing buffer once it has shown it. As in Chromium, that waits until the buffer is next used.
// So the frame on show is still in the buffer when a picture is taken, and one that is replaced is never read.
import type { HostedCanvas } from '../../rasterizer/hosted.ts';
import type { Canvas } from '../../rasterizer/index.ts';
import { flipRows, type Image } from '../../support/image/image.ts';
import { type Bitmap, type ReadOptions, transparentBitmap } from '../images/bitmap.ts';
import { bitmapOfLevels } from '../images/levels.ts';
import type { Candidate } from './choose.ts';

/** Stands between a page and one of its contexts, as a frame capture does. */
export interface ContextTap {
  /** Gets the page's calls. Its `canvas` gets each change of size, and `present`. */
  readonly context: WebGL2RenderingContext;
}

/** What a surface tells the canvas that it belongs to. */
export interface SurfaceListener {
  /** Called by the first draw after each frame. */
  onDrawn(): void;
  /** Called whenever the frame on show may have changed. */
  onChange?(): void;
  /** Called before the drawing buffer is used, by when the canvas must have passed on any change of its size. */
  beforeUse?(): void;
}

/**
 * - `blank`: nothing has been drawn since the buffer was cleared.
 * - `drawn`: it holds what the next frame will show.
 * - `shown`: it holds what is on show, and counts as cleared.
 */
type BufferState = 'blank' | 'drawn' | 'shown';

const RGBA16F = 0x881a;

export class WebGLSurface {
  /** What the page's calls go to. */
  readonly gl: WebGL2RenderingContext;
  readonly isPremultiplied: boolean;
  /** Whether anything was ever drawn to the canvas. */
  hasDrawn = false;
  /** Whether its picture was ever handed to a script, which may have copied it. */
  wasRead = false;
  /** Why the context was last lost. */
  whyLost = '';
  readonly #isPreserved: boolean;
  #state: BufferState = 'blank';
  /** The frame on show, where the buffer had to be cleared before anything new was drawn. */
  #kept: Image | undefined;
  #bitmap: Bitmap | undefined;
  #storedBitmap: Bitmap | undefined;

  constructor(
    readonly canvas: HostedCanvas,
    readonly untapped: WebGL2RenderingContext,
    tap: ContextTap | undefined,
    readonly listener: SurfaceListener,
  ) {
    const { alpha, premultipliedAlpha, preserveDrawingBuffer } = untapped.getContextAttributes()!;
    this.gl = tap?.context ?? untapped;
    this.isPremultiplied = premultipliedAlpha === true || alpha === false;
    this.#isPreserved = preserveDrawingBuffer === true;
    canvas.addEventListener('webglcontextlost', (event) => {
      this.whyLost = (event as WebGLContextEvent).statusMessage;
      listener.onChange?.();
    });
    canvas.addEventListener('webglcontextrestored', () => this.#enter('blank'));
  }

  get isWaitingToShow(): boolean {
    return this.#state === 'drawn' && !this.#isPreserved;
  }

  /** Whether it shows nothing, as when it was resized after its last draw. */
  get isBlank(): boolean {
    return this.#state === 'blank' && this.#kept === undefined;
  }

  get status(): Omit<Candidate, 'isInDocument'> {
    const { canvas, hasDrawn, untapped } = this;
    return { area: canvas.width * canvas.height, hasDrawn, isLost: untapped.isContextLost() };
  }

  /** Comes before each call that writes to the draw framebuffer. */
  beforeDraw(): void {
    if (!this.canvas.usesDrawingBuffer('draw')) return;
    this.listener.beforeUse?.();
    this.#bitmap = this.#storedBitmap = undefined;
    if (this.#state === 'drawn') return this.listener.onChange?.();
    if (this.#state === 'shown') this.#tappedCanvas.present();
    this.#enter('drawn');
    this.hasDrawn = true;
    this.listener.onDrawn();
  }

  /** Comes before each call that reads from the read framebuffer. */
  beforeRead(): void {
    this.listener.beforeUse?.();
    if (this.#state !== 'shown' || !this.canvas.usesDrawingBuffer('read')) return;
    const frame = this.frame();
    this.#enter('blank', frame ?? undefined);
    this.#tappedCanvas.present();
  }

  /** A frame has shown the drawing buffer. */
  markShown(): void {
    if (this.isWaitingToShow) this.#state = 'shown';
  }

  resize(width: number, height: number): void {
    if (width === this.canvas.width && height === this.canvas.height) return;
    this.#enter('blank');
    Object.assign(this.#tappedCanvas, { width, height });
  }

  /** Makes a call that may give the drawing buffer another format or colour space, and so clear it. */
  respecify(call: () => unknown): void {
    this.listener.beforeUse?.();
    const old = this.canvas.drawingBuffer;
    call();
    if (this.canvas.drawingBuffer !== old) this.#enter('blank');
  }

  /** Even a preserved buffer is cleared, which only new storage or a change of size does. */
  clear(): void {
    if (!this.#isPreserved) return this.markShown();
    const { width, height } = this.canvas;
    const frame = this.frame();
    this.#enter('blank', frame ?? undefined);
    const { drawingBufferWidth, drawingBufferHeight } = this.untapped;
    if (this.canvas.hasOwnSize) {
      return Reflect.get(this.gl, 'drawingBufferStorage').call(
        this.gl,
        this.#format,
        drawingBufferWidth,
        drawingBufferHeight,
      );
    }
    for (const side of [width === 1 ? 2 : 1, width]) Object.assign(this.#tappedCanvas, { width: side, height });
  }

  /** The drawing buffer, as a script sees it. A reader that names a colour space gets all that is stored. */
  read({ colorSpace }: ReadOptions = {}): Bitmap {
    this.listener.beforeUse?.();
    if (this.#state === 'drawn') return (colorSpace && this.#readStored()) ?? this.readShown();
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.untapped;
    if (this.untapped.isContextLost()) return transparentBitmap(this.canvas);
    const bitmap = transparentBitmap({ width, height });
    if (this.untapped.getContextAttributes()!.alpha === false) {
      for (let at = 3; at < bitmap.data.length; at += 4) bitmap.data[at] = 255;
    }
    return bitmap;
  }

  /** The frame on show, as a placeholder canvas gives it to scripts. */
  readShown(): Bitmap {
    this.wasRead = true;
    return this.shownBitmap();
  }

  /** The frame on show, top row first. */
  shownBitmap(): Bitmap {
    if (this.#bitmap !== undefined && !this.untapped.isContextLost()) return this.#bitmap;
    const image = this.frame();
    if (image === null) return transparentBitmap(this.canvas);
    const { width, height } = image;
    return (this.#bitmap = { width, height, data: flipRows(image), premultiplied: this.isPremultiplied });
  }

  /** The frame on show, or the one that is waiting to be shown. Null if the context is lost. */
  frame(): Image | null {
    this.listener.beforeUse?.();
    if (this.untapped.isContextLost()) return null;
    return this.#kept ?? this.canvas.readDrawingBuffer();
  }

  /** Undefined if the buffer holds no more than the frame on show has. */
  #readStored(): Bitmap | undefined {
    const {
      drawingBufferWidth: width,
      drawingBufferHeight: height,
      drawingBufferColorSpace: colorSpace,
    } = this.untapped;
    if (this.untapped.isContextLost() || (colorSpace === 'srgb' && this.#format !== RGBA16F)) return undefined;
    this.wasRead = true;
    if (this.#storedBitmap !== undefined) return this.#storedBitmap;
    const colors = this.canvas.readStoredColors();
    if (colors === null) return undefined;
    // A float takes as many bytes as a pixel of RGBA8.
    const data = flipRows({ width: width * colors.BYTES_PER_ELEMENT, height, data: new Uint8Array(colors.buffer) });
    const layout = { width, height, colorSpace, premultiplied: this.isPremultiplied };
    const isInBytes = colors.BYTES_PER_ELEMENT === 1;
    return (this.#storedBitmap = isInBytes
      ? { ...layout, data }
      : bitmapOfLevels(layout, new Float32Array(data.buffer)));
  }

  get #format(): number {
    return Reflect.get(this.untapped, 'drawingBufferFormat');
  }

  get #tappedCanvas(): Canvas {
    return this.gl.canvas as unknown as Canvas;
  }

  #enter(state: BufferState, kept?: Image): void {
    this.#state = state;
    this.#kept = kept;
    this.#bitmap = this.#storedBitmap = undefined;
    this.listener.onChange?.();
  }
}
