// The stages of the chosen draw, one tab for each.
import type { DrawState } from '../../../rasterizer/trace.ts';
import { box, button, type Child, element, span } from '../../../support/html/dom.ts';
import { nounOf } from '../../why-empty.ts';
import { type Row, vector } from '../../wording.ts';
import type { Filter, PrimitivePage, StepSnapshot, StepSummary } from '../engine.ts';
import type { Navigate, ViewState } from '../view-state.ts';
import { clipDiagrams } from '../widgets/clip-diagram.ts';
import { CoverageGrid } from '../widgets/coverage-grid.ts';
import { funnelOf } from '../widgets/funnel.ts';
import {
  assemblyRows,
  clippingRows,
  cullingRows,
  indexTable,
  nameOf,
  primitiveTable,
  vertexTable,
} from '../widgets/tables.ts';
import { capitalized, choice, definitions, refill, tabs } from '../widgets/widgets.ts';
import { stateControls } from './state-bar.ts';
import { titleOf } from './steps-panel.ts';

const TITLES: Record<ViewState['stage'], string> = {
  funnel: 'Funnel',
  vertices: 'Vertices',
  assembly: 'Assembly',
  clipping: 'Clipping',
  culling: 'Culling',
  coverage: 'Coverage',
  shaders: 'Shaders',
};

/** The primitives that each stage lists. */
export const STAGE_FILTERS: Partial<Record<ViewState['stage'], Filter>> = {
  vertices: 'all',
  assembly: 'all',
  clipping: 'clipped',
  culling: 'culled',
  coverage: 'rasterized',
};

const NONE: Record<Filter, string> = {
  all: 'The draw assembles no primitive.',
  clipped: 'Nothing is clipped: every vertex is inside the clip volume.',
  culled: 'Nothing is culled. Set Cull, above, to see what would be.',
  rasterized: 'No primitive gets as far as coverage.',
};

const KEYS: Partial<Record<string, keyof PrimitivePage['moves']>> = {
  ArrowUp: 'previous',
  ArrowDown: 'next',
  PageUp: 'previousPage',
  PageDown: 'nextPage',
};

function titled(title: string, ...children: Child[]): HTMLElement {
  const made = box('scroll padded', element('h3', {}, title), ...children);
  made.tabIndex = 0;
  return made;
}

function shadersOf({ sources, uniforms }: StepSnapshot): HTMLElement {
  if (sources === null) return box('note', 'No program is in use.');
  const rows = Object.entries(uniforms).map(([name, values]): Row => [name, vector(values, 4)]);
  return box(
    'split',
    titled('Vertex shader', element('pre', {}, sources.vertex)),
    titled('Fragment shader', element('pre', {}, sources.fragment)),
    ...(rows.length > 0 ? [titled('Uniforms', definitions(rows))] : []),
  );
}

export class StagesPanel {
  readonly element = element('section', { id: 'stages', className: 'pane', ariaLabel: 'Stages' });
  private readonly grid: CoverageGrid;
  private page: PrimitivePage | null = null;

  constructor(private readonly navigate: Navigate) {
    this.grid = new CoverageGrid((pixel) => navigate({ pixel, primitive: this.page?.selected?.number ?? null }));
  }

  move(how: keyof PrimitivePage['moves']): void {
    const primitive = this.page?.moves[how];
    if (primitive !== undefined) this.navigate({ primitive });
  }

  show(viewState: ViewState, step: StepSummary, shown: StepSnapshot, page: PrimitivePage | null): void {
    const { navigate } = this;
    const { draw, parts, problem } = step;
    const part = parts.at(viewState.part);
    this.page = page;
    const title = element('h2', {}, titleOf(step));
    if (draw === null) {
      return refill(
        this.element,
        box('bar', title),
        box('note', problem ?? 'This step is no draw. Choose a draw to see its stages.'),
      );
    }
    const names = parts.map((_, i) => `part ${i}`);
    const pickPart = (name: string): void => navigate({ part: names.indexOf(name), primitive: null });
    const controls =
      part === undefined ? [] : stateControls(viewState, draw, part.state, part.target.depth !== null, navigate);
    const scrolled = document.getElementById('primitives');
    const [left, top] = [scrolled?.scrollLeft, scrolled?.scrollTop];
    refill(
      this.element,
      box(
        'bar',
        title,
        ...(parts.length > 1 ? [choice('part', names, names[viewState.part], pickPart)] : []),
        span('push'),
        ...controls,
      ),
      box(
        'bar',
        tabs('stage', TITLES, viewState.stage, (stage) => navigate({ stage })),
        ...(page === null ? [] : this.pager(page)),
      ),
      ...(problem === null
        ? []
        : [element('p', { id: 'why', className: 'why' }, `This draw leaves no pixel: ${problem}.`)]),
      this.contents(viewState, step, shown, page),
    );
    document.getElementById('primitives')?.scrollTo({ left, top });
    this.element
      .querySelector('tr[aria-selected=true]')
      ?.scrollIntoView({ block: 'nearest', container: 'nearest' } as ScrollIntoViewOptions);
  }

  private pager({ first, rows, total, isPartial, moves }: PrimitivePage): Child[] {
    if (total === 0) return [];
    const turn = (text: string, title: string, how: 'previousPage' | 'nextPage'): Child =>
      button(text, title, moves[how] === undefined ? null : () => this.move(how), how);
    const range = span(
      'push faint',
      `${first + 1}–${first + rows.length} of ${isPartial ? 'the first ' : ''}${total.toLocaleString('en')}`,
    );
    return [range, span('', turn('‹', 'The page before', 'previousPage'), turn('›', 'The next page', 'nextPage'))];
  }

  private contents(
    viewState: ViewState,
    { parts, method }: StepSummary,
    shown: StepSnapshot,
    page: PrimitivePage | null,
  ): Child {
    const { stage } = viewState;
    const part = parts.at(viewState.part);
    if (stage === 'shaders') return shadersOf(shown);
    if (part === undefined) return '';
    if (page === null) return funnelOf(part, method);
    const { state, target } = part;
    const list = page.total === 0 ? box('note', NONE[STAGE_FILTERS[stage]!]) : this.list(page, state, stage);
    const { selected } = page;
    if (selected === null || stage === 'vertices') return list;
    if (stage === 'coverage') {
      this.grid.show(selected.coverage, target, viewState.pixel, selected.fate === 'culled');
      return box('split', list, this.grid.element);
    }
    const rowsOf = stage === 'assembly' ? assemblyRows : stage === 'clipping' ? clippingRows : cullingRows;
    const heading = capitalized(`${nounOf(state)} ${nameOf(selected, state)}`);
    const details = titled(
      heading,
      stage === 'clipping' ? clipDiagrams(selected) : '',
      definitions(rowsOf(selected, state)),
    );
    return box('split', list, details);
  }

  private list(page: PrimitivePage, state: DrawState, stage: ViewState['stage']): HTMLElement {
    const table = (stage === 'vertices' ? vertexTable : stage === 'coverage' ? indexTable : primitiveTable)(
      page,
      state,
    );
    const list = element('div', { id: 'primitives', className: 'scroll', tabIndex: 0, ariaLabel: 'Primitives' }, table);
    list.onclick = ({ target }) => {
      const number = (target as Element).closest('tr')?.dataset.primitive;
      if (number !== undefined) this.navigate({ primitive: Number(number) });
    };
    list.onkeydown = (event) => {
      const how = KEYS[event.key];
      if (how === undefined) return;
      event.preventDefault();
      this.move(how);
    };
    return list;
  }
}
