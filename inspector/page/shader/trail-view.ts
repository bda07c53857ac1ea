// The trail of the picked pixel back through the passes, with a way to each draw on it.
import { box, button, element } from '../../../support/html/dom.ts';
import { describeStop } from '../../debug/text.ts';
import type { TrailStop } from '../../debug/trail.ts';
import { type Navigate, NEW_STEP } from '../view-state.ts';

function listOf(stops: TrailStop[], from: number | null, navigate: Navigate): HTMLElement {
  const items = stops.flatMap((stop, index) => {
    if (stop.from !== from) return [];
    const { writer, pixel, findings } = stop;
    const [lead, by] = describeStop(stop);
    const debug = (): void =>
      navigate({
        ...NEW_STEP,
        draw: writer!.draw,
        pixel,
        stage: 'shaders',
        shader: 'fragment',
        view: 'colour',
        range: null,
        zoom: null,
      });
    const action =
      writer?.draw === undefined
        ? ''
        : button('Debug', `Step through draw ${writer.draw} there`, debug, `stop-${index}`);
    const notes = findings.map((text) => box('problem', text));
    return element(
      'li',
      {},
      box('faint', lead),
      element('b', {}, by),
      ' ',
      action,
      ...notes,
      listOf(stops, index, navigate),
    );
  });
  return element('ul', {}, ...items);
}

export function trailView(trail: TrailStop[] | string | null, navigate: Navigate): HTMLElement {
  if (!Array.isArray(trail))
    return box('note', trail ?? 'Click a pixel to follow it back through the passes that it comes from.');
  return element('div', { id: 'trail', className: 'scroll padded', tabIndex: 0 }, listOf(trail, null, navigate));
}
