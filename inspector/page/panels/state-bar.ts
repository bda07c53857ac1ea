// The controls that draw one draw again with other culling, another depth function or another polygon offset.
import type { DrawState, StateChanges } from '../../../rasterizer/trace.ts';
import { button, element, span } from '../../../support/html/dom.ts';
import { changeFrom, CHOICES, type Navigate, OFF, type ViewState } from '../view-state.ts';
import { choice, NumberField } from '../widgets/widgets.ts';

const LABELS: Record<keyof StateChanges, string> = {
  cullFace: 'Cull',
  frontFace: 'Front',
  depthFunc: 'Depth',
  polygonOffset: 'Offset',
};

/** Its fields are made once, so that one keeps the focus and what is being typed while the scene is drawn again. */
export class StateBar {
  readonly element: HTMLElement;
  private draw = 0;
  /** The call after which the picture on view was taken. */
  upto: number | null = null;
  private readonly selects = (Object.keys(CHOICES) as (keyof typeof CHOICES)[]).map(
    (name) => [name, choice(name, CHOICES[name], '', (text) => this.change(name, text))] as const,
  );
  private readonly offsets = ['factor', 'units'].map(
    (name) =>
      new NumberField(`offset-${name}`, `Polygon offset: ${name}`, () =>
        this.change('polygonOffset', this.offsets.map(({ value }) => value).join()),
      ),
  );
  private readonly labels = new Map<keyof StateChanges, HTMLElement>();
  private readonly reset: HTMLButtonElement;

  constructor(private readonly navigate: Navigate) {
    const controls = [...this.selects, ['polygonOffset', ...this.offsets.map(({ input }) => input)] as const];
    for (const [name, ...fields] of controls) this.labels.set(name, element('label', {}, LABELS[name], ...fields));
    const reset = (): void =>
      navigate(({ changes }) => ({
        changes: Object.fromEntries(Object.entries(changes).filter(([draw]) => Number(draw) !== this.draw)),
      }));
    this.reset = button('Reset', "Draw it with the scene's own state", reset, 'reset');
    this.element = span('push controls', ...this.labels.values(), this.reset);
  }

  /** `state` has the changes in it. */
  show({ changes }: ViewState, draw: number, state: DrawState, hasDepth: boolean): void {
    this.draw = draw;
    for (const [name, select] of this.selects) {
      const lacksDepth = name === 'depthFunc' && !hasDepth;
      Object.assign(select, {
        value: state[name] ?? OFF,
        disabled: lacksDepth,
        title: lacksDepth ? 'There is no depth buffer' : '',
      });
    }
    this.offsets.forEach((field, at) => field.show(state.polygonOffset?.[at] ?? 0));
    for (const [name, label] of this.labels) label.className = name in (changes[draw] ?? {}) ? 'changed' : '';
    this.reset.disabled = !(draw in changes);
  }

  /** The draw is named from now on, since a change may make another one win the pixel. */
  private change(name: keyof StateChanges, text: string): void {
    const { draw } = this;
    const made = changeFrom(name, text);
    if (made === null) return;
    this.navigate((now) => ({
      changes: { ...now.changes, [draw]: { ...now.changes[draw], ...made } },
      ...(now.draw === null && { draw, call: null, upto: this.upto }),
    }));
  }
}
