// What a browser gives HTML elements before any style sheet: the "Rendering" chapter of HTML, with Chromium's controls.
import type { Declaration } from '../css/syntax.ts';

export const DEFAULT_SHEET = `
html, body, address, article, aside, blockquote, center, dd, details, dialog, div, dl, dt, fieldset, figcaption, figure,
footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, main, menu, nav, ol, p, pre, search, section, summary, ul {
  display: block
}
area, base, datalist, head, link, meta, noscript, param, rp, script, source, style, template, title, track, [hidden],
dialog:not([open]), details:not([open]) > :not(summary), [popover], input[type=hidden], audio:not([controls]) {
  display: none
}
slot { display: contents }
li { display: list-item }
body { margin: 8px }
p, dl, pre, ul, ol, menu, blockquote, figure { margin-block: 1em }
:is(ul, ol, menu, dl) :is(ul, ol, menu) { margin-block: 0 }
ul, ol, menu { padding-left: 40px }
blockquote, figure { margin-inline: 40px }
dd { margin-left: 40px }
h1 { font-size: 2em; margin-block: 0.67em }
h2 { font-size: 1.5em; margin-block: 0.83em }
h3 { font-size: 1.17em; margin-block: 1em }
h4 { margin-block: 1.33em }
h5 { font-size: 0.83em; margin-block: 1.67em }
h6 { font-size: 0.67em; margin-block: 2.33em }
h1, h2, h3, h4, h5, h6, th { font-weight: bold }
b, strong { font-weight: bolder }
i, em, cite, dfn, var, address { font-style: italic }
pre, code, kbd, samp, tt { font-family: monospace }
pre { white-space: pre }
nobr { white-space: nowrap }
small, sub, sup { font-size: smaller }
big { font-size: larger }
sub { vertical-align: sub }
sup { vertical-align: super }
center { text-align: -webkit-center }
hr { margin: 0.5em auto; border: 1px inset; overflow: hidden }
iframe { border: 2px inset }
canvas, img, video, iframe { overflow: clip }
svg { overflow: hidden }
foreignObject { display: block; position: relative; overflow: hidden }
dialog { position: absolute; inset-inline: 0; width: fit-content; height: fit-content; margin: auto; border: solid; padding: 1em }
fieldset { margin-inline: 2px; border: 2px groove; padding: 0.35em 0.75em 0.625em; min-width: min-content }
legend { padding-inline: 2px }
table { display: table; box-sizing: border-box; border-spacing: 2px; border-collapse: separate; text-indent: 0 }
caption { display: table-caption; text-align: -webkit-center }
colgroup { display: table-column-group }
col { display: table-column }
thead { display: table-header-group }
tbody { display: table-row-group }
tfoot { display: table-footer-group }
thead, tbody, tfoot { vertical-align: middle }
tr { display: table-row; vertical-align: inherit }
td, th { display: table-cell; padding: 1px; vertical-align: inherit }
th { text-align: center }
input, select, textarea, button {
  display: inline-block; font: 13.333333px Arial; letter-spacing: normal; word-spacing: normal; text-transform: none;
  text-indent: 0; text-align: start
}
input { padding: 1px 2px; border: 2px inset }
button, input:is([type=button], [type=submit], [type=reset]) {
  box-sizing: border-box; padding: 1px 6px; border: 2px outset; text-align: center
}
input:is([type=checkbox], [type=radio], [type=range], [type=file], [type=image]) { padding: 0; border: none }
input[type=checkbox] { box-sizing: border-box; margin: 3px 3px 3px 4px }
input[type=radio] { box-sizing: border-box; margin: 3px 3px 0 5px }
input[type=range] { margin: 2px }
input[type=color] { box-sizing: border-box; width: 50px; height: 27px; border-width: 1px }
select { box-sizing: border-box; border: 1px solid }
textarea { font-family: monospace; padding: 2px; border: 1px solid; white-space: pre-wrap; overflow: auto }
progress, meter { display: inline-block; box-sizing: border-box; width: 10em; height: 1em; vertical-align: -0.2em }
meter { width: 5em }
[dir=rtl] { direction: rtl }
[dir=ltr] { direction: ltr }
`;

export const QUIRKS_SHEET = `
form { margin-bottom: 1em }
table { font-size: initial; font-weight: initial; font-style: initial; line-height: initial; white-space: initial; text-align: initial }
input, textarea { box-sizing: border-box }
`;

/** For each tag, its attributes that stand for lengths. Those of a canvas give its natural size instead. */
const LENGTH_ATTRIBUTES = new Map<string, [attribute: string, property: string][]>([
  ...'img video iframe embed object svg table td th tr hr'.split(' ').map((tag): [string, [string, string][]] => [
    tag,
    [
      ['width', 'width'],
      ['height', 'height'],
    ],
  ]),
  [
    'body',
    [
      ['marginwidth', 'margin-inline'],
      ['leftmargin', 'margin-inline'],
      ['marginheight', 'margin-block'],
      ['topmargin', 'margin-block'],
    ],
  ],
]);

/** The declarations that an element's attributes stand for. Any rule of the page wins over them. */
export function presentationalHints(element: Element): Declaration[] {
  const hints: Declaration[] = [];
  const { localName } = element;
  const add = (name: string, value: string): void => void hints.push({ name, value, isImportant: false });
  const addLength = (name: string, written: string | null | undefined): void => {
    const match = /^\s*(\d+(?:\.\d+)?)(%|(?:r?em|vw|vh)$)?/.exec(written ?? '');
    if (match !== null) add(name, match[1] + (match[2] === '%' || localName === 'svg' ? (match[2] ?? 'px') : 'px'));
  };
  for (const [attribute, name] of LENGTH_ATTRIBUTES.get(localName) ?? [])
    addLength(name, element.getAttribute(attribute));
  if (
    (localName === 'img' || localName === 'video') &&
    hints.filter(({ value }) => value.endsWith('px')).length === 2
  ) {
    add('aspect-ratio', `auto ${hints.map(({ value }) => parseFloat(value)).join(' / ')}`);
  }
  if (localName === 'iframe' && element.getAttribute('frameborder') === '0') add('border-width', '0');
  if (localName === 'table') {
    addLength('border-spacing', element.getAttribute('cellspacing'));
    if (Number(element.getAttribute('border')) > 0) add('border', `${element.getAttribute('border')}px outset`);
  }
  if (localName === 'td' || localName === 'th') {
    const table = element.closest('table');
    addLength('padding', table?.getAttribute('cellpadding'));
    if (Number(table?.getAttribute('border')) > 0) add('border', '1px inset');
    if (element.hasAttribute('valign')) add('vertical-align', element.getAttribute('valign')!);
  }
  const align = element.getAttribute('align')?.toLowerCase();
  if (align === undefined) return hints;
  if (!/^(img|table|iframe)$/.test(localName)) add('text-align', align === 'center' ? '-webkit-center' : align);
  else if (align === 'center' && localName === 'table') add('margin-inline', 'auto');
  else add('float', align);
  return hints;
}
