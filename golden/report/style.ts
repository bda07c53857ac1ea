// The review page's style sheet.

export const STYLE = `
:root { color-scheme: light dark; font: 14px/1.45 system-ui, sans-serif;
  --line: light-dark(#d5d9df, #3a4048); --dim: light-dark(#59626e, #a0a9b5); --well: light-dark(#f3f5f7, #22262c); }
body { max-width: 1280px; margin: 0 auto; padding: 20px; }
[hidden] { display: none !important; }
h1 { font-size: 22px; margin: 0 0 8px; }
h1 span { color: var(--tone); font-size: 16px; margin-left: 8px; }
h2, h3 { font-size: 14px; margin: 0; overflow-wrap: anywhere; }
h3 { margin-top: 12px; }
.failed, .error { --tone: light-dark(#c0202c, #ff8089); }
.notice { --tone: light-dark(#8a5b00, #e8b84a); }
.skipped { --tone: var(--dim); }
.passed { --tone: light-dark(#17722f, #5fd07d); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 14px; margin: 0 0 10px; }
dt, figcaption, .summary, .command span, .groups summary { color: var(--dim); }
dd { margin: 0; overflow-wrap: anywhere; }
button, input[type=search], select { font: inherit; padding: 3px 10px; border: 1px solid var(--line); border-radius: 5px;
  background: Canvas; color: CanvasText; }
button, summary { cursor: pointer; }
button[aria-pressed=true] { background: CanvasText; color: Canvas; }
nav, .tools { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; margin: 10px 0; }
nav button[aria-pressed=false], .groups td { color: var(--tone); }
nav input { margin-left: auto; }
.tools label { display: flex; gap: 6px; align-items: center; margin-left: 10px; }
td, th { padding: 1px 8px; text-align: right; font-weight: normal; }
th:first-child { text-align: left; }
.groups button { border: 0; padding: 0 4px; }
.entry { border-top: 1px solid var(--line); padding: 6px 0; }
.entry[open] { padding-bottom: 18px; }
.heading { display: flex; flex-wrap: wrap; gap: 0 10px; }
.heading::before { content: ''; width: 10px; }
summary.heading::before { content: '\\25B8'; }
[open] > summary.heading::before { content: '\\25BE'; }
.status { color: var(--tone); font-weight: 600; min-width: 72px; }
pre, code, .values { font: 12.5px/1.5 ui-monospace, monospace; }
pre, code { background: var(--well); border-radius: 5px; padding: 5px 10px; white-space: pre-wrap; overflow-wrap: anywhere; }
pre { margin: 8px 0; }
.command { display: flex; gap: 10px; align-items: baseline; margin: 6px 0 0; }
.command span { flex: 0 0 120px; }
.command code { flex: 1; }
.viewer:empty { height: 440px; }
.row { display: flex; gap: 12px; align-items: start; }
figure { margin: 0 0 8px; flex: 0 1 auto; min-width: 0; }
canvas { display: block; max-width: 100%; image-rendering: pixelated; cursor: crosshair; outline: 1px solid var(--line);
  background: repeating-conic-gradient(#bbb 0 25%, #eee 0 50%) 0 0 / 16px 16px; }
canvas:focus-visible { outline: 2px solid Highlight; }
.frame { position: relative; }
.frame canvas + canvas { position: absolute; inset: 0; }
.divider, .cursor { position: absolute; pointer-events: none; }
.divider { top: 0; bottom: 0; border-left: 1px solid #fff; box-shadow: 0 0 0 1px #0008; }
.cursor { width: 11px; height: 11px; translate: -50% -50%; border: 1px solid #fff; border-radius: 50%; box-shadow: 0 0 0 1px #000; }
.zoom { flex-wrap: wrap; }
.zoom canvas { cursor: pointer; }
.values td { min-width: 32px; }
.values caption { text-align: left; padding: 0 8px; white-space: nowrap; }
.differs { color: var(--tone); font-weight: 700; }
`;
