// Writes a report as one HTML file. The text is there without a script; page/ adds the viewers, the search and the keys.
import { hash } from 'node:crypto';
import { extname } from 'node:path';
import { shellFolder } from '../command-line/launcher.ts';
import { writeWholeFile } from '../files/write-file.ts';
import { markup, type Markup, page } from '../html/html.ts';
import { pixelDataOf, sizeInHeader } from '../image/png-structure.ts';
import { headline, labelOf, scopeNote } from './headline.ts';
import type { PackedPicture, PackedSet } from './page/pixels.ts';
import {
  countOf,
  groupsOf,
  isFailure,
  NOT_RUN,
  pngOf,
  type Picture,
  type PictureSet,
  type Report,
  type ReportEntry,
  type Severity,
  type Table,
} from './report.ts';
import { STYLE } from './style.ts';

const RANK: Record<Severity, number> = { failed: 0, error: 0, notice: 1, skipped: 2, passed: 4 };
const KEYS = [
  ['j k', 'next and previous in the list'],
  ['n p', 'next and previous difference'],
  ['. ,', 'next and previous differing pixel'],
  ['1 2 3 4', 'side by side, swipe, blink, difference'],
  ['← ↑ ↓ →', 'move the zoom in a picture; ten pixels with Shift'],
  ['/', 'find by name'],
];

const rankOf = ({ severity, status, hasWarning }: ReportEntry): number =>
  status === NOT_RUN ? 3 : Math.min(RANK[severity], hasWarning ? RANK.notice : Infinity);

const toneOf = (entry: ReportEntry): string => (entry.hasWarning ? 'notice' : entry.severity);

/** It follows from the name, so an address still leads to its entry after another run. */
const idOf = ({ name }: ReportEntry): string => `entry-${hash('sha256', name).slice(0, 12)}`;

/** The page decodes the data itself, since a browser would multiply the colours by alpha, and so lose them. */
function pack(picture: Picture | undefined): PackedPicture | undefined {
  if (picture === undefined) return undefined;
  const png = pngOf(picture);
  return { label: picture.label, ...sizeInHeader(png), deflated: pixelDataOf(png).toString('base64') };
}

function viewer({ title, kind, expected, actual, overlooked }: PictureSet): Markup {
  const set: PackedSet = { kind, expected: pack(expected), actual: pack(actual), overlooked: pack(overlooked) };
  const heading = title === undefined ? undefined : markup`<h3>${title}</h3>`;
  return markup`${heading}<div class="viewer" data-pictures="${JSON.stringify(set)}"></div>`;
}

const earlierMark = ({ earlier }: ReportEntry): Markup | undefined =>
  earlier === undefined ? undefined : markup` <span class="earlier" title="${earlier}">earlier</span>`;

function tableMarkup({ headings, rows }: Table): Markup {
  const cellOf = (cell: Table['rows'][number][number]): Markup =>
    typeof cell === 'object'
      ? markup`<td><a href="${cell.href}">${cell.text}</a></td>`
      : markup`<td class="${typeof cell}">${cell}</td>`;
  const head = headings.map((heading) => markup`<th>${heading}</th>`);
  return markup`<div class="table"><table><tr>${head}</tr>${rows.map((row) => markup`<tr>${row.map(cellOf)}</tr>`)}</table></div>`;
}

function entryMarkup(entry: ReportEntry): Markup {
  const { name, group, summary, details = [], table, link, pictures = [], commands = [], earlier } = entry;
  const label = labelOf(entry);
  const heading = markup`<span class="status">${label}</span> <h2>${name}</h2>${earlierMark(entry)} <span class="summary">${summary}</span>`;
  const attributes = markup`id="${idOf(entry)}" class="entry ${toneOf(entry)}" data-name="${name}" data-group="${group}" data-status="${label}"`;
  const body = [
    ...(details.length > 0 ? [markup`<pre>${details.join('\n')}</pre>`] : []),
    ...(table === undefined ? [] : [tableMarkup(table)]),
    ...(link === undefined ? [] : [markup`<p class="link"><a href="${link.href}">${link.text}</a></p>`]),
    ...pictures.map(viewer),
    ...commands.map(
      ({ purpose, line }) =>
        markup`<p class="command"><span>${purpose}</span><code>${line}</code><button>Copy</button></p>`,
    ),
  ];
  if (body.length === 0) return markup`<div ${attributes}><div class="heading" tabindex="-1">${heading}</div></div>\n`;
  const origin = earlier === undefined ? undefined : markup`<p class="remark">From an earlier run: ${earlier}.</p>`;
  const open = isFailure(entry) || entry.isOpen ? 'open' : '';
  return markup`<details ${attributes} ${open}><summary class="heading">${heading}</summary>${origin}${body}</details>\n`;
}

const withLabel = (entries: ReportEntry[], label: string): ReportEntry[] =>
  entries.filter((entry) => labelOf(entry) === label);

function groupTable(entries: ReportEntry[], labels: string[]): Markup | undefined {
  const groups = [...groupsOf(entries)];
  if (groups.length < 2) return undefined;
  const rows = groups.map(([group, members]) => {
    const cells = labels.map((label) => {
      const found = withLabel(members, label);
      return found.length === 0 ? markup`<td></td>` : markup`<td class="${toneOf(found[0])}">${countOf(found)}</td>`;
    });
    return markup`<tr><th><button data-group="${group}" aria-pressed="false">${group}</button></th>${cells}</tr>`;
  });
  const head = labels.map((label) => markup`<th>${label}</th>`);
  return markup`<details class="groups"><summary>${groups.length} groups</summary>
<table><tr><th></th>${head}</tr>${rows}</table></details>`;
}

/** The failures or, without any, what else deserves a look; and the buttons that go through them. */
function listAndButtons(sorted: ReportEntry[]): [list?: Markup, buttons?: Markup] {
  const failures = sorted.filter(isFailure);
  const listed = failures.length > 0 ? failures : sorted.filter((entry) => rankOf(entry) === RANK.notice);
  if (listed.length === 0) return [];
  const [title, noun] = failures.length > 0 ? ['Failures', 'failure'] : ['Worth a look', 'result'];
  const isAllEarlier = listed.every(({ earlier }) => earlier !== undefined);
  const items = listed.map(
    (entry) =>
      markup`<li class="${toneOf(entry)}" data-status="${labelOf(entry)}"><a href="#${idOf(entry)}"><span>${entry.name}</span> <span class="status">${labelOf(entry)}</span>${isAllEarlier ? '' : earlierMark(entry)}</a></li>`,
  );
  const button = (key: string, text: string, label: string): Markup =>
    markup`<button data-key="${key}" aria-keyshortcuts="${key}" aria-label="${label}" title="${label} (${key})">${text}</button>`;
  return [
    markup`<details class="list" open><summary>${title} (${listed.length}${isAllEarlier ? ', earlier' : ''})</summary><ol>${items}</ol></details>`,
    markup`${button('k', '↑', `Previous ${noun}`)}${button('j', `↓ Next ${noun}`, `Next ${noun}`)}${button('n', 'Next difference', 'Next difference')}<span class="position remark" aria-live="polite"></span>`,
  ];
}

/** The scenes that the selection left out are listed too, unless the entries have an earlier result for them. */
export function entriesOnPage({ entries, selection }: Report): ReportEntry[] {
  const names = new Set(entries.map(({ name }) => name));
  return [...entries, ...(selection?.notRun ?? []).filter(({ name }) => !names.has(name))];
}

export async function writeReviewPage(path: string, report: Report): Promise<void> {
  const { title, facts, selection } = report;
  const entries = entriesOnPage(report);
  const sorted = entries.toSorted((a, b) => rankOf(a) - rankOf(b));
  const labels = [...new Set(sorted.map(labelOf))];
  const filters = labels.map((label) => {
    const found = withLabel(sorted, label);
    return markup`<button class="${toneOf(found[0])}" data-status="${label}" aria-pressed="false">${countOf(found)} ${label}</button>`;
  });
  const hasCommands = entries.some(({ commands = [] }) => commands.length > 0);
  const allFacts = { ...facts, ...(hasCommands && { 'Paste commands in': shellFolder() }) };
  const keys = KEYS.map(
    ([names, meaning]) =>
      markup`<dt>${names.split(' ').map((key) => markup`<kbd>${key}</kbd> `)}</dt><dd>${meaning}</dd>`,
  );
  const [list, buttons] = listAndButtons(sorted);
  const body = markup`<header>
<h1>${title}${headline(entries, selection)}</h1>
${scopeNote(entries, selection)}
<dl>${Object.entries(allFacts).map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
${groupTable(entries, labels)}
<details class="keys"><summary>Keys</summary><dl>${keys}</dl></details>
<div class="filters">${filters}</div>
</header>
<nav>${buttons}<input type="search" placeholder="Find by name" aria-label="Find by name"></nav>
<div class="columns">${list}<main></main></div>`;
  const script = new URL(`page/main${extname(import.meta.url)}`, import.meta.url);
  const [start, end] = (await page(title, STYLE, body, script)).split(/(?=<\/main>)/);
  // One entry at a time: with many failures, the whole page would not fit in a string.
  function* parts(): Generator<string> {
    yield start;
    for (const entry of sorted) yield entryMarkup(entry).source;
    yield end;
  }
  writeWholeFile(path, parts());
}
