// A quick, conservative test of whether a primitive comes near a pixel. It only saves work: coverage has the last word.
import { VERTEX } from '../../core/layouts/records.ts';
import type { GeometrySettings } from '../../stages/primitive/settings.ts';
import type { Pixel } from './probe-block.ts';

const CLIP = VERTEX.clip >> 2;
/** In pixels. It allows for sample positions, snapping and the moved ends of a line. */
const MARGIN = 1.5;

/** Window coordinates from the pixel's centre, times w, which makes sense even behind the eye. */
const xs = new Float64Array(3);
const ys = new Float64Array(3);
const ws = new Float64Array(3);

function isBeyond(values: Float64Array, count: number, radius: number): boolean {
  let above = 0;
  let below = 0;
  for (let i = 0; i < count; i++) {
    if (values[i] > radius * ws[i]) above++;
    if (values[i] < -radius * ws[i]) below++;
  }
  return above === count || below === count;
}

/** The edges of a triangle have the pixel all on one side if it is inside. */
function isOutsideEdges(): boolean {
  let onLeft = false;
  let onRight = false;
  for (let i = 0; i < 3; i++) {
    const next = (i + 1) % 3;
    const side = xs[i] * ys[next] - ys[i] * xs[next];
    const length = Math.abs(xs[i] * ws[next] - xs[next] * ws[i]) + Math.abs(ys[i] * ws[next] - ys[next] * ws[i]);
    onLeft ||= side > MARGIN * length;
    onRight ||= side < -MARGIN * length;
  }
  return onLeft && onRight;
}

export function mayCover(f32: Float32Array, vertices: Int32Array, settings: GeometrySettings, pixel: Pixel): boolean {
  for (let i = 0; i < vertices.length; i++) {
    const w = (ws[i] = f32[vertices[i] + CLIP + 3]);
    xs[i] = f32[vertices[i] + CLIP] * settings.scaleX + (settings.centreX - pixel[0] - 0.5) * w;
    ys[i] = f32[vertices[i] + CLIP + 1] * settings.scaleY + (settings.centreY - pixel[1] - 0.5) * w;
  }
  const size = f32[vertices[0] + (VERTEX.pointSize >> 2)];
  const widths = { point: size > 1 ? Math.min(size, settings.maxPointSize) : 1, line: settings.lineWidth, triangle: 0 };
  const radius = widths[settings.rasterKind] / 2 + MARGIN;
  if (isBeyond(xs, vertices.length, radius) || isBeyond(ys, vertices.length, radius)) return false;
  return settings.rasterKind !== 'triangle' || !isOutsideEdges();
}
