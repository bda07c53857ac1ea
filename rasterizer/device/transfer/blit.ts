// Copies between images, and the making of mip levels. All but plain copies of rows are queued, as draws are.
import type { Program } from '../../compiler/glsl/index.ts';
import type { BlitDescription, Corners } from '../../core/descriptions/blit.ts';
import type { Attachment, DrawDescription, Rectangle } from '../../core/descriptions/draw.ts';
import { FORMATS, isInteger } from '../../core/formats/formats.ts';
import type { Image, Resource } from '../../core/layouts/resources.ts';
import { writeSurface } from '../../stages/common/draw-record.ts';
import { buildResolveRoutine, RESOLVE } from '../../stages/output/resolve.ts';
import type { Queue } from '../scheduling/queue.ts';
import { blitCorners, blitDraw, blitProgram, CORNERS_BYTES, targetOf, type TexturedRectangle } from './blit-draw.ts';

/** What the blitter needs of its device. */
export interface BlitHost {
  /** Queues a draw that is not the user's, and so is neither counted nor traced. */
  drawInternal(program: Program, draw: DrawDescription): void;
}

const ALL_CHANNELS = 0b1111;
/** A rectangle that reaches further than this would lose whole pixels in float32, so it is cut before it is drawn. */
const MAX_EXACT_COORDINATE = 1 << 16;

/** Depth and stencil values are copied as the channels of an integer colour format of the same size. */
const AS_COLOR: Readonly<Record<string, { format: string; depth: number; stencil: number }>> = {
  DEPTH_COMPONENT16: { format: 'R16UI', depth: 1, stencil: 0 },
  DEPTH_COMPONENT24: { format: 'R32UI', depth: 1, stencil: 0 },
  DEPTH_COMPONENT32F: { format: 'R32UI', depth: 1, stencil: 0 },
  DEPTH24_STENCIL8: { format: 'RGBA8UI', depth: 0b0111, stencil: 0b1000 },
  DEPTH32F_STENCIL8: { format: 'RG32UI', depth: 0b01, stencil: 0b10 },
  STENCIL_INDEX8: { format: 'R8UI', depth: 0, stencil: 1 },
};

/** The first sample of one layer, as a colour image of its own. To the queue it is a new target, which gets a new pass. */
function colorView({ image, layer }: Attachment): Image {
  const format = image.format.channels.length > 0 ? image.format : FORMATS[AS_COLOR[image.format.name].format];
  return { ...image, format, address: image.address + layer * image.slicePitch, depth: 1, samples: 1 };
}

/** One axis of a blit, with the destination's ends in increasing order. */
class AxisMapping {
  readonly from: readonly number[];
  readonly to: readonly number[];

  constructor(from: number[], to: number[]) {
    [this.from, this.to] = to[0] < to[1] ? [from, to] : [from.toReversed(), to.toReversed()];
  }

  /** Source pixels for each destination pixel; negative for a flip. */
  get scale(): number {
    return (this.from[1] - this.from[0]) / (this.to[1] - this.to[0]);
  }

  sourceOf(position: number): number {
    return this.from[0] + (position - this.to[0]) * this.scale;
  }

  /** The first pixel from `low` on whose centre comes from inside the source, and how many follow below `high`. */
  writtenSpan(sourceSide: number, low: number, high: number): [first: number, count: number] {
    const isOutside = (pixel: number): boolean => {
      const texel = this.sourceOf(pixel + 0.5);
      return !(texel >= 0 && texel < sourceSide);
    };
    let [first, end] = [Math.max(this.to[0], low, 0), Math.min(this.to[1], high)];
    while (first < end && isOutside(first)) first++;
    while (first < end && isOutside(end - 1)) end--;
    return [first, this.scale === 0 ? 0 : end - first];
  }

  /** The same mapping with ends that float32 can hold. */
  withinFloatRange(first: number, count: number): AxisMapping {
    if ([...this.from, ...this.to].every((end) => Math.abs(end) < MAX_EXACT_COORDINATE)) return this;
    const ends = [first, first + count];
    return new AxisMapping(
      ends.map((end) => this.sourceOf(end)),
      ends,
    );
  }
}

/** `area` is the part of the destination that is written. Its sides may be negative. */
export function mapBlit(blit: BlitDescription): { across: AxisMapping; up: AxisMapping; area: Rectangle } {
  const { from, to, scissor } = blit;
  const [input, output] = [blit.source.image, blit.destination.image];
  const across = new AxisMapping([from.x0, from.x1], [to.x0, to.x1]);
  const up = new AxisMapping([from.y0, from.y1], [to.y0, to.y1]);
  const limit = scissor ?? { x: 0, y: 0, width: output.width, height: output.height };
  const [x, width] = across.writtenSpan(input.width, limit.x, Math.min(limit.x + limit.width, output.width));
  const [y, height] = up.writtenSpan(input.height, limit.y, Math.min(limit.y + limit.height, output.height));
  return { across, up, area: { x, y, width, height } };
}

const cornersOf = ([x0, x1]: readonly number[], [y0, y1]: readonly number[]): Corners => ({ x0, y0, x1, y1 });
const whole = ({ width, height }: Image): Corners => cornersOf([0, width], [0, height]);

export class Blitter {
  private corners: Resource | undefined;

  constructor(
    private readonly queue: Queue,
    private readonly host: BlitHost,
  ) {}

  blit(blit: BlitDescription): void {
    const { source, destination, linear, aspect } = blit;
    const [input, output] = [colorView(source), colorView(destination)];
    const { across, up, area } = mapBlit(blit);
    const { x, y, width, height } = area;
    if (width <= 0 || height <= 0) return;

    // Of integers, depths and stencil values, the first sample stands for the pixel.
    if (source.image.samples > 1 && !isInteger(input.format)) {
      const shift = up.sourceOf(0) * input.rowPitch + across.sourceOf(0) * input.format.bytes;
      this.resolve({ ...input, address: input.address + shift }, output, area);
      return this.start(source.image, destination.image);
    }
    const colorMask =
      aspect === 'depth' || aspect === 'stencil' ? AS_COLOR[source.image.format.name][aspect] : ALL_CHANNELS;
    const isScaled = Math.abs(across.scale) !== 1 || Math.abs(up.scale) !== 1;
    if (!isScaled && across.scale === 1 && input.format === output.format && colorMask === ALL_CHANNELS) {
      this.queue.waitFor(source.image);
      this.queue.waitFor(destination.image);
      return this.copyRows(input, output, area, across, up);
    }
    const [columns, rows] = [across.withinFloatRange(x, width), up.withinFloatRange(y, height)];
    this.draw({
      source: input,
      destination: { image: output, layer: 0 },
      from: cornersOf(columns.from, rows.from),
      to: cornersOf(columns.to, rows.to),
      scissor: area,
      filter: !isScaled ? 'fetch' : linear ? 'linear' : 'nearest',
      colorMask,
    });
    this.start(source.image, destination.image);
  }

  /** Each texel is one linear lookup at its centre, so a side of odd length is not averaged evenly. */
  generateLevel(source: Image, destination: Image): void {
    const { width, height, depth } = destination;
    const step = Math.fround(source.depth / depth);
    for (let layer = 0; layer < depth; layer++) {
      this.draw({
        ...(step === 1
          ? { source: colorView({ image: source, layer }) }
          : { source, slice: Math.fround(Math.fround(layer * step) + step / 2) }),
        destination: { image: colorView({ image: destination, layer }), layer: 0 },
        from: whole(source),
        to: whole(destination),
        scissor: { x: 0, y: 0, width, height },
        filter: 'linear',
        colorMask: ALL_CHANNELS,
      });
      this.start(source, destination);
    }
  }

  private draw(rectangle: TexturedRectangle): void {
    this.corners ??= this.queue.heap.allocate(CORNERS_BYTES, 'any');
    this.queue.heap.f32.set(blitCorners(rectangle), this.corners.address >> 2);
    this.host.drawInternal(blitProgram(rectangle), blitDraw(rectangle, this.corners));
  }

  private copyRows(
    input: Image,
    output: Image,
    { x, y, width, height }: Rectangle,
    across: AxisMapping,
    up: AxisMapping,
  ): void {
    const { bytes } = input.format;
    for (let row = y; row < y + height; row++) {
      const start = input.address + Math.floor(up.sourceOf(row + 0.5)) * input.rowPitch + across.sourceOf(x) * bytes;
      this.queue.heap.u8.copyWithin(output.address + row * output.rowPitch + x * bytes, start, start + width * bytes);
    }
  }

  private resolve(input: Image, output: Image, { x, y, width, height }: Rectangle): void {
    const { queue } = this;
    const { format } = input;
    const routine = queue.jobRunner.fixedRoutine(`resolve ${format.name}`, () => buildResolveRoutine(format));
    const destination = { image: output, layer: 0 };
    queue.begin(targetOf(destination), false);
    const record = queue.addRecord(routine, RESOLVE.size);
    writeSurface(queue.heap.i32, record + RESOLVE.source, { image: input, layer: 0 });
    writeSurface(queue.heap.i32, record + RESOLVE.destination, destination);
    queue.addRectangle(record, { left: x, bottom: y, right: x + width, top: y + height });
  }

  /** What was queued names only views of these images. It starts at once, so that workers can draw meanwhile. */
  private start(source: Image, destination: Image): void {
    this.queue.use(source);
    this.queue.use(destination);
    this.queue.startEarly();
  }
}
