// One primitive on a zoomed grid of pixels: its snapped edges, the sample positions, and the samples that it covers.
import type { Pixel, PrimitiveCoverage, TargetInfo } from '../../../rasterizer/trace.ts';
import type { Bitmap } from '../../../support/html/bitmap.ts';
import { box, button, span, swatch } from '../../../support/html/dom.ts';
import { COLORS, paintCoverage } from './overlays.ts';
import { type Extent, PanZoomViewer } from './pan-zoom-viewer.ts';
import { formatCount, refill } from './widgets.ts';

/** In CSS pixels, for a pixel with one sample. */
const LEAST_SCALE = 12;
const COVERED = [36, 78, 62, 255];
const EMPTY = [20, 22, 27, 255];

const bitsIn = (mask: number): number => (mask & 1) + ((mask >> 1) & 1) + ((mask >> 2) & 1) + (mask >> 3);

function extentOf(corners: number[][]): Extent {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return [Math.min(...xs) - 1, Math.min(...ys) - 1, Math.max(...xs) + 1, Math.max(...ys) + 1];
}

export class CoverageGrid {
  readonly element: HTMLElement;
  private readonly bar = box('bar');
  private readonly viewer: PanZoomViewer;
  private cached: { coverage: PrimitiveCoverage; image: Bitmap; key: string } | null = null;

  constructor(pin: (pixel: Pixel) => void) {
    this.viewer = new PanZoomViewer('grid', 'The samples that the primitive covers', pin);
    this.element = box('pane', this.bar, this.viewer.element);
    this.element.style.flex = '2.2';
  }

  show(coverage: PrimitiveCoverage, target: TargetInfo, pixel: Pixel | null, isCulled: boolean): void {
    const { viewer } = this;
    const { width, height } = target;
    const key = JSON.stringify(coverage.outlines);
    const scale = LEAST_SCALE * Math.sqrt(target.samples);
    const isNew = this.cached?.key !== key;
    if (this.cached?.coverage !== coverage) {
      const data = new Uint8ClampedArray(4 * width * height);
      for (let at = 0; at < data.length; at++) data[at] = (coverage.samples[at >> 2] === 0 ? EMPTY : COVERED)[at & 3];
      this.cached = { coverage, key, image: { width, height, data } };
    }
    viewer.show(this.cached.image, (overlay) => paintCoverage(overlay, coverage, target), pixel);

    const corners = [...new Map(coverage.outlines.flat().map((corner) => [`${corner}`, corner])).values()];
    const look = ([x, y]: readonly number[]): void => viewer.fit(extentOf(corners), scale, [x, y]);
    const isAtPixel = pixel !== null && coverage.samples[pixel[1] * width + pixel[0]] > 0;
    const first = coverage.samples.findIndex((mask) => mask > 0);
    const start = first < 0 ? corners[0] : [first % width, Math.floor(first / width)];
    if (isNew && corners.length > 0) look(isAtPixel ? pixel : start);
    let corner = 0;
    const hasCorners = corners.length > 0;
    const count = coverage.samples.reduce((sum, mask) => sum + bitsIn(mask), 0);
    refill(
      this.bar,
      span('', swatch(COLORS.covered), `${isCulled ? 'Would cover' : 'Covers'} ${formatCount(count, 'sample')}`),
      span('faint', swatch(COLORS.selected), 'snapped edges'),
      span('push'),
      button(
        'Next corner',
        'Look at each corner in turn',
        hasCorners
          ? () => viewer.fit([0, 0, Infinity, Infinity], scale, corners[++corner % corners.length] as [number, number])
          : null,
        'corner',
      ),
      button('Fit', 'Show all of it', hasCorners ? () => viewer.fit(extentOf(corners)) : null, 'grid-fit'),
    );
  }
}
