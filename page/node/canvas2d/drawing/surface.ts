// The pixels of a 2D canvas. Commands wait until something reads them, and are dropped if they are covered first.
import type { Canvas, MallocObj, Surface as SkiaSurface } from 'canvaskit-wasm';
import type { Size } from '../../canvas/renderer.ts';
import { type Bitmap, transparentBitmap } from '../../../images/bitmap.ts';
import { WasmCache } from '../../skia/cache.ts';
import { imageInfoOf } from '../../skia/images.ts';
import { type Own, skia, withOwned } from '../../skia/load.ts';
import { skiaPathOf } from './outline.ts';
import type { Clip } from './state.ts';

export interface Command {
  readonly clip: Clip | undefined;
  /** What it keeps in memory while it waits: an image, and so many numbers. */
  readonly bitmap?: Bitmap;
  readonly numbers?: number;
  /** It leaves the canvas's transform and clip as it found them. */
  run(canvas: Canvas, own: Own): void;
}

interface Target {
  pixels: MallocObj;
  surface: SkiaSurface;
  canvas: Canvas;
}

/** Commands that hold more than this are run, even though nothing reads them yet. */
const MOST_WAITING_BYTES = 16 << 20;
const COMMAND_BYTES = 1024;

/** The surfaces whose pixels are in Skia's memory. The others have theirs in a bitmap. */
const targets = new WasmCache<Surface, Target>(64 << 20, (target, owner) => {
  owner.leave(target);
  target.surface.delete();
  skia().Free(target.pixels);
});

export class Surface {
  #waiting: Command[] = [];
  #waitingBytes = 0;
  /** One that is drawn again is kept by the page anyway, so each counts only the first time. */
  readonly #counted = new WeakSet<Bitmap>();
  /** The picture before the waiting commands. It is `in skia` when only the target has it. */
  #picture: Bitmap | 'blank' | 'in skia' = 'blank';

  constructor(
    readonly size: Size,
    readonly isOpaque: boolean,
  ) {}

  add(command: Command): void {
    const { bitmap, numbers = 0 } = command;
    this.#waiting.push(command);
    this.#waitingBytes += COMMAND_BYTES + 8 * numbers;
    if (bitmap !== undefined && !this.#counted.has(bitmap)) {
      this.#counted.add(bitmap);
      this.#waitingBytes += bitmap.data.length;
    }
    if (this.#waitingBytes > MOST_WAITING_BYTES) this.#flush();
  }

  /** Drops all that has been drawn. A bitmap must be premultiplied, and have the surface's size. */
  replace(picture: Bitmap | 'blank'): void {
    this.#takeWaiting();
    this.#picture = picture;
    targets.release(this);
  }

  read(): Bitmap {
    const bitmap = this.view();
    if (this.#picture === 'in skia') this.#picture = { ...bitmap, data: new Uint8Array(bitmap.data) };
    return this.#picture as Bitmap;
  }

  /** Like `read`, without a copy. The result is valid only until Skia is next used. */
  view(): Bitmap {
    this.#flush();
    if (this.#picture === 'blank') {
      this.#picture = transparentBitmap(this.size);
      if (this.isOpaque) makeOpaque(this.#picture.data);
    }
    return this.#picture === 'in skia' ? this.#viewOf(targets.peek(this)!) : this.#picture;
  }

  /** Called before the target is freed. */
  leave(target: Target): void {
    if (this.#picture !== 'in skia') return;
    const bitmap = this.#viewOf(target);
    this.#picture = { ...bitmap, data: new Uint8Array(bitmap.data) };
  }

  #viewOf({ pixels }: Target): Bitmap {
    return { ...this.size, data: pixels.toTypedArray() as Uint8Array, premultiplied: true };
  }

  #takeWaiting(): Command[] {
    const commands = this.#waiting;
    this.#waiting = [];
    this.#waitingBytes = 0;
    return commands;
  }

  #flush(): void {
    if (this.#waiting.length === 0) return;
    const { canvas } = targets.use(this, 4 * this.size.width * this.size.height, () => this.#createTarget());
    this.#picture = 'in skia';
    const applied: Clip[] = [];
    try {
      for (const command of this.#takeWaiting()) {
        withOwned((own) => {
          applyClip(canvas, applied, command.clip, own);
          command.run(canvas, own);
        });
      }
    } finally {
      canvas.restoreToCount(1);
    }
  }

  #createTarget(): Target {
    const { width, height } = this.size;
    const kit = skia();
    const pixels = kit.Malloc(Uint8Array, 4 * width * height);
    const surface = kit.MakeRasterDirectSurface(
      imageInfoOf({ width, height, premultiplied: true }),
      pixels,
      4 * width,
    )!;
    const canvas = surface.getCanvas();
    if (typeof this.#picture === 'object') pixels.toTypedArray().set(this.#picture.data);
    else canvas.clear(this.isOpaque ? kit.BLACK : kit.TRANSPARENT);
    return { pixels, surface, canvas };
  }
}

export function makeOpaque(data: Uint8Array): void {
  for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
}

/** `applied` lists the clips that the canvas has, outermost first. Each has a level of Skia's stack to itself. */
function applyClip(canvas: Canvas, applied: Clip[], wanted: Clip | undefined, own: Own): void {
  const absent: Clip[] = [];
  let shared = wanted;
  for (; shared !== undefined && applied[shared.depth - 1] !== shared; shared = shared.outer) absent.push(shared);
  for (; applied.length > (shared?.depth ?? 0); applied.pop()) canvas.restore();
  for (const clip of absent.reverse()) {
    canvas.save();
    canvas.clipPath(skiaPathOf(clip.commands, clip.rule, own), skia().ClipOp.Intersect, true);
    applied.push(clip);
  }
}
