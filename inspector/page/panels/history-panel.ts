// The history of the picked pixel: a line for each event, which opens to show all that the probes saw.
import { box, button, type Child, element, span, swatch } from '../../../support/html/dom.ts';
import type { History, PixelEvent, PrimitiveEvent } from '../../history/history.ts';
import { describe, vector } from '../../history/wording.ts';
import type { StepSummary } from '../worker/engine.ts';
import { type Navigate, NEW_FRAGMENT, NEW_STEP, type ViewState } from '../view-state.ts';
import { badge, definitions, NumberField, refill, reveal, whenChanged } from '../widgets/widgets.ts';

/** Events are added this many at a time. */
const BATCH = 200;

/** Its number in the listing of its draw, which counts through all instances. */
export function listedNumber({ draws }: History, { draw, part, instance, primitive }: PrimitiveEvent): number {
  const { funnel, state } = draws[draw].parts[part];
  return (instance * funnel.primitives) / state.instances + primitive;
}

/** The primitives of a step at the pixel, latest first, and those that were written before the rest. */
export function eventsOfStep({ events }: History, call: number): PrimitiveEvent[] {
  const own = events.filter((event): event is PrimitiveEvent => event.type === 'primitive' && event.call === call);
  return own.reverse().sort((a, b) => Number(b.outcome === 'written') - Number(a.outcome === 'written'));
}

/** The last event up to a call that wrote the pixel in the history's own image, be that of colours or of depths. */
export function winnerOf({ events, draws, image }: History, call: number): PixelEvent | undefined {
  const isColor = !/^(DEPTH|STENCIL)/.test(image.format);
  const writes = (event: PixelEvent): boolean => {
    if (event.type !== 'primitive') return event.buffers?.some((buffer) => (buffer === 'color') === isColor) ?? true;
    const { colorMask, drawBuffers = [], depthFunc, depthMask, stencil } = draws[event.draw].parts[event.part].state;
    if (!isColor) return (depthFunc !== null && depthMask) || stencil !== null;
    return colorMask !== '' || drawBuffers.some((buffer) => buffer.colorMask !== '');
  };
  return events.findLast((event) => event.call <= call && event.outcome === 'written' && writes(event));
}

/** What the pixel held after it, or for a fragment that was dropped, what the shader gave. */
function swatchOf(event: PixelEvent): Child {
  const [color] = event.colors;
  if (event.outcome === 'written')
    return /^S?RGBA?8(_ALPHA8)?$/.test(color?.format) ? swatch(`rgb(${color.after.slice(0, 3).join()})`) : '';
  const output =
    event.type === 'primitive' && !event.shader?.discarded
      ? Object.values(event.shader?.outputs ?? {}).at(0)
      : undefined;
  return output?.length === 4
    ? swatch(
        `rgb(${output
          .slice(0, 3)
          .map((level) => 255 * level)
          .join()})`,
      )
    : '';
}

/** What the entries are made from. */
interface Listing {
  history: History;
  step: StepSummary;
  open: PixelEvent | undefined;
  winner: PixelEvent | undefined;
}

export class HistoryPanel {
  readonly element: HTMLElement;
  private readonly title = element('h2');
  private readonly fields = ['x', 'y'].map(
    (axis) => new NumberField(`pixel-${axis}`, `${axis}, from the bottom left`, () => this.pick(), { min: '0' }),
  );
  private readonly list = element('div', { id: 'events', className: 'scroll' });
  private readonly foot = element('div', { id: 'final', className: 'bar' });

  constructor(private readonly navigate: Navigate) {
    const labels = this.fields.map(({ input }, i) => element('label', {}, 'xy'[i], input));
    const bar = box('bar', this.title, span('push'), ...labels);
    this.element = element('aside', { id: 'history', className: 'pane' }, bar, this.list, this.foot);
  }

  /** `history` is a message where there is none. The picture on view is the one after the step `upto`. */
  readonly show = whenChanged((history: History | string, step: StepSummary, upto: StepSummary): void => {
    const hasHistory = typeof history !== 'string';
    this.foot.hidden = !hasHistory || history.color === null;
    if (!hasHistory) return this.list.replaceChildren(box('note', history));
    const { color, framebuffer, events } = history;
    const final =
      color === null ? [] : [framebuffer === 0 ? swatch(`rgb(${color.slice(0, 3).join()})`) : '', vector(color)];
    this.foot.replaceChildren('In the end:', span('mono', ...final));
    const winner = winnerOf(history, upto.call);
    const open = eventsOfStep(history, step.call).at(0) ?? winner;
    const shown = Math.max(events.indexOf(open!), events.indexOf(winner!)) + 1;
    refill(
      this.list,
      ...(events.length === 0 ? [box('note', 'Nothing in this frame writes this pixel.')] : []),
      ...this.entries({ history, step, open, winner }, 0, Math.max(shown, BATCH)),
    );
    reveal(this.list, this.list.querySelector('[open]'));
  });

  showPixel({ image, texel, pixel }: ViewState): void {
    this.title.textContent = image === null ? 'Pixel history' : 'Texel history';
    this.fields.forEach((field, axis) => field.show((image === null ? pixel : texel)?.[axis]));
  }

  private pick(): void {
    const [x, y] = this.fields.map(({ value }) => value);
    if (x !== undefined && y !== undefined)
      this.navigate(({ image }) => (image === null ? { ...NEW_FRAGMENT, pixel: [x, y] } : { texel: [x, y] }));
  }

  private entries(listing: Listing, first: number, end: number): Node[] {
    const { events } = listing.history;
    const entries: Node[] = events.slice(first, end).map((event, i) => this.entry(listing, event, first + i));
    const more = box(
      'note',
      button(`Show more (${events.length - end} left)`, '', () =>
        more.replaceWith(...this.entries(listing, end, end + BATCH)),
      ),
    );
    return events.length > end ? [...entries, more] : entries;
  }

  private entry({ history, step, open, winner }: Listing, event: PixelEvent, index: number): HTMLElement {
    const { title, reason, rows } = describe(event, history.draws);
    const summary = element(
      'summary',
      { id: `event-${index}` },
      badge(event.outcome),
      event === winner ? span('winner', 'wins') : '',
      swatchOf(event),
      element('b', {}, title),
      element('p', {}, reason),
    );
    const className = event.call === step.call ? 'current' : event.call > step.call ? 'later' : '';
    return element(
      'details',
      { open: event === open, className },
      summary,
      box('', box('actions', ...this.actions(history, event, index)), definitions(rows)),
    );
  }

  private actions(history: History, event: PixelEvent, index: number): HTMLElement[] {
    const go = (text: string, id: string, change: Partial<ViewState>): HTMLElement =>
      button(
        text,
        '',
        () =>
          this.navigate(({ image }) => ({
            ...NEW_STEP,
            pixel: history.pixel,
            ...(image !== null && { zoom: null, range: null }),
            ...change,
          })),
        `${id}-${index}`,
      );
    if (event.type === 'primitive') {
      const own = { draw: event.draw, part: event.part, primitive: listedNumber(history, event) };
      const shader =
        event.shader === null
          ? []
          : [go('Debug its shader', 'debug', { ...own, stage: 'shaders', shader: 'fragment' })];
      return [...shader, go(`Go to this ${event.kind}`, 'visit', { ...own, stage: 'coverage' })];
    }
    const { type, call, source } = event;
    const isStep = type === 'clear' || type === 'blit' || type === 'resize';
    const follow = (): void =>
      this.navigate({
        ...(isStep && { ...NEW_STEP, call }),
        image: source!.image.number,
        layer: source!.layer,
        texel: source!.pixel,
        zoom: null,
      });
    return [
      ...(source ? [button('Go to its source', '', follow, `source-${index}`)] : []),
      ...(isStep ? [go(`Go to this ${type}`, 'visit', { call })] : []),
    ];
  }
}
