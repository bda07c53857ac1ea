// Steps forward and back through a shader's run, with its source on one side and its variables on the other.
import type { DrawInputs } from '../../../rasterizer/journal.ts';
import type { ListedPrimitive, Lookup, ShaderValue } from '../../../rasterizer/trace.ts';
import { box, button, type Child, element, row, span } from '../../../support/html/dom.ts';
import type { Finding, ShaderRun } from '../../debug/run.ts';
import { eventText, findingsOf, imageOfTexel, texelName, valueText } from '../../debug/wording.ts';
import { number, vector } from '../../history/wording.ts';
import type { Navigate, ViewState } from '../view-state.ts';
import { choice, definitions, refill, tabs } from '../widgets/widgets.ts';
import { viewOfImage } from './inputs.ts';
import { scopesAt } from './scopes.ts';
import { SourceView } from './source-view.ts';

const MOST_TEXELS = 32;

export class ShaderView {
  readonly element: HTMLElement;
  private readonly bar = box('bar');
  private readonly source = new SourceView((line) => this.goToLine(line));
  private readonly side = element('div', {
    id: 'variables',
    className: 'scroll padded',
    tabIndex: 0,
    ariaLabel: 'Variables',
  });
  private run: ShaderRun | null = null;
  private at = 0;

  constructor(private readonly navigate: Navigate) {
    this.element = box('pane grow', this.bar, box('split', this.source.element, this.side));
  }

  /** `isOver` passes over the calls on the way. */
  move(by: 1 | -1, isOver = false): void {
    const events = this.element.isConnected ? (this.run?.events ?? []) : [];
    let next = this.at + by;
    while (isOver && events[next]?.depth > events[this.at].depth) next += by;
    if (next in events) this.goTo(next);
  }

  /** `run` is a message where there is none. */
  show(
    viewState: ViewState,
    draw: number,
    { sources }: DrawInputs,
    given: ShaderRun | string | null,
    primitive: ListedPrimitive | null,
  ): void {
    const run = (this.run = typeof given === 'string' ? null : given);
    const events = run?.events ?? [];
    this.at = Math.min(
      viewState.at ?? (run?.firstNonFinite ?? run?.firstUndefined)?.event ?? Infinity,
      events.length - 1,
    );
    const titles = { fragment: 'Fragment', vertex: 'Vertex' };
    const stages = tabs('shader', titles, viewState.shader, (shader) => this.navigate({ shader, at: null }));
    refill(
      this.bar,
      stages,
      ...this.vertexChoice(run, primitive),
      ...(run === null || events.length === 0 ? [] : this.controls(run)),
    );
    this.source.show(sources[viewState.shader], events, this.at);
    refill(
      this.side,
      ...(run === null
        ? [box('faint', typeof given === 'string' ? given : 'This draw has no primitive.')]
        : this.details(run, draw)),
    );
  }

  private goTo(at: number): void {
    this.navigate({ at: (this.at = at) }, true);
  }

  /** To the line's next event, or else its first. */
  private goToLine(line: number): void {
    const own = (this.run?.events ?? []).flatMap((event, at) => (event.line === line ? at : []));
    if (own.length > 0) this.goTo(own.find((at) => at > this.at) ?? own[0]);
  }

  private vertexChoice(run: ShaderRun | null, primitive: ListedPrimitive | null): Child[] {
    if (run?.vertex === undefined) return [];
    const indices = [...new Set([...(primitive?.vertices.map(({ index }) => index) ?? []), run.vertex])];
    const names = indices.map((index) => `vertex ${index}`);
    return [
      choice('vertex', names, `vertex ${run.vertex}`, (name) =>
        this.navigate({ vertex: indices[names.indexOf(name)], at: null }),
      ),
    ];
  }

  private controls({ events, firstNonFinite, firstUndefined }: ShaderRun): Child[] {
    const { at } = this;
    const last = events.length - 1;
    const step = (text: string, title: string, id: string, isPossible: boolean, go: () => void): Child =>
      button(text, title, isPossible ? go : null, `run-${id}`);
    const jump = (text: string, id: string, finding: Finding | null): Child[] =>
      finding === null ? [] : [step(text, `Line ${finding.line}`, id, true, () => this.goTo(finding.event))];
    const lookups = events.flatMap(({ kind }, index) => (kind === 'lookup' ? index : []));
    return [
      box(
        'actions',
        step('|‹', 'The first step', 'first', at > 0, () => this.goTo(0)),
        step('‹ Back', 'The step before (k)', 'back', at > 0, () => this.move(-1)),
        step('Step ›', 'The next step (j)', 'next', at < last, () => this.move(1)),
        step('Over ›', 'The next step outside this call (J)', 'over', at < last, () => this.move(1, true)),
        step('›|', 'The last step', 'last', at < last, () => this.goTo(last)),
        step('Lookup ›', 'The next lookup', 'lookup', lookups.length > 0, () =>
          this.goTo(lookups.find((index) => index > at) ?? lookups[0]),
        ),
        ...jump('First NaN', 'nan', firstNonFinite),
        ...jump('First undefined', 'undefined', firstUndefined),
      ),
      element(
        'span',
        { id: 'run-place', className: 'push faint' },
        `${at + 1} of ${events.length.toLocaleString('en')}`,
      ),
    ];
  }

  private details(run: ShaderRun, draw: number): Child[] {
    const { events, inputs, outputs, cut, stage, vertexRun } = run;
    const event = events.at(this.at);
    const toVertex = (): void => this.navigate({ shader: 'vertex', vertex: vertexRun!.vertex, at: null });
    const listed = (title: string, rows: [string, ShaderValue, Child?][]): Child[] =>
      rows.length === 0
        ? []
        : [
            element('h3', {}, title),
            definitions(rows.map(([name, value, action = '']) => [name, span('', action, valueText(value))])),
          ];
    const plain = (values: ShaderRun['inputs']): [string, ShaderValue][] =>
      Object.entries(values).map(([name, value]) => [name, value.length === 1 ? value[0] : value]);
    const picture = (variable: string, value: ShaderValue, line: number | null): Child =>
      stage === 'vertex' || line === null || [value].flat().length > 4
        ? ''
        : button('▦', `Show ${variable} at line ${line} for every pixel`, () =>
            this.navigate({
              view: 'variable',
              variable,
              line,
              range: null,
              image: null,
              draw,
              call: null,
              at: this.at,
            }),
          );
    return [
      ...(event === undefined
        ? []
        : [element('p', { id: 'run-event', className: 'mono' }, `Line ${event.line}: ${eventText(event)}`)]),
      ...(event?.kind === 'lookup' ? [this.texels(event, run)] : []),
      ...findingsOf(run).map((text) => box('problem', text)),
      ...(vertexRun === undefined ? [] : [button(`Debug vertex ${vertexRun.vertex}`, '', toVertex, 'run-vertex')]),
      ...(cut === null ? [] : [box('faint', cut)]),
      ...scopesAt(events, this.at).flatMap(({ name, variables }) =>
        listed(
          name,
          [...variables]
            .reverse()
            .map(([variable, { value, line }]) => [variable, value, picture(variable, value, line)]),
        ),
      ),
      ...listed(stage === 'vertex' ? 'attributes' : 'varyings', plain(inputs)),
      ...listed('outputs', plain(outputs)),
    ];
  }

  private texels({ sampler, texels }: Lookup, { textures }: ShaderRun): Child {
    const texture = textures.find(({ name }) => name === sampler)!;
    const rows = texels
      .toSorted((a, b) => b.weight - a.weight)
      .slice(0, MOST_TEXELS)
      .map((texel, at) => {
        const { number: image, layer, isDrawn } = imageOfTexel(texture, texel);
        const title = isDrawn ? 'Show it, and the draws that wrote it' : 'Show it';
        const link = button(
          texelName(texel, texture.type),
          title,
          () => this.navigate({ ...viewOfImage(image, layer, [texel.x, texel.y]), at: this.at }),
          `texel-${at}`,
        );
        return row([link, number(texel.weight, 3), vector(texel.value, 4)]);
      });
    const more = texels.length > MOST_TEXELS ? box('faint', `and ${texels.length - MOST_TEXELS} more`) : '';
    return rows.length === 0
      ? ''
      : box('', element('table', { id: 'texels' }, row(['texel', 'weight', 'value'], 'th'), ...rows), more);
  }
}
