// The framebuffer after the chosen step, with its choice of views and a line of values under it.
import type { ListedPrimitive, Pixel } from '../../../rasterizer/trace.ts';
import { box, button, element, span, swatch } from '../../../support/html/dom.ts';
import { framebufferName, number, vector } from '../../wording.ts';
import type { StepSnapshot, StepSummary } from '../engine.ts';
import type { Navigate, ViewState } from '../view-state.ts';
import { COLORS, paintOutlines, paintSelection } from '../widgets/overlays.ts';
import { type OverlayContext, PanZoomViewer } from '../widgets/pan-zoom-viewer.ts';
import { type View, viewOf } from '../widgets/views.ts';
import { choice, refill, tabs } from '../widgets/widgets.ts';

const TITLES: Record<ViewState['view'], string> = {
  colour: 'Colour',
  alpha: 'Alpha',
  depth: 'Depth',
  stencil: 'Stencil',
  overdraw: 'Overdraw',
  draw: 'This draw',
};

/** The stages that show outlines, and the colour for a primitive's flags in each. */
const OUTLINE_COLORS: Partial<Record<ViewState['stage'], (flags: number) => string | null>> = {
  assembly: () => COLORS.kept,
  clipping: (flags) => ((flags & 2) !== 0 ? COLORS.cut : null),
  culling: (flags) => ((flags & 1) !== 0 ? COLORS.culled : null),
};

function valuesAt({ picture, overdraw }: StepSnapshot, { buffer }: ViewState, [x, y]: Pixel): string {
  if (picture === null || x >= picture.target.width || y >= picture.target.height) return '';
  const at = y * picture.target.width + x;
  const color = picture.colors.at(buffer)?.subarray(4 * at, 4 * at + 4);
  const values = [
    `${x},${y}`,
    color && vector([...color]),
    picture.depth && `depth ${number(picture.depth[at])}`,
    picture.stencil && `stencil ${picture.stencil[at]}`,
    `${overdraw?.passed[at] ?? 0} of ${overdraw?.covered[at] ?? 0} samples passed`,
  ];
  return values.filter(Boolean).join(' · ');
}

export class PicturePanel {
  readonly element: HTMLElement;
  readonly viewer: PanZoomViewer;
  private readonly bar = box('bar');
  private readonly values = span('mono');
  private readonly legend = span('push faint');
  private cached: { shown: StepSnapshot; key: string; view: View | null } | null = null;

  constructor(private readonly navigate: Navigate) {
    const label = 'The picture. The arrow keys move the picked pixel.';
    this.viewer = new PanZoomViewer('canvas', label, (pixel) => navigate({ pixel, primitive: null }));
    this.viewer.element.append(
      box(
        'zoom',
        button('−', 'Zoom out (-)', () => this.viewer.zoom(1 / 2)),
        button('+', 'Zoom in (+)', () => this.viewer.zoom(2)),
        button('Fit', 'Show all of it (0)', () => this.viewer.fit()),
      ),
    );
    const status = element('div', { id: 'status', className: 'bar' }, this.values, this.legend);
    this.element = element('main', { id: 'picture', className: 'pane' }, this.bar, this.viewer.element, status);
  }

  show(viewState: ViewState, step: StepSummary, shown: StepSnapshot, selected: ListedPrimitive | null): void {
    const { picture } = shown;
    const key = `${viewState.view} ${viewState.buffer}`;
    if (this.cached?.shown !== shown || this.cached.key !== key) {
      this.cached = { shown, key, view: picture && viewOf(shown, picture, viewState) };
    }
    const { view } = this.cached;
    const [outlines, colorOf] = [shown.outlines.at(viewState.part), OUTLINE_COLORS[viewState.stage]];
    const paintOverlay = (overlay: OverlayContext): void => {
      if (outlines !== undefined && colorOf !== undefined) paintOutlines(overlay, outlines, colorOf);
      if (selected !== null) paintSelection(overlay, selected);
    };
    this.viewer.show(view?.image ?? null, paintOverlay, viewState.pixel);
    this.viewer.onHover = (hovered) => {
      const pixel = hovered ?? viewState.pixel;
      const lack = view === null ? 'This framebuffer is incomplete.' : view.lack;
      this.values.textContent =
        lack ?? (pixel === null ? 'Click a pixel. Scroll to zoom, drag to move.' : valuesAt(shown, viewState, pixel));
    };
    this.viewer.onHover(null);
    const keys = view?.legend.map(([color, meaning]) => span('key', swatch(`rgb(${color.join()})`), meaning));
    this.legend.replaceChildren(...(keys ?? []));
    this.fillBar(viewState, step, shown);
  }

  private fillBar({ view, buffer }: ViewState, { framebuffer }: StepSummary, { picture }: StepSnapshot): void {
    const { navigate } = this;
    const { width, height, samples = 1, colors = [] } = picture?.target ?? {};
    const buffers = colors.flatMap((format, i) => (format === null ? [] : [`${i}: ${format}`]));
    const chosen = `${buffer}: ${colors[buffer]}`;
    const facts = [
      framebufferName(framebuffer).replace('the ', ''),
      picture && `${width}×${height}`,
      samples > 1 && `${samples} samples`,
      buffers.length === 1 && framebuffer > 0 && colors.find(Boolean),
    ];
    refill(
      this.bar,
      tabs('view', TITLES, view, (name) => navigate({ view: name })),
      ...(buffers.length > 1
        ? [choice('buffer', buffers, chosen, (text) => navigate({ buffer: parseInt(text) }))]
        : []),
      span('push faint', facts.filter(Boolean).join(', ')),
    );
  }
}
