// What is drawn over a picture: the outlines of primitives, and the samples that one of them covers.
import type { ListedPrimitive, PrimitiveCoverage, TargetInfo } from '../../../rasterizer/trace.ts';
import type { Outlines } from '../worker/engine.ts';
import { GRID_SCALE, type OverlayContext } from './pan-zoom-viewer.ts';

/** More outlines than this would be slow to draw, and too dense to read. */
const MOST_OUTLINES = 8000;
export const COLORS = { kept: '#6cb6ff', culled: '#ff6060', cut: '#c9a0ff', selected: '#ffd75e', covered: '#62d493' };

function addPolygon({ context, at }: OverlayContext, corners: readonly (readonly number[])[]): void {
  const points = corners.map(([x, y]) => at(x, y));
  if (points.length === 1) return context.rect(points[0][0] - 2, points[0][1] - 2, 4, 4);
  // Closing a path costs time in proportion to all that is in it.
  points.forEach((point, i) => (i === 0 ? context.moveTo(...point) : context.lineTo(...point)));
  if (points.length > 2) context.lineTo(...points[0]);
}

function stroke({ context }: OverlayContext, strokeStyle: string, lineWidth: number): void {
  Object.assign(context, { strokeStyle, lineWidth, lineJoin: 'round' }).stroke();
}

function label({ context }: OverlayContext, text: string, x: number, y: number): void {
  Object.assign(context, {
    font: 'bold 12px system-ui',
    textAlign: 'center',
    textBaseline: 'middle',
    lineJoin: 'round',
  });
  Object.assign(context, { strokeStyle: '#000', lineWidth: 4, fillStyle: COLORS.selected });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

/** `colorOf` gives null to leave a primitive out. */
export function paintOutlines(
  overlay: OverlayContext,
  { starts, corners, flags }: Outlines,
  colorOf: (flags: number) => string | null,
): void {
  const [left, bottom, right, top] = overlay.visible;
  const onView: number[] = [];
  for (let number = 0; number < flags.length && onView.length <= MOST_OUTLINES; number++) {
    let beyond = colorOf(flags[number]) === null ? 16 : 15;
    for (let at = starts[number]; beyond < 16 && at < starts[number + 1]; at += 2) {
      const [x, y] = [corners[at], corners[at + 1]];
      beyond &= (x < left ? 1 : 0) | (x > right ? 2 : 0) | (y < bottom ? 4 : 0) | (y > top ? 8 : 0);
    }
    if (beyond === 0) onView.push(number);
  }
  if (onView.length > MOST_OUTLINES)
    return label(overlay, 'Zoom in to see the outlines', overlay.context.canvas.clientWidth / 2, 16);
  for (const number of onView) {
    const pairs = corners.subarray(starts[number], starts[number + 1]);
    overlay.context.beginPath();
    addPolygon(
      overlay,
      Array.from({ length: pairs.length / 2 }, (_, i) => [pairs[2 * i], pairs[2 * i + 1]]),
    );
    stroke(overlay, colorOf(flags[number])!, onView.length > 500 ? 0.5 : 1);
  }
}

/** Arrows along its edges give the order of its vertices, and labels their indices. */
export function paintSelection(overlay: OverlayContext, { vertices, polygon }: ListedPrimitive): void {
  const { context, at } = overlay;
  const corners = (polygon ?? vertices).map(({ window }) => window);
  if (!corners.every((corner) => corner !== null)) return;
  const points = corners.map(([x, y]) => at(x, y));
  const [middleX, middleY] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const reach = Math.max(...points.map(([x, y]) => Math.hypot(x - middleX, y - middleY)));
  context.beginPath();
  addPolygon(overlay, corners);
  points.slice(0, points.length === 2 ? 1 : undefined).forEach(([x, y], i) => {
    const [toX, toY] = points[(i + 1) % points.length];
    const length = Math.hypot(toX - x, toY - y);
    if (length < 30) return;
    const [tipX, tipY, dx, dy] = [(x + toX) / 2, (y + toY) / 2, (toX - x) / length, (toY - y) / length];
    context.moveTo(tipX - 8 * dx - 5 * dy, tipY - 8 * dy + 5 * dx);
    context.lineTo(tipX, tipY);
    context.lineTo(tipX - 8 * dx + 5 * dy, tipY - 8 * dy - 5 * dx);
  });
  stroke(overlay, '#000', 4);
  stroke(overlay, COLORS.selected, 2);
  if (points.length > 1 && reach < 16) return;
  for (const { index, window } of vertices) {
    if (window === null) continue;
    const [x, y] = at(window[0], window[1]);
    const away = Math.hypot(x - middleX, y - middleY);
    const [dx, dy] = away === 0 ? [0, -1] : [(x - middleX) / away, (y - middleY) / away];
    label(overlay, `${index}`, x + 16 * dx, y + 12 * dy);
  }
}

export function paintCoverage(
  overlay: OverlayContext,
  { outlines, positions, samples }: PrimitiveCoverage,
  target: TargetInfo,
): void {
  const { context, at, scale } = overlay;
  const [left, bottom, right, top] = overlay.visible;
  const radius = Math.min(Math.max(scale / 10, 1.5), 4);
  for (let y = bottom; scale >= GRID_SCALE && y < top; y++) {
    for (let x = left; x < right; x++) {
      positions.forEach(([dx, dy], sample) => {
        const isCovered = ((samples[y * target.width + x] >> sample) & 1) === 1;
        context.beginPath();
        context.arc(...at(x + dx, y + dy), isCovered ? 1.4 * radius : radius, 0, 2 * Math.PI);
        context.fillStyle = isCovered ? COLORS.covered : '#6b7385';
        context.fill();
      });
    }
  }
  context.beginPath();
  for (const outline of outlines) addPolygon(overlay, outline);
  stroke(overlay, COLORS.selected, 1.5);
}
