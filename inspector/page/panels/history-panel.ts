// The history of the picked pixel: a line for each event, which opens to show all that the probes saw.
import { box, button, type Child, element, span, swatch } from '../../../support/html/dom.ts';
import type { Explanation, PixelEvent, PrimitiveEvent } from '../../history.ts';
import { describe, vector } from '../../wording.ts';
import type { StepSummary } from '../engine.ts';
import type { Navigate, ViewState } from '../view-state.ts';
import { badge, definitions, refill, whenChanged } from '../widgets/widgets.ts';

/** Events are added this many at a time. */
const BATCH = 200;

/** Its number in the listing of its draw, which counts through all instances. */
export function listedNumber({ draws }: Explanation, { draw, part, instance, primitive }: PrimitiveEvent): number {
  const { funnel, state } = draws[draw].parts[part];
  return (instance * funnel.primitives) / state.instances + primitive;
}

/** The primitives of a step at the pixel, latest first, and those that were written before the rest. */
export function eventsOfStep({ events }: Explanation, call: number): PrimitiveEvent[] {
  const own = events.filter((event): event is PrimitiveEvent => event.type === 'primitive' && event.call === call);
  return own.reverse().sort((a, b) => Number(b.outcome === 'written') - Number(a.outcome === 'written'));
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

export class HistoryPanel {
  readonly element: HTMLElement;
  private readonly bar = box('bar');
  private readonly list = element('div', { id: 'events', className: 'scroll' });
  private readonly foot = element('div', { id: 'final', className: 'bar' });

  constructor(private readonly navigate: Navigate) {
    this.element = element('aside', { id: 'history', className: 'pane' }, this.bar, this.list, this.foot);
  }

  /** `history` is a message where there is none. */
  readonly show = whenChanged((history: Explanation | string, step: StepSummary): void => {
    const hasHistory = typeof history !== 'string';
    this.foot.hidden = !hasHistory || history.color === null;
    if (!hasHistory) return this.list.replaceChildren(box('note', history));
    const { color, framebuffer, events } = history;
    const final =
      color === null ? [] : [framebuffer === 0 ? swatch(`rgb(${color.slice(0, 3).join()})`) : '', vector(color)];
    this.foot.replaceChildren('After the last step:', span('mono', ...final));
    const decisive = eventsOfStep(history, step.call).at(0);
    refill(
      this.list,
      ...(events.length === 0 ? [box('note', 'Nothing is drawn at this pixel.')] : []),
      ...this.entries(history, step, decisive, 0),
    );
    this.list
      .querySelector('[open]')
      ?.scrollIntoView({ block: 'nearest', container: 'nearest' } as ScrollIntoViewOptions);
  });

  readonly showPixel = whenChanged((pixel: ViewState['pixel']): void => {
    const inputs = ['x', 'y'].map((axis, i) =>
      element('input', { id: `pixel-${axis}`, type: 'number', min: '0', value: `${pixel?.[i] ?? ''}`, required: true }),
    );
    for (const input of inputs) {
      input.onchange = () => {
        const [x, y] = inputs.map(({ valueAsNumber }) => valueAsNumber);
        if (inputs.every(({ validity }) => validity.valid))
          setTimeout(() => this.navigate({ pixel: [x, y], primitive: null }));
      };
    }
    const labels = inputs.map((input, i) => element('label', { title: 'From the bottom left' }, 'xy'[i], input));
    refill(this.bar, element('h2', {}, 'Pixel history'), span('push'), ...labels);
  });

  private entries(history: Explanation, step: StepSummary, open: PixelEvent | undefined, first: number): Node[] {
    const entries: Node[] = history.events.slice(first, first + BATCH).map((event, i) => {
      const entry = this.entry(history, event, first + i, event === open);
      entry.className = event.call === step.call ? 'current' : event.call > step.call ? 'later' : '';
      return entry;
    });
    const left = history.events.length - first - BATCH;
    const more = box(
      'note',
      button(`Show more (${left} left)`, '', () =>
        more.replaceWith(...this.entries(history, step, open, first + BATCH)),
      ),
    );
    return left > 0 ? [...entries, more] : entries;
  }

  private entry(history: Explanation, event: PixelEvent, index: number, open: boolean): HTMLElement {
    const { title, reason, rows } = describe(event, history.draws);
    const summary = element(
      'summary',
      { id: `event-${index}` },
      badge(event.outcome),
      swatchOf(event),
      element('b', {}, title),
      element('p', {}, reason),
    );
    const viewState: Partial<ViewState> =
      event.type === 'primitive'
        ? { draw: event.draw, call: null, part: event.part, primitive: listedNumber(history, event), stage: 'coverage' }
        : { draw: null, call: event.call };
    const visit = button(
      `Navigate to this ${event.type === 'primitive' ? event.kind : event.type}`,
      '',
      () => this.navigate(viewState),
      `visit-${index}`,
    );
    return element('details', { open }, summary, box('', definitions(rows), visit));
  }
}
