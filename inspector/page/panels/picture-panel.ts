// The framebuffer after the chosen step, or a texture that it reads, with a choice of views and a line of values.
import type { ListedPrimitive, Pixel, PixelValues, Texels } from '../../../rasterizer/trace.ts';
import { box, button, type Child, element, span, swatch } from '../../../support/html/dom.ts';
import { imageName } from '../../debug/wording.ts';
import { framebufferName, number, vector } from '../../history/wording.ts';
import { type Navigate, NEW_FRAGMENT, type ViewState } from '../view-state.ts';
import { COLORS, paintOutlines, paintSelection } from '../widgets/overlays.ts';
import { type OverlayContext, PanZoomViewer } from '../widgets/pan-zoom-viewer.ts';
import { colorOf, type View, viewOf, viewOfTexture } from '../widgets/views.ts';
import { choice, NumberField, refill, tabs } from '../widgets/widgets.ts';
import type { ImageSnapshot, Outlines, StepSnapshot, StepSummary } from '../worker/engine.ts';

const TITLES: Record<Exclude<ViewState['view'], 'variable'>, string> = {
  colour: 'Colour',
  alpha: 'Alpha',
  depth: 'Depth',
  stencil: 'Stencil',
  overdraw: 'Overdraw',
  draw: 'This draw',
  nans: 'NaNs',
};

/** The stages that show outlines, and the colour for a primitive's flags in each. */
const OUTLINE_COLORS: Partial<Record<ViewState['stage'], (flags: number) => string | null>> = {
  assembly: () => COLORS.kept,
  clipping: (flags) => ((flags & 2) !== 0 ? COLORS.cut : null),
  culling: (flags) => ((flags & 1) !== 0 ? COLORS.culled : null),
};

/** A string stands for what could not be had, and says why. */
export interface PictureContents {
  shown: StepSnapshot;
  /** For the views `nans` and `variable`. */
  values: PixelValues | string | null;
  texture: ImageSnapshot | string | null;
  outlines: Outlines | undefined;
  selected: ListedPrimitive | null;
}

const texelAt = ({ values, width, channels }: Texels, [x, y]: Pixel, count = channels): number[] => [
  ...values.subarray(4 * (y * width + x), 4 * (y * width + x) + count),
];

function valuesAt(
  { shown, values, texture }: PictureContents,
  { buffer, view, variable }: ViewState,
  pixel: Pixel,
): string {
  const { picture, overdraw } = shown;
  const [x, y] = pixel;
  const size = typeof texture === 'object' && texture !== null ? texture.texels : picture?.target;
  if (size === undefined || x >= size.width || y >= size.height) return '';
  if ('values' in size) return `${pixel.join()} · ${vector(texelAt(size, pixel))}`;
  const at = y * size.width + x;
  if (typeof values === 'object' && values?.reached[at] === 1) {
    const own = texelAt(values, pixel);
    return `${pixel.join()} · ${view === 'nans' ? `line ${own[0]} of draw ${own[1]}` : `${variable} = ${vector(own)}`}`;
  }
  const color = colorOf(picture!, buffer);
  const parts = [
    pixel.join(),
    color && vector(texelAt(color, pixel)),
    picture!.depth && `depth ${number(picture!.depth[at])}`,
    picture!.stencil && `stencil ${picture!.stencil[at]}`,
    `${overdraw?.passed[at] ?? 0} of ${overdraw?.covered[at] ?? 0} samples passed`,
  ];
  return parts.filter(Boolean).join(' · ');
}

export class PicturePanel {
  readonly element: HTMLElement;
  readonly viewer: PanZoomViewer;
  private readonly choices = span('controls');
  private readonly facts = span('push faint');
  private readonly values = span('mono');
  private readonly legend = span('push faint');
  private readonly ends = ['black', 'white'].map(
    (end) => new NumberField(`range-${end}`, `The value that is shown as ${end}`, () => this.setRange()),
  );
  private readonly range: HTMLElement;
  private cached: { sources: unknown[]; view: View | null } | null = null;
  /** The call after which the picture on view was taken, unless it is the default one. */
  private upto: number | null = null;
  private size = '';
  /** The zoom that the viewer has. */
  private zoom = '';

  constructor(private readonly navigate: Navigate) {
    const label = 'The picture. The arrow keys move the picked pixel.';
    this.viewer = new PanZoomViewer('canvas', label, (pixel) => navigate((now) => this.picking(now, pixel)));
    this.viewer.onMove = (zoom) => {
      this.zoom = `${zoom}`;
      navigate({ zoom }, true);
    };
    this.range = box(
      'actions',
      element('label', {}, 'Range', ...this.ends.map(({ input }) => input)),
      button(
        'Auto',
        'From the lowest value to the highest',
        () => navigate({ range: this.cached!.view!.ranges!.fitting() }),
        'range-auto',
      ),
    );
    const zoom = box(
      'zoom',
      button('−', 'Zoom out (-)', () => this.viewer.zoom(1 / 2)),
      button('+', 'Zoom in (+)', () => this.viewer.zoom(2)),
      button('Fit', 'Show all of it (0)', () => navigate({ zoom: null }, true)),
    );
    this.viewer.element.append(zoom);
    const status = element('div', { id: 'status', className: 'bar' }, this.values, this.legend);
    this.element = element(
      'main',
      { id: 'picture', className: 'pane' },
      box('bar', this.choices, this.range, this.facts),
      this.viewer.element,
      status,
    );
  }

  show(viewState: ViewState, step: StepSummary, contents: PictureContents): void {
    const { texture, outlines, selected } = contents;
    const view = this.viewFor(viewState, contents);
    const picked = texture === null ? viewState.pixel : viewState.texel;
    const colorOfFlags = OUTLINE_COLORS[viewState.stage];
    const paintOverlay = (overlay: OverlayContext): void => {
      if (texture !== null) return;
      if (outlines !== undefined && colorOfFlags !== undefined) paintOutlines(overlay, outlines, colorOfFlags);
      if (selected !== null) paintSelection(overlay, selected);
    };
    this.upto = viewState.upto ?? ((viewState.draw ?? viewState.call) === null ? null : step.call);
    this.viewer.show(view?.image ?? null, paintOverlay, picked);
    this.applyZoom(viewState.zoom, view);
    this.viewer.onHover = (hovered) => {
      const pixel = hovered ?? picked;
      const lack =
        typeof texture === 'string' ? texture : view === null ? 'This framebuffer is incomplete.' : view.lack;
      this.values.textContent =
        lack ??
        (pixel === null ? 'Click a pixel. Scroll to zoom, drag to move.' : valuesAt(contents, viewState, pixel));
    };
    this.viewer.onHover(null);
    const keys = view?.legend.map(([color, meaning]) => span('key', swatch(`rgb(${color.join()})`), meaning));
    this.legend.replaceChildren(...(keys ?? []));
    // It keeps its room, so that the picture does not jump between views.
    this.range.style.visibility = view?.ranges === undefined ? 'hidden' : '';
    this.ends.forEach((field, at) => field.show(view?.ranges?.shown[at]));
    refill(
      this.choices,
      ...(texture === null
        ? this.framebufferBar(viewState, step, contents.shown)
        : this.textureBar(viewState, texture)),
    );
  }

  /** The controls follow the draw that wrote the pixel, while the picture stays. The view of one draw keeps that draw. */
  private picking({ image, view }: ViewState, pixel: Pixel): Partial<ViewState> {
    if (image !== null) return { texel: pixel };
    if (view === 'draw' || view === 'variable') return { ...NEW_FRAGMENT, pixel };
    return { ...NEW_FRAGMENT, pixel, draw: null, call: null, part: 0, upto: this.upto };
  }

  /** A zoom that looks past a picture of another size is dropped. */
  private applyZoom(zoom: ViewState['zoom'], view: View | null): void {
    const { width = 0, height = 0 } = view?.image ?? {};
    const isResized = this.size !== `${width}x${height}`;
    this.size = `${width}x${height}`;
    if (isResized && zoom !== null && (zoom[1] > width || zoom[2] > height)) return this.navigate({ zoom: null }, true);
    if (isResized || this.zoom !== `${zoom}`) this.viewer.setZoom(zoom);
    this.zoom = `${zoom}`;
  }

  private setRange(): void {
    const [black, white] = this.ends.map(({ value }) => value);
    if (black !== undefined && white !== undefined && black !== white) this.navigate({ range: [black, white] });
  }

  private viewFor(viewState: ViewState, { shown, values, texture }: PictureContents): View | null {
    const sources = [shown, values, texture, viewState.view, viewState.buffer, `${viewState.range}`];
    if (this.cached?.sources.every((source, at) => source === sources[at])) return this.cached.view;
    const ofFramebuffer = (): View | null => shown.picture && viewOf(shown, shown.picture, values, viewState);
    const view =
      texture === null
        ? ofFramebuffer()
        : typeof texture === 'string'
          ? null
          : viewOfTexture(texture.texels, viewState);
    this.cached = { sources, view };
    return view;
  }

  private textureBar({ view, layer }: ViewState, texture: ImageSnapshot | string): Child[] {
    const { navigate } = this;
    const back = button(
      '‹ Framebuffer',
      'Show the framebuffer again',
      () => navigate({ image: null, layer: 0, texel: null, range: null, zoom: null }),
      'leave-texture',
    );
    this.facts.textContent = typeof texture === 'string' ? '' : imageName(texture.info);
    if (typeof texture === 'string') return [back];
    const layers = Array.from({ length: texture.info.layers }, (_, at) => `layer ${at}`);
    const { colour, alpha } = TITLES;
    return [
      back,
      tabs('view', { colour, alpha }, view === 'alpha' ? view : 'colour', (name) =>
        navigate({ view: name, range: null }),
      ),
      ...(layers.length > 1
        ? [choice('layer', layers, layers[layer], (name) => navigate({ layer: layers.indexOf(name) }))]
        : []),
    ];
  }

  private framebufferBar(
    { view, buffer, variable, line }: ViewState,
    { framebuffer }: StepSummary,
    { picture }: StepSnapshot,
  ): Child[] {
    const { navigate } = this;
    const { width, height, samples = 1, colors = [] } = picture?.target ?? {};
    const buffers = colors.flatMap((format, i) => (format === null ? [] : [`${i}: ${format}`]));
    const facts = [
      framebufferName(framebuffer).replace('the ', ''),
      picture && `${width}×${height}`,
      samples > 1 && `${samples} samples`,
      buffers.length === 1 && framebuffer > 0 && colors.find(Boolean),
    ];
    this.facts.textContent = facts.filter(Boolean).join(', ');
    const titles = {
      ...TITLES,
      ...((variable !== null || view === 'variable') && { variable: `${variable} at ${line}` }),
    };
    const pickBuffer = (text: string): void => navigate({ buffer: parseInt(text), range: null });
    return [
      tabs('view', titles as Record<ViewState['view'], string>, view, (name) => navigate({ view: name, range: null })),
      ...(buffers.length > 1 ? [choice('buffer', buffers, `${buffer}: ${colors[buffer]}`, pickBuffer)] : []),
    ];
  }
}
