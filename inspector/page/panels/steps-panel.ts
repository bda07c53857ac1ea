// The list of draws, clears and blits. Only the rows on view exist, so it takes any number.
import { box, button, element, span } from '../../../support/html/dom.ts';
import type { Changes } from '../../replay/playback.ts';
import { nounOf } from '../../history/wording.ts';
import type { StepSummary } from '../worker/engine.ts';
import { badge, formatCount } from '../widgets/widgets.ts';

/** As in the style sheet. */
const ROW_HEIGHT = 44;

export function titleOf({ draw, method }: StepSummary): string {
  return draw === null ? method : `Draw ${draw}`;
}

function detailOf({ kind, parts, buffers, problem }: StepSummary): Node {
  if (problem !== null) return span('problem', kind === 'draw' ? `No pixel: ${problem}` : problem);
  if (kind !== 'draw') return span('faint', buffers.join(', ').replace('color', 'colour'));
  const sum = (field: 'primitives' | 'samplesPassed'): number =>
    parts.reduce((all, { funnel }) => all + funnel[field], 0);
  return span(
    'faint',
    `${formatCount(sum('primitives'), nounOf(parts[0].state))} → ${formatCount(sum('samplesPassed'), 'sample')}`,
  );
}

export class StepsPanel {
  readonly element: HTMLElement;
  private readonly rows = element('div', { role: 'presentation' });
  private readonly list = element(
    'div',
    { id: 'step-list', className: 'scroll', role: 'listbox', tabIndex: 0 },
    this.rows,
  );
  private steps: StepSummary[] = [];
  private changes: Changes = {};
  private current = -1;

  constructor(private readonly onPick: (step: StepSummary) => void) {
    const { list } = this;
    const moves = span(
      'push',
      button('▲', 'The step before ([)', () => this.move(-1)),
      button('▼', 'The next step (])', () => this.move(1)),
    );
    this.element = element(
      'nav',
      { id: 'steps', className: 'pane' },
      box('bar', element('h2', {}, 'Steps'), moves),
      list,
    );
    list.ariaLabel = 'Steps';
    list.onscroll = () => this.fill();
    new ResizeObserver(() => this.fill()).observe(list);
    list.onkeydown = (event) => {
      const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
      if (by === undefined) return;
      event.preventDefault();
      this.move(by);
    };
  }

  move(by: number): void {
    const index = Math.min(Math.max(this.current + by, 0), this.steps.length - 1);
    if (index !== this.current) this.onPick(this.steps[index]);
  }

  show(steps: StepSummary[], current: number, changes: Changes): void {
    const { list } = this;
    this.rows.style.height = `${steps.length * ROW_HEIGHT}px`;
    if (current !== this.current) {
      const top = current * ROW_HEIGHT;
      list.scrollTop = Math.min(Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight), top);
    }
    Object.assign(this, { steps, current, changes });
    list.setAttribute('aria-activedescendant', `step-${current}`);
    this.fill();
  }

  private fill(): void {
    const { list, steps } = this;
    const first = Math.floor(list.scrollTop / ROW_HEIGHT);
    const onView = steps.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 1);
    this.rows.replaceChildren(...onView.map((step, i) => this.rowOf(step, first + i)));
  }

  private rowOf(step: StepSummary, index: number): HTMLElement {
    const { draw, method, call, framebuffer, problem } = step;
    const isChanged = draw !== null && draw in this.changes;
    const target = framebuffer > 0 ? ` → framebuffer ${framebuffer}` : draw === null ? '' : ` ${method}`;
    const title = box(
      '',
      element('b', {}, titleOf(step)),
      ...(isChanged ? [' ', badge('changed')] : []),
      span('faint', target),
    );
    const row = box('step', title, box('', detailOf(step)));
    Object.assign(row, { id: `step-${index}`, role: 'option', ariaSelected: `${index === this.current}` });
    row.title = `Call ${call}: ${method}. ${problem ?? (draw === null ? '' : 'Primitives assembled → samples passed.')}`;
    row.style.top = `${index * ROW_HEIGHT}px`;
    row.onclick = () => this.onPick(step);
    return row;
  }
}
