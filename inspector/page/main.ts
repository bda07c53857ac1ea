// The inspector's page: keeps the view state, asks the worker for what that state shows, and fills the panels.
import { button, element, span } from '../../support/html/dom.ts';
import { messageOf } from '../../support/messages.ts';
import type { Explanation } from '../history.ts';
import type { Row } from '../wording.ts';
import { connect } from './client.ts';
import type { Overview, StepSummary } from './engine.ts';
import { eventsOfStep, HistoryPanel, listedNumber } from './panels/history-panel.ts';
import { PicturePanel } from './panels/picture-panel.ts';
import { STAGE_FILTERS, StagesPanel } from './panels/stages-panel.ts';
import { StepsPanel } from './panels/steps-panel.ts';
import type { Payload } from './payload.ts';
import { formatViewState, type Navigate, parseViewState, type ViewState, STAGES, VIEWS } from './view-state.ts';
import { badge, formatCount, definitions } from './widgets/widgets.ts';

const HELP: Row[] = [
  ['[ and ]', 'The step before, and the next'],
  ['1 to 6', 'Colour, alpha, depth, stencil, overdraw, this draw'],
  ['Arrows', 'Move the picked pixel, ten at a time with Shift. In a list or a row of tabs, move there'],
  ['+, - and 0', 'Zoom in on the picked pixel, zoom out, and fit'],
  ['s and S', 'The next stage, and the one before'],
  [', and .', 'The primitive before, and the next'],
  ['Tab', 'The next control'],
  ['?', 'This help'],
];
const NO_PIXEL =
  'Click a pixel of the picture, or press an arrow key, to see every primitive that came to it and what became of each.';

let viewState = parseViewState(location.hash);
let overview: Overview | null = null;
let isRefreshing = false;

const navigate: Navigate = (change) => {
  viewState = { ...viewState, ...change };
  history.replaceState(null, '', formatViewState(viewState));
  // The list answers at once, so that the keys can run ahead of the drawing.
  if (overview !== null) stepsPanel.show(overview.steps, indexOf(overview.steps, viewState), viewState.changes);
  void refresh();
};

const stepsPanel = new StepsPanel(({ draw, call }) =>
  navigate({ draw, call: draw === null ? call : null, part: 0, primitive: null }),
);
const picturePanel = new PicturePanel(navigate);
const stagesPanel = new StagesPanel(navigate);
const historyPanel = new HistoryPanel(navigate);
const heading = element('h1', {}, 'exact-gl inspector');
const facts = span('faint');
const failure = element('span', { id: 'failure', role: 'alert' });
const verdict = element('span', { id: 'verdict', className: 'push' });
const help = element(
  'dialog',
  {},
  element('h2', {}, 'Keys'),
  definitions(HELP),
  element(
    'p',
    {},
    'Pixels count from the bottom left, and draws from 0. The address of this page names the draw, the pixel and your changes, so it can be shared with the file.',
  ),
  button('Close', '', () => help.close()),
);
const connecting = connect({ ...document.getElementById('payload')!.dataset } as Payload);

function indexOf(steps: StepSummary[], { draw, call }: ViewState): number {
  const named = steps.findIndex((step) => (draw === null ? step.call === call : step.draw === draw));
  const last = steps.findLastIndex(({ framebuffer }) => framebuffer === 0);
  return named >= 0 ? named : last >= 0 ? last : steps.length - 1;
}

function showHeader({ name, version, steps, matchesNode }: Overview, { changes, draw }: ViewState): void {
  const draws = steps.filter(({ kind }) => kind === 'draw').length;
  heading.textContent = name;
  facts.textContent = `WebGL ${version}, ${formatCount(draws, 'draw')}`;
  failure.textContent = draw !== null && draw >= draws ? `There is no draw ${draw}.` : '';
  const changed = Object.keys(changes).length;
  if (changed === 0) {
    verdict.replaceChildren(
      matchesNode
        ? badge('Drawn in this page: the same bytes as in Node', 'same')
        : badge('This page drew other bytes than Node', 'differs'),
    );
  } else {
    const effect = matchesNode ? 'the final picture is the same' : 'the final picture differs';
    verdict.replaceChildren(
      badge(`${formatCount(changed, 'draw')} changed: ${effect}`, 'changed'),
      ' ',
      button('Reset all', '', () => navigate({ changes: {} })),
    );
  }
}

/** Gives up as soon as the user has moved on. */
async function visit(asked: ViewState): Promise<void> {
  const ask = await connecting;
  const { changes, pixel } = asked;
  historyPanel.showPixel(pixel);
  overview = await ask('overview', [changes]);
  showHeader(overview, asked);
  if (overview.steps.length === 0) throw new Error('This scene neither draws nor clears.');
  if (asked !== viewState) return;
  const index = indexOf(overview.steps, asked);
  const step = overview.steps[index];
  const here = { ...asked, part: asked.part < step.parts.length ? asked.part : 0 };
  stepsPanel.show(overview.steps, index, changes);
  const shown = await ask('show', [index, changes]);
  picturePanel.show(here, step, shown, null);
  if (asked !== viewState) return;

  const explanation: Explanation | string =
    pixel === null ? NO_PIXEL : await ask('history', [pixel, step.framebuffer, changes]).catch(messageOf);
  historyPanel.show(explanation, step);
  const hints =
    typeof explanation === 'string'
      ? []
      : eventsOfStep(explanation, step.call).flatMap((event) =>
          event.part === here.part ? [listedNumber(explanation, event)] : [],
        );
  const filter = STAGE_FILTERS[here.stage];
  const hasList = filter !== undefined && step.parts.length > 0;
  const page = hasList ? await ask('primitives', [here.part, filter, here.primitive, hints], [index, changes]) : null;
  picturePanel.show(here, step, shown, page?.selected ?? null);
  stagesPanel.show(here, step, shown, page);
}

async function refresh(): Promise<void> {
  if (isRefreshing) return;
  isRefreshing = true;
  document.body.ariaBusy = 'true';
  for (let visited: ViewState | null = null; visited !== viewState;) {
    visited = viewState;
    await visit(visited).catch((error: unknown) => (failure.textContent = messageOf(error)));
  }
  document.body.ariaBusy = 'false';
  isRefreshing = false;
}

const turnStage = (by: number): void =>
  navigate({ stage: STAGES.at((STAGES.indexOf(viewState.stage) + by) % STAGES.length) });
const SHORTCUTS = new Map<string, () => void>([
  ['[', () => stepsPanel.move(-1)],
  [']', () => stepsPanel.move(1)],
  [',', () => stagesPanel.move('previous')],
  ['.', () => stagesPanel.move('next')],
  ['s', () => turnStage(1)],
  ['S', () => turnStage(-1)],
  ['+', () => picturePanel.viewer.zoom(2)],
  ['=', () => picturePanel.viewer.zoom(2)],
  ['-', () => picturePanel.viewer.zoom(1 / 2)],
  ['0', () => picturePanel.viewer.fit()],
  ['?', () => help.showModal()],
  ...VIEWS.map((view, i): [string, () => void] => [`${i + 1}`, () => navigate({ view })]),
]);

addEventListener('keydown', (event) => {
  const { target } = event;
  // Some keyboards type brackets with AltGr, which Windows reports as Control and Alt.
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey);
  if (isCommand || help.open || target instanceof HTMLInputElement) return;
  if (target === document.body) picturePanel.viewer.handleKey(event);
  if (!SHORTCUTS.has(event.key)) return;
  event.preventDefault();
  SHORTCUTS.get(event.key)!();
});
addEventListener('hashchange', () => navigate(parseViewState(location.hash)));

document.body.append(
  element(
    'header',
    { className: 'bar' },
    heading,
    facts,
    element('span', { id: 'busy' }),
    failure,
    verdict,
    button('Keys', 'Help (?)', () => help.showModal()),
  ),
  stepsPanel.element,
  picturePanel.element,
  stagesPanel.element,
  historyPanel.element,
  help,
);
void refresh();
