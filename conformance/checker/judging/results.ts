// What the two sides ended up with in one image, at a point where that can be seen: a texture that was measured, a read
// that the scene made, or the drawing buffer at the end.
import type { Frame } from '../../../scene/frame.ts';
import { channelsOf } from '../measure/packing.ts';
import { forEachRead, valuesRead } from '../outcome/reads.ts';
import { DEPTH_STEPS } from '../samples/interpolation.ts';
import type { Box } from '../samples/exact.ts';
import type { Surface } from '../script/framebuffers.ts';
import type { ReadStep, Script, TexelsStep } from '../script/steps.ts';
import type { MeasuredSide } from '../side.ts';

/** One side's values for the pixels of a box, row by row. Depths are fractions. */
export interface Values {
  color?: ArrayLike<number>;
  depth?: ArrayLike<number>;
  stencil?: ArrayLike<number>;
}

export interface Result {
  /** Such as `texture 2`. */
  name: string;
  /** Absent for the end of the scene. */
  step?: TexelsStep | ReadStep;
  color?: Surface;
  depthStencil?: Surface;
  size: readonly number[];
  box: Box;
  /** Whether the colours are bytes as `readPixels` gives them, and not what a lookup gives. */
  isBytes: boolean;
  valuesOn(side: MeasuredSide): Values;
  /** Whether a pixel's difference has been allowed before. */
  isJudged?(pixel: number): boolean;
}

export function resultsOfTexels(step: TexelsStep): Result[] {
  const { image, regions } = step;
  const isDepth = channelsOf(image.format) === 1;
  return regions.map(({ layer, box }, region) => ({
    name: `${image.size[2] > 1 ? `layer ${layer} of ` : ''}${image.name}`,
    step,
    [isDepth ? 'depthStencil' : 'color']: { image, layer },
    size: image.size,
    box,
    isBytes: false,
    valuesOn: ({ inputs }) => ({ [isDepth ? 'depth' : 'color']: inputs.madeIn(step, region) }),
  }));
}

export const bytesRead = (step: ReadStep, { measurement: { made, frame } }: MeasuredSide): Uint8Array =>
  step.into === undefined
    ? (frame.observations.find(({ call }) => call === step.index)!.value as Uint8Array)
    : new Uint8Array(made.get(step.into)![0].buffer);

export function resultOfRead(step: ReadStep): Result {
  const [[x, y, columns, rows], { size, colors }] = [step.box, step.source];
  const [left, bottom] = [Math.max(x, 0), Math.max(y, 0)];
  const box: Box = [
    left,
    bottom,
    Math.max(0, Math.min(x + columns, size[0]) - left),
    Math.max(0, Math.min(y + rows, size[1]) - bottom),
  ];
  return {
    name: `what call ${step.index} reads from ${colors[0]!.image.name}`,
    step,
    color: colors[0],
    size,
    box,
    isBytes: step.type === 'UNSIGNED_BYTE',
    valuesOn(side) {
      const [values, color] = [valuesRead(step, bytesRead(step, side)), new Float64Array(4 * box[2] * box[3])];
      let pixel = 0;
      forEachRead(step, (_, at) => color.set(values.subarray(at, at + 4), 4 * pixel++));
      return { color };
    },
  };
}

/** Depth and stencil count only if both frames have them. */
export function resultAtEnd({ drawingBuffer }: Script, frames: Frame[]): Result {
  const [hasDepth, hasStencil] = (['depth', 'stencil'] as const).map(
    (name) => drawingBuffer.samples === 1 && frames.every((frame) => frame[name] !== null),
  );
  return {
    name: 'the drawing buffer',
    color: drawingBuffer.colors[0],
    depthStencil: hasDepth || hasStencil ? drawingBuffer.depthStencil : undefined,
    size: drawingBuffer.size,
    box: [0, 0, ...drawingBuffer.size],
    isBytes: true,
    valuesOn: ({ measurement: { frame } }) => ({
      color: frame.color,
      depth:
        hasDepth && frame.depth !== null
          ? new Float64Array(frame.depth).map((steps) => steps / DEPTH_STEPS)
          : undefined,
      stencil: hasStencil ? (frame.stencil ?? undefined) : undefined,
    }),
  };
}

/** The place in a result's values of a pixel of its image, and back. */
export const placeOf = ({ box: [x, y, width], size }: Result, pixel: number): number =>
  (Math.floor(pixel / size[0]) - y) * width + (pixel % size[0]) - x;
export const pixelAt = ({ box: [x, y, width], size }: Result, place: number): number =>
  (y + Math.floor(place / width)) * size[0] + x + (place % width);
