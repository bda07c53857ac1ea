// The framebuffer after the chosen step, with its choice of views and a line of values under it.
import type { ListedPrimitive, Pixel } from '../../../rasterizer/trace.ts';
import { element } from '../../../support/html/dom.ts';
import { framebufferName, number, vector } from '../../wording.ts';
import type { Shown, StepSummary } from '../engine.ts';
import type { Go, Place } from '../view-state.ts';
import { INK, paintOutlines, paintSelection } from '../widgets/overlays.ts';
import { type Lens, Viewer } from '../widgets/pan-zoom-viewer.ts';
import { type View, viewOf } from '../widgets/views.ts';
import { box, button, choice, refill, span, swatch, tabs } from '../widgets/widgets.ts';

const TITLES: Record<Place['view'], string> = {
  colour: 'Colour',
  alpha: 'Alpha',
  depth: 'Depth',
  stencil: 'Stencil',
  overdraw: 'Overdraw',
  draw: 'This draw',
};

/** The stages that show outlines, and the ink for a primitive's flags in each. */
const OUTLINE_INKS: Partial<Record<Place['stage'], (flags: number) => string | null>> = {
  assembly: () => INK.kept,
  clipping: (flags) => ((flags & 2) !== 0 ? INK.cut : null),
  culling: (flags) => ((flags & 1) !== 0 ? INK.culled : null),
};

function valuesAt({ picture, overdraw }: Shown, { buffer }: Place, [x, y]: Pixel): string {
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
  readonly viewer: Viewer;
  private readonly bar = box('bar');
  private readonly values = span('mono');
  private readonly legend = span('push faint');
  private made: { shown: Shown; key: string; view: View | null } | null = null;

  constructor(private readonly go: Go) {
    const label = 'The picture. The arrow keys move the picked pixel.';
    this.viewer = new Viewer('canvas', label, (pixel) => go({ pixel, primitive: null }));
    this.viewer.element.append(
      box(
        'zoom',
        button('−', 'Zoom out (-)', () => this.viewer.zoom(1 / 2)),
        button('+', 'Zoom in (+)', () => this.viewer.zoom(2)),
        button('Fit', 'Show all of it (0)', () => this.viewer.frame()),
      ),
    );
    const status = element('div', { id: 'status', className: 'bar' }, this.values, this.legend);
    this.element = element('main', { id: 'picture', className: 'pane' }, this.bar, this.viewer.element, status);
  }

  show(place: Place, step: StepSummary, shown: Shown, selected: ListedPrimitive | null): void {
    const { picture } = shown;
    const key = `${place.view} ${place.buffer}`;
    if (this.made?.shown !== shown || this.made.key !== key) {
      this.made = { shown, key, view: picture && viewOf(shown, picture, place) };
    }
    const { view } = this.made;
    const [outlines, inkOf] = [shown.outlines.at(place.part), OUTLINE_INKS[place.stage]];
    const overlay = (lens: Lens): void => {
      if (outlines !== undefined && inkOf !== undefined) paintOutlines(lens, outlines, inkOf);
      if (selected !== null) paintSelection(lens, selected);
    };
    this.viewer.show(view?.image ?? null, overlay, place.pixel);
    this.viewer.onHover = (hovered) => {
      const pixel = hovered ?? place.pixel;
      const lack = view === null ? 'This framebuffer is incomplete.' : view.lack;
      this.values.textContent =
        lack ?? (pixel === null ? 'Click a pixel. Scroll to zoom, drag to move.' : valuesAt(shown, place, pixel));
    };
    this.viewer.onHover(null);
    const keys = view?.legend.map(([color, meaning]) => span('key', swatch(`rgb(${color.join()})`), meaning));
    this.legend.replaceChildren(...(keys ?? []));
    this.fillBar(place, step, shown);
  }

  private fillBar({ view, buffer }: Place, { framebuffer }: StepSummary, { picture }: Shown): void {
    const { go } = this;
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
      tabs('view', TITLES, view, (name) => go({ view: name })),
      ...(buffers.length > 1 ? [choice('buffer', buffers, chosen, (text) => go({ buffer: parseInt(text) }))] : []),
      span('push faint', facts.filter(Boolean).join(', ')),
    );
  }
}
