// The controls that draw one draw again with other culling, another depth function or another polygon offset.
import type { DrawState, StateChanges } from '../../../rasterizer/trace.ts';
import { button, type Child, element } from '../../../support/html/dom.ts';
import { changeFrom, CHOICES, type Navigate, OFF, type ViewState } from '../view-state.ts';
import { choice } from '../widgets/widgets.ts';

const LABELS: Record<keyof StateChanges, string> = {
  cullFace: 'Cull',
  frontFace: 'Front',
  depthFunc: 'Depth',
  polygonOffset: 'Offset',
};

/** `state` has the changes in it. */
export function stateControls(
  { changes }: ViewState,
  draw: number,
  state: DrawState,
  hasDepth: boolean,
  navigate: Navigate,
): Child[] {
  const { [draw]: own = {}, ...others } = changes;
  const change = (name: keyof StateChanges, text: string): void => {
    const made = changeFrom(name, text);
    if (made !== null) navigate({ changes: { ...others, [draw]: { ...own, ...made } } });
  };
  const labelled = (name: keyof StateChanges, ...controls: HTMLElement[]): HTMLElement =>
    element('label', { className: name in own ? 'changed' : '' }, LABELS[name], ...controls);

  const selects = (Object.keys(CHOICES) as (keyof typeof CHOICES)[]).map((name) => {
    const select = choice(name, CHOICES[name], state[name] ?? OFF, (text) => change(name, text));
    if (name === 'depthFunc' && !hasDepth) Object.assign(select, { disabled: true, title: 'There is no depth buffer' });
    return labelled(name, select);
  });
  const offsets = ['factor', 'units'].map((name, i) => {
    const title = `Polygon offset: ${name}`;
    const value = `${Number((state.polygonOffset?.[i] ?? 0).toPrecision(7))}`;
    return element('input', { id: `offset-${name}`, type: 'number', step: 'any', value, title, ariaLabel: title });
  });
  for (const input of offsets) input.onchange = () => change('polygonOffset', offsets.map(({ value }) => value).join());
  const reset = draw in changes ? () => navigate({ changes: others }) : null;
  return [
    ...selects,
    labelled('polygonOffset', ...offsets),
    button('Reset', "Draw it with the scene's own state", reset, 'reset'),
  ];
}
