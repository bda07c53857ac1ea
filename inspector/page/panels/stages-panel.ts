// The stages of the chosen draw, one tab for each.
import type { DrawInputs } from '../../../rasterizer/journal.ts';
import type { DrawState } from '../../../rasterizer/trace.ts';
import type { Bitmap } from '../../../support/html/bitmap.ts';
import { box, button, type Child, element, span } from '../../../support/html/dom.ts';
import type { ShaderRun } from '../../debug/run.ts';
import type { TrailStop } from '../../debug/trail.ts';
import { nounOf } from '../../history/wording.ts';
import { ShaderView } from '../shader/shader-view.ts';
import { texturesOf, uniformsOf } from '../shader/inputs.ts';
import { trailView } from '../shader/trail-view.ts';
import { type Navigate, NEW_FRAGMENT, type ViewState } from '../view-state.ts';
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
import { capitalized, choice, definitions, refill, reveal, tabs } from '../widgets/widgets.ts';
import type { Filter, PrimitivePage, StepSummary } from '../worker/engine.ts';
import { StateBar } from './state-bar.ts';
import { titleOf } from './steps-panel.ts';

const TITLES: Record<ViewState['stage'], string> = {
  funnel: 'Funnel',
  vertices: 'Vertices',
  assembly: 'Assembly',
  clipping: 'Clipping',
  culling: 'Culling',
  coverage: 'Coverage',
  shaders: 'Shaders',
  uniforms: 'Uniforms',
  textures: 'Textures',
  trail: 'Trail',
};

/** The primitives that each stage lists. */
export const STAGE_FILTERS: Partial<Record<ViewState['stage'], Filter>> = {
  vertices: 'all',
  assembly: 'all',
  clipping: 'clipped',
  culling: 'culled',
  coverage: 'rasterized',
  shaders: 'all',
};

const NONE: Record<Filter, string> = {
  all: 'The draw assembles no primitive.',
  clipped: 'Nothing is clipped: every vertex is inside the clip volume.',
  culled: 'Nothing is culled. Set Cull, above, to see what would be.',
  rasterized: 'No primitive gets as far as coverage.',
};

/** Of a table's headings, which stay over its rows. */
const HEAD_HEIGHT = 26;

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

/** What the chosen stage shows. A string stands for what could not be had, and says why. */
export interface StageContents {
  inputs: DrawInputs | undefined;
  page: PrimitivePage | null;
  run: ShaderRun | string | null;
  /** By sampler. */
  thumbnails: (Bitmap | null)[];
  trail: TrailStop[] | string | null;
}

export class StagesPanel {
  readonly element: HTMLElement;
  readonly stateBar: StateBar;
  readonly shaders: ShaderView;
  private readonly heading = span('controls');
  private readonly tabs = box('bar');
  private readonly why = element('p', { id: 'why', className: 'why' });
  private readonly body = box('pane grow');
  private readonly grid: CoverageGrid;
  private page: PrimitivePage | null = null;
  private draw: number | null = null;
  /** What the body was last made from. */
  private sources: unknown[] = [];

  constructor(private readonly navigate: Navigate) {
    this.grid = new CoverageGrid((pixel) =>
      navigate({ pixel, draw: this.draw, call: null, primitive: this.page?.selected?.number ?? null }),
    );
    this.stateBar = new StateBar(navigate);
    this.shaders = new ShaderView(navigate);
    const parts = [box('bar', this.heading, this.stateBar.element), this.tabs, this.why, this.body];
    this.element = element('section', { id: 'stages', className: 'pane', ariaLabel: 'Stages' }, ...parts);
  }

  move(how: keyof PrimitivePage['moves']): void {
    const primitive = this.page?.moves[how];
    if (primitive !== undefined) this.navigate({ ...NEW_FRAGMENT, primitive });
  }

  show(viewState: ViewState, step: StepSummary, contents: StageContents): void {
    const { navigate } = this;
    const { draw, parts, problem } = step;
    const { stage } = viewState;
    const part = parts.at(viewState.part);
    const page = (this.page = stage === 'shaders' ? null : contents.page);
    this.draw = draw;
    const names = parts.map((_, i) => `part ${i}`);
    const pickPart = (name: string): void => navigate({ ...NEW_FRAGMENT, draw, part: names.indexOf(name) });
    refill(
      this.heading,
      element('h2', {}, titleOf(step)),
      ...(parts.length > 1 ? [choice('part', names, names[viewState.part], pickPart)] : []),
    );
    this.stateBar.element.hidden = part === undefined;
    if (part !== undefined) this.stateBar.show(viewState, draw!, part.state, part.target.depth !== null);
    refill(
      this.tabs,
      tabs('stage', TITLES, stage, (name) => navigate({ stage: name })),
      ...(page === null ? [] : this.pager(page)),
    );
    this.why.hidden = problem === null;
    this.why.textContent = draw === null ? problem : `This draw leaves no pixel: ${problem}.`;

    if (stage === 'shaders' && contents.inputs !== undefined) {
      if (this.shaders.element.parentNode !== this.body) this.body.replaceChildren(this.shaders.element);
      this.sources = [];
      return this.shaders.show(viewState, draw!, contents.inputs, contents.run, contents.page?.selected ?? null);
    }
    // Zooming or picking a texel must not make a list jump back to its top.
    const sources = [stage, step, viewState.part, `${viewState.pixel}`, page, contents.trail, contents.inputs];
    if (sources.every((source, at) => source === this.sources[at])) return;
    this.sources = sources;
    const scrolled = document.getElementById('primitives');
    const [left, top] = [scrolled?.scrollLeft, scrolled?.scrollTop];
    refill(this.body, this.contents(viewState, step, contents));
    const list = document.getElementById('primitives');
    list?.scrollTo({ left, top });
    reveal(list, list?.querySelector('tr[aria-selected=true]'), HEAD_HEIGHT);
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
    { parts, method, draw }: StepSummary,
    { inputs, page, thumbnails, trail }: StageContents,
  ): Child {
    const { stage } = viewState;
    const part = parts.at(viewState.part);
    if (stage === 'trail') return trailView(trail, this.navigate);
    if (draw === null) return box('note', 'This step is no draw. Choose a draw to see its stages.');
    if (part === undefined || inputs === undefined) return '';
    if (stage === 'uniforms') return uniformsOf(inputs);
    if (stage === 'textures') return texturesOf(inputs, thumbnails, this.navigate);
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
      if (number !== undefined) this.navigate({ ...NEW_FRAGMENT, primitive: Number(number) });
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
