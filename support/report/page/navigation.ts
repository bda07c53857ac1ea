// Moves through the listed results and their differences, by the list, the buttons and the keyboard.
import { all } from '../../html/dom.ts';
import { MODES, type Comparison } from './comparison.ts';
import { comparisonIn } from './lazy-comparisons.ts';

type Step = 1 | -1;

const links = all('.list a') as HTMLAnchorElement[];
const position = document.querySelector('.position');
const entryOf = (link: HTMLAnchorElement): HTMLElement => document.getElementById(link.hash.slice(1))!;
const listed = (): HTMLElement[] => links.map(entryOf).filter(({ hidden }) => hidden === false);

/** The entry that the reader last went to or touched, and the set of pictures in it. */
let current: HTMLElement | undefined;
let currentSet: HTMLElement | undefined;

/** Brings the list in line with the filters and with the current entry. */
export function updateList(): void {
  for (const link of links) {
    link.parentElement!.hidden = entryOf(link).hidden;
    link.ariaCurrent = entryOf(link) === current ? 'true' : null;
  }
  const entries = listed();
  const index = entries.indexOf(current!);
  if (position !== null) position.textContent = index < 0 ? '' : `${index + 1} of ${entries.length}`;
  const item = document.querySelector<HTMLElement>('.list [aria-current]');
  const list = item?.closest('ol');
  if (list && (item!.offsetTop < list.scrollTop || item!.offsetTop > list.scrollTop + list.clientHeight - 40)) {
    list.scrollTop = item!.offsetTop - list.clientHeight / 2;
  }
}

function touch(target: Element): void {
  const entry = target.closest<HTMLElement>('.entry');
  if (entry === null) return;
  currentSet = target.closest<HTMLElement>('.viewer') ?? (entry === current ? currentSet : all('.viewer', entry)[0]);
  if (entry === current) return;
  current = entry;
  updateList();
  // A reload comes back to this entry or, if it has been accepted meanwhile, to the next.
  const entries = listed();
  const next = entries.includes(entry) ? beyond(entries, entry, 1).at(0) : undefined;
  history.replaceState({ next: next?.id }, '', `#${entry.id}`);
  history.scrollRestoration = 'manual';
}

function goTo(entry: HTMLElement): void {
  entry.toggleAttribute('open', true);
  entry.querySelector<HTMLElement>('.heading')!.focus({ preventScroll: true });
  touch(entry);
  entry.scrollIntoView();
}

/** After scrolling by hand, the reader is at the first entry in sight. */
function catchUp(): void {
  const top = document.querySelector('nav')!.getBoundingClientRect().bottom;
  const isInSight = (entry: HTMLElement): boolean => {
    const box = entry.getBoundingClientRect();
    return box.bottom > top && box.top < innerHeight;
  };
  if (current === undefined ? scrollY === 0 : isInSight(current)) return;
  const first = listed().find(isInSight);
  if (first !== undefined) touch(first);
}

/** The candidates that come after `from` on the page, or before it, the nearest first. */
function beyond(candidates: HTMLElement[], from: HTMLElement | undefined, step: Step): HTMLElement[] {
  const side = step === 1 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const found = candidates.filter((other) => from === undefined || (from.compareDocumentPosition(other) & side) !== 0);
  return step === 1 ? found : found.reverse();
}

function stepEntry(step: Step): void {
  const [next] = beyond(listed(), current, step);
  if (next !== undefined) goTo(next);
}

function showComparison(root: HTMLElement, comparison: Comparison): void {
  const entry = root.closest<HTMLElement>('.entry')!;
  if (entry !== current) goTo(entry);
  entry.toggleAttribute('open', true);
  comparison.focus();
  root.scrollIntoView({ block: 'nearest' });
}

/** Past a set's last area it goes on to the next set that differs, which may be another entry's. */
async function stepArea(step: Step): Promise<void> {
  const here = currentSet;
  if (here !== undefined) {
    const comparison = await comparisonIn(here);
    if (comparison.visitArea(comparison.view.area + step)) return showComparison(here, comparison);
  }
  const sets = listed().flatMap((entry) => all('.viewer', entry));
  for (const root of beyond(sets, here ?? current, step)) {
    // A comparison takes its scale from its place on the page.
    root.closest('details')!.open = true;
    const comparison = await comparisonIn(root);
    if (comparison.isEqual) continue;
    comparison.visitArea(step === 1 ? 0 : comparison.areaCount - 1);
    return showComparison(root, comparison);
  }
}

async function withComparison(use: (comparison: Comparison) => void): Promise<void> {
  if (current === undefined) stepEntry(1);
  if (currentSet !== undefined) use(await comparisonIn(currentSet));
}

const ACTIONS: Record<string, (() => void | Promise<void>) | undefined> = {
  j: () => stepEntry(1),
  k: () => stepEntry(-1),
  n: () => stepArea(1),
  p: () => stepArea(-1),
  '.': () => withComparison((comparison) => comparison.stepPixel(1)),
  ',': () => withComparison((comparison) => comparison.stepPixel(-1)),
  '/': () => all('nav input')[0].focus(),
  ...Object.fromEntries(
    MODES.map((mode, index) => [index + 1, () => withComparison((comparison) => comparison.show(mode))]),
  ),
};

/** An action may have to wait for pictures, and the next one starts from where it ends. */
let pending = Promise.resolve();

function act(key: string): void {
  pending = pending.then(catchUp).then(ACTIONS[key]).catch(reportError);
}

export function startNavigation(): void {
  for (const type of ['focusin', 'pointerdown'])
    document.addEventListener(type, (event) => touch(event.target as Element));
  for (const button of all('button[data-key]')) button.onclick = () => act(button.dataset.key!);
  for (const link of links) {
    link.onclick = (event) => {
      event.preventDefault();
      goTo(entryOf(link));
    };
  }
  document.onkeydown = (event) => {
    const { key, target, ctrlKey, altKey, metaKey } = event;
    const isTyping = (target as Element).matches('input[type=search]');
    const isShortcut = isTyping ? key === 'Enter' : Object.hasOwn(ACTIONS, key);
    if (!isShortcut || ctrlKey || altKey || metaKey) return;
    event.preventDefault();
    if (!isTyping) act(key);
    else for (const first of all('.entry:not([hidden])').slice(0, 1)) goTo(first);
  };
  const addressed = document.getElementById(location.hash.slice(1));
  if (addressed === null) return;
  const next = document.getElementById((history.state as { next?: string } | null)?.next ?? '');
  goTo(listed().includes(addressed) ? addressed : (next ?? addressed));
}
