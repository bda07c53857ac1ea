// The review page's style sheet.
import { BASE_STYLE } from '../html/base-style.ts';

export const STYLE = `${BASE_STYLE}
:root { color-scheme: light dark; font-size: 14px; scroll-padding-top: 46px; scrollbar-gutter: stable;
  --line: light-dark(#d5d9df, #3a4048); --dim: light-dark(#59626e, #a0a9b5); --well: light-dark(#f3f5f7, #22262c); }
body { max-width: 1520px; margin: 0 auto; padding: 20px; overflow-wrap: anywhere; }
h1 { font-size: 22px; margin: 0 0 8px; display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: baseline; }
h1 span { color: var(--tone); font-size: 16px; padding: 1px 10px; border: 1px solid; border-radius: 5px; }
h2, h3 { font-size: 14px; margin: 0; }
h3 { margin-top: 12px; }
.failed, .error { --tone: light-dark(#c0202c, #ff8089); }
.failed[data-status=undecided] { --tone: light-dark(#7a35c2, #c9a0ff); }
.notice { --tone: light-dark(#8a5b00, #e8b84a); }
.skipped { --tone: var(--dim); }
.passed { --tone: light-dark(#17722f, #5fd07d); }
.scope { margin: 0 0 8px; }
.scope code { padding: 1px 5px; }
dl { gap: 0 14px; margin: 0 0 10px; }
dt, figcaption, .summary, .remark, .legend, .command span, header summary { color: var(--dim); }
kbd, .earlier { padding: 0 5px; border: 1px solid var(--line); border-radius: 4px; font-size: 12px; white-space: nowrap; }
.earlier { color: var(--dim); background: var(--well); align-self: center; }
button, input[type=search], select { padding: 3px 10px; border: 1px solid var(--line); border-radius: 5px;
  background: Canvas; color: CanvasText; }
button[aria-pressed=true] { background: CanvasText; color: Canvas; }
.filters, .tools { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; margin: 10px 0; }
.filters button[aria-pressed=false], .groups td { color: var(--tone); }
.tools label { display: flex; gap: 6px; align-items: center; margin-left: 8px; }
nav { position: sticky; top: 0; z-index: 1; display: flex; gap: 6px; align-items: center; height: 44px; background: Canvas;
  margin: 0 -8px; padding: 0 8px; white-space: nowrap; }
nav input { margin-left: auto; min-width: 0; flex: 0 1 200px; width: 0; }
nav, .list { overflow-anchor: none; }
.columns { display: flex; gap: 20px; align-items: start; }
main { flex: 1; min-width: 0; }
.list { position: sticky; top: 46px; flex: 0 0 230px; min-width: 0; }
.list summary { font-weight: 600; padding: 6px 0; }
.list ol { position: relative; margin: 0; padding: 2px; list-style: none; max-height: calc(100vh - 100px); overflow-y: auto; }
.list a { display: flex; gap: 6px; padding: 2px 6px; border-radius: 5px; color: inherit; text-decoration: none; }
.list a:hover, .list [aria-current] { background: var(--well); }
.list [aria-current] { box-shadow: inset 3px 0 var(--tone); }
.list a > :first-child { flex: 1 1 50%; }
.list .status { min-width: 0; font-weight: normal; font-size: 12px; align-self: center; overflow-wrap: normal; flex: none; max-width: 40%; }
td, th { padding: 1px 8px; text-align: right; font-weight: normal; overflow-wrap: normal; }
th:first-child { text-align: left; }
.table { margin: 8px 0; max-height: 260px; overflow: auto; }
.table th, .table td:not(.number) { text-align: left; }
.table th { color: var(--dim); }
.groups { overflow-x: auto; }
.groups button { border: 0; padding: 0 4px; }
.entry { border-top: 1px solid var(--line); padding: 6px 0; }
.entry[open] { padding-bottom: 18px; }
.heading { display: flex; flex-wrap: wrap; gap: 0 10px; }
.heading::before { content: ''; width: 10px; }
summary.heading::before { content: '\\25B8'; }
[open] > summary.heading::before { content: '\\25BE'; }
.status { color: var(--tone); font-weight: 600; min-width: 72px; }
p.remark { margin: 4px 0; }
pre, code, .values { font: 12.5px/1.5 ui-monospace, monospace; }
pre, code { background: var(--well); border-radius: 5px; padding: 5px 10px; white-space: pre-wrap; }
pre { margin: 8px 0; }
.command { display: flex; gap: 4px 10px; align-items: baseline; margin: 6px 0 0; }
.command span { flex: 0 0 120px; }
.command code { flex: 1; }
.command button { flex: none; }
.viewer { display: flow-root; }
.viewer:empty { height: 620px; }
.row { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: start; }
figure { margin: 0 0 8px; }
canvas { display: block; image-rendering: pixelated; outline: 1px solid var(--line); }
.frame { width: fit-content; }
.frame:focus-visible { outline: 2px solid Highlight; outline-offset: 2px; }
.frame canvas + canvas { position: absolute; inset: 0; }
.divider, .outline { position: absolute; pointer-events: none; }
.divider { top: 0; bottom: 0; border-left: 1px solid #fff; box-shadow: 0 0 0 1px #0008; }
.outline { padding: 7px; margin: -8px; border: 1px solid #ffb000; box-shadow: 0 0 0 1px #000; }
.legend p { display: flex; flex-wrap: wrap; gap: 0 12px; margin: 0; font-size: 13px; }
.zoom { margin-top: 8px; }
.zoom canvas { cursor: pointer; }
.zoom .remark { padding: 0 8px; }
.values td { min-width: 32px; }
.values caption { text-align: left; padding: 0 8px; white-space: nowrap; }
.differs { color: var(--tone); font-weight: 700; }
@media (max-width: 960px) {
  .columns { display: block; }
  .list { position: static; margin-bottom: 10px; }
  .list ol { max-height: 180px; }
}
@media (max-width: 560px) {
  body { padding: 12px; }
  nav button { padding: 3px 6px; }
  .position { display: none; }
  .command { flex-wrap: wrap; }
  .command span { flex-basis: 100%; }
  .loupes { column-gap: 6px; }
  .loupes canvas { width: 104px; }
}
`;
