// The inspector's page: keeps the view state, asks the worker for what that state shows, and fills the panels.
import { button, element, span } from '../../support/html/dom.ts';
import { messageOf } from '../../support/messages.ts';
import type { Row } from '../history/wording.ts';
import { Address } from './address.ts';
import { connect } from './client.ts';
import { HistoryPanel } from './panels/history-panel.ts';
import { PicturePanel } from './panels/picture-panel.ts';
import { StagesPanel } from './panels/stages-panel.ts';
import { StepsPanel } from './panels/steps-panel.ts';
import type { Payload } from './payload.ts';
import { type Navigate, NEW_STEP, STAGES, type ViewState, VIEWS } from './view-state.ts';
import { namedStep, Visit } from './visit.ts';
import { badge, formatCount, definitions } from './widgets/widgets.ts';
import type { Overview } from './worker/engine.ts';

const HELP: Row[] = [
  ['[ and ]', 'The step before, and the next'],
  ['1 to 7', 'Colour, alpha, depth, stencil, overdraw, this draw, NaNs'],
  ['Arrows', 'Move the picked pixel, ten at a time with Shift. In a list or a row of tabs, move there'],
  ['+, - and 0', 'Zoom in on the picked pixel, zoom out, and fit'],
  ['s and S', 'The next stage, and the one before'],
  [', and .', 'The primitive before, and the next'],
  ['j and k', "The shader's next step, and the one before. With Shift, over a call"],
  ['Tab', 'The next control'],
  ['?', 'This help'],
];

const address = new Address(() => void refresh());
let overview: Overview | null = null;
let isRefreshing = false;

const navigate: Navigate = (change, isMinor = false) => {
  const { state } = address;
  address.go({ ...state, ...(typeof change === 'function' ? change(state) : change) }, isMinor);
  // The list answers at once, so that the keys can run ahead of the drawing.
  const index = namedStep(overview?.steps ?? [], address.state);
  if (index >= 0) stepsPanel.show(overview!.steps, index, address.state.changes);
  void refresh();
};

const stepsPanel = new StepsPanel(({ draw, call }) =>
  navigate({ ...NEW_STEP, draw, call: draw === null ? call : null }),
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
    'Pixels count from the bottom left, and draws from 0. The address of this page names the draw, the pixel, the view and your changes, so it can be shared with the file.',
  ),
  button('Close', '', () => help.close()),
);
const connecting = connect({ ...document.getElementById('payload')!.dataset } as Payload);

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

async function visit(asked: ViewState): Promise<void> {
  const ask = await connecting;
  historyPanel.showPixel(asked);
  document.body.dataset.stage = asked.stage;
  overview = await ask('overview', [asked.changes]);
  showHeader(overview, asked);
  if (overview.steps.length === 0) throw new Error('This scene neither draws nor clears.');
  const panels = { steps: stepsPanel, picture: picturePanel, stages: stagesPanel, history: historyPanel };
  if (asked === address.state) await new Visit(ask, panels, overview.steps, asked, () => asked === address.state).run();
}

async function refresh(): Promise<void> {
  if (isRefreshing) return;
  isRefreshing = true;
  document.body.ariaBusy = 'true';
  for (let visited: ViewState | null = null; visited !== address.state;) {
    visited = address.state;
    await visit(visited).catch((error: unknown) => (failure.textContent = messageOf(error)));
  }
  document.body.ariaBusy = 'false';
  isRefreshing = false;
}

const turnStage = (by: number): void =>
  navigate(({ stage }) => ({ stage: STAGES.at((STAGES.indexOf(stage) + by) % STAGES.length) }));
const SHORTCUTS = new Map<string, () => void>([
  ['[', () => stepsPanel.move(-1)],
  [']', () => stepsPanel.move(1)],
  [',', () => stagesPanel.move('previous')],
  ['.', () => stagesPanel.move('next')],
  ['j', () => stagesPanel.shaders.move(1)],
  ['k', () => stagesPanel.shaders.move(-1)],
  ['J', () => stagesPanel.shaders.move(1, true)],
  ['K', () => stagesPanel.shaders.move(-1, true)],
  ['s', () => turnStage(1)],
  ['S', () => turnStage(-1)],
  ['+', () => picturePanel.viewer.zoom(2)],
  ['=', () => picturePanel.viewer.zoom(2)],
  ['-', () => picturePanel.viewer.zoom(1 / 2)],
  ['0', () => navigate({ zoom: null }, true)],
  ['?', () => help.showModal()],
  ...VIEWS.map((view, i): [string, () => void] => [`${i + 1}`, () => navigate({ view, range: null, image: null })]),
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
