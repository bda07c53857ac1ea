// Writes a report as one HTML file. The text is there without a script; page/ adds the viewers and the search.
import { extname } from 'node:path';
import { pixelDataOf, sizeInHeader } from '../png-structure.ts';
import { encodePng } from '../png.ts';
import { writeWholeFile } from '../write-file.ts';
import { markup, type Markup, page } from './html.ts';
import type { PackedPicture, PackedSet } from './page/pixels.ts';
import { groupsOf, type Picture, type PictureSet, type Report, type ReportEntry, type Severity } from './report.ts';
import { STYLE } from './style.ts';

const RANK: Record<Severity, number> = { failed: 0, error: 0, notice: 1, skipped: 2, passed: 3 };

const isFailure = ({ severity }: ReportEntry): boolean => RANK[severity] === 0;

/** The page decodes the data itself, since a browser would multiply the colours by alpha, and so lose them. */
function pack(picture: Picture | undefined): PackedPicture | undefined {
  if (picture === undefined) return undefined;
  const { label, image } = picture;
  const png = Buffer.isBuffer(image) ? image : encodePng(image);
  return { label, ...sizeInHeader(png), deflated: pixelDataOf(png).toString('base64') };
}

function viewer({ title, expected, actual, difference, focus }: PictureSet): Markup {
  const set: PackedSet = { expected: pack(expected), actual: pack(actual), difference: pack(difference), focus };
  const heading = title === undefined ? undefined : markup`<h3>${title}</h3>`;
  return markup`${heading}<div class="viewer" data-pictures="${JSON.stringify(set)}"></div>`;
}

function entryMarkup(entry: ReportEntry): Markup {
  const { name, group, severity, status, summary, details = [], pictures = [], commands = [] } = entry;
  const heading = markup`<span class="status">${status}</span> <h2>${name}</h2> <span class="summary">${summary}</span>`;
  const attributes = markup`class="entry ${severity}" data-name="${name}" data-group="${group}" data-status="${status}"`;
  const body = [
    ...(details.length > 0 ? [markup`<pre>${details.join('\n')}</pre>`] : []),
    ...pictures.map(viewer),
    ...commands.map(
      ({ purpose, line }) =>
        markup`<p class="command"><span>${purpose}</span><code>${line}</code><button>Copy</button></p>`,
    ),
  ];
  if (body.length === 0) return markup`<div ${attributes}><div class="heading">${heading}</div></div>\n`;
  const open = isFailure(entry) ? 'open' : '';
  return markup`<details ${attributes} ${open}><summary class="heading">${heading}</summary>${body}</details>\n`;
}

function groupTable(entries: ReportEntry[], statuses: string[]): Markup | undefined {
  const groups = [...groupsOf(entries)];
  if (groups.length < 2) return undefined;
  const rows = groups.map(([group, members]) => {
    const cells = statuses.map((status) => {
      const found = members.filter((entry) => entry.status === status);
      return markup`<td class="${found[0]?.severity}">${found.length > 0 ? found.length : ''}</td>`;
    });
    return markup`<tr><th><button data-group="${group}" aria-pressed="false">${group}</button></th>${cells}</tr>`;
  });
  const head = statuses.map((status) => markup`<th>${status}</th>`);
  return markup`<details class="groups"><summary>${groups.length} groups</summary>
<table><tr><th></th>${head}</tr>${rows}</table></details>`;
}

export async function writeReviewPage(path: string, { title, facts, entries }: Report): Promise<void> {
  const sorted = entries.toSorted((a, b) => RANK[a.severity] - RANK[b.severity]);
  const statuses = [...new Set(sorted.map(({ status }) => status))];
  const filters = statuses.map((status) => {
    const found = sorted.filter((entry) => entry.status === status);
    return markup`<button class="${found[0].severity}" data-status="${status}" aria-pressed="false">${found.length} ${status}</button>`;
  });
  const failures = entries.filter(isFailure).length;
  const body = markup`<header>
<h1>${title} <span class="${failures > 0 ? 'failed' : 'passed'}">${failures > 0 ? `${failures} failed` : 'none failed'}</span></h1>
<dl>${Object.entries(facts).map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
${groupTable(entries, statuses)}
<nav>${filters}<input type="search" placeholder="Find by name" aria-label="Find by name"></nav>
</header>
<main></main>`;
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
