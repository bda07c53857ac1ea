// The inspector's style sheet.
import { BASE_STYLE } from '../../support/html/base-style.ts';

export const STYLE = `${BASE_STYLE}
:root {
  color-scheme: dark;
  --back: #14161b; --panel: #1c1f26; --raised: #272b35; --line: #353a47; --text: #dfe3ec; --faint: #98a1b3;
  --accent: #6cb6ff; --good: #62d493; --bad: #ff8080; --warn: #f2c14e; --cut: #c9a0ff;
  font-size: 13px;
}
* { box-sizing: border-box; }
body { margin: 0; height: 100vh; background: var(--back); color: var(--text); display: grid;
  grid-template: "top top top" auto "steps picture history" minmax(0, 1fr) "steps stages stages" var(--stages, 42vh)
    / clamp(200px, 14vw, 260px) minmax(0, 1fr) clamp(300px, 29vw, 560px); }
body[data-stage=shaders] { --stages: 54vh; }
h1, h2, h3, p, figure, pre, dl { margin: 0; }
h1 { font-size: 15px; overflow-wrap: anywhere; }
h2, h3 { font-size: 13px; }
code, pre, td, dd, .mono { font-family: ui-monospace, "DejaVu Sans Mono", monospace; font-size: 11.5px; }
button, select, input { color: inherit; background: var(--raised); border: 1px solid var(--line);
  border-radius: 4px; padding: 2px 8px; }
button:hover:enabled { border-color: var(--faint); }
:disabled { opacity: .45; cursor: default; }
select { padding-inline: 2px; }
#cullFace { width: 82px; }
input[type=number] { width: 58px; padding: 2px 4px; }
#picture input[type=number] { width: 92px; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
label { color: var(--faint); white-space: nowrap; }
label > * { color: var(--text); margin-left: 4px; }
.faint { color: var(--faint); }
.push { margin-left: auto; }
.bar { display: flex; flex-wrap: wrap; align-items: center; gap: 5px 10px; padding: 6px 10px; background: var(--panel);
  border-bottom: 1px solid var(--line); }
.pane { display: flex; flex-direction: column; min-width: 0; min-height: 0; }
.scroll { overflow: auto; flex: 1; min-height: 0; }
.grow { flex: 1; min-width: 0; }
.controls, .actions { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; }
.actions { gap: 3px; }
.note { padding: 10px; color: var(--faint); }
header { grid-area: top; }
#steps { grid-area: steps; border-right: 1px solid var(--line); }
#picture { grid-area: picture; }
#stages { grid-area: stages; border-top: 1px solid var(--line); }
#history { grid-area: history; border-left: 1px solid var(--line); }
body[aria-busy=true] #busy::after { content: "Drawing…"; color: var(--warn); animation: appear 0s .15s both; }
@keyframes appear { from { opacity: 0; } }
#failure, .problem { color: var(--bad); }

[role=tablist] { display: flex; flex-wrap: wrap; gap: 2px; }
[role=tab] { background: none; border-color: transparent; color: var(--faint); }
[role=tab][aria-selected=true] { background: var(--raised); border-color: var(--accent); color: var(--text); }

#step-list > div { position: relative; }
.step { position: absolute; inset-inline: 0; height: 44px; padding: 4px 10px; cursor: pointer; border-bottom: 1px solid var(--panel); }
.step > div { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.step:hover, tr[data-primitive]:hover { background: var(--panel); }
.step[aria-selected=true], tr[data-primitive][aria-selected=true] { background: #203551; }

.viewer { flex: 1; min-height: 0; min-width: 0; position: relative; background: #0c0d10; }
.frame { position: absolute; inset: 0; overflow: clip; cursor: crosshair; touch-action: none; }
.frame canvas { width: 100%; height: 100%; }
.zoom { position: absolute; top: 6px; right: 6px; display: flex; gap: 3px; }
#status { flex-wrap: nowrap; white-space: nowrap; overflow: hidden; min-height: 30px; border-bottom: 0; }
#status > .mono { overflow: hidden; text-overflow: ellipsis; }
.key { margin-left: 8px; }
.changed > select, .changed > input { border-color: var(--warn); color: var(--warn); }

.badge { padding: 0 6px; border-radius: 9px; border: 1px solid; white-space: nowrap; font-size: 11px; color: var(--bad); }
.badge.written, .badge.rasterized, .badge.same, .badge.hit { color: var(--good); }
.badge.clipped, .badge.cut { color: var(--cut); }
.badge.scissored, .badge.discarded, .badge.changed { color: var(--warn); }
.badge.missed, .badge.degenerate, .badge.shaded { color: var(--faint); }

.winner { float: right; margin-left: 6px; padding: 0 6px; border-radius: 9px; font-size: 11px; font-weight: bold; background: var(--good); color: var(--back); }
details .actions { margin-bottom: 6px; }
details { border-bottom: 1px solid var(--line); }
details.current { box-shadow: inset 3px 0 var(--accent); }
details.later > summary { opacity: .6; }
summary { padding: 6px 10px; }
summary .badge { float: right; margin-left: 6px; }
summary p { color: var(--faint); margin-left: 14px; overflow-wrap: anywhere; }
details > div { padding: 0 10px 10px; }
dl { gap: 3px 10px; margin-bottom: 8px; align-items: baseline; }
dl { grid-template-columns: fit-content(50%) minmax(0, 1fr); }
dt { color: var(--faint); overflow-wrap: anywhere; }
dd { white-space: pre-wrap; overflow-wrap: anywhere; }

.split { display: flex; flex: 1; min-height: 0; }
.split > * { flex: 1; }
.split > * + * { border-left: 1px solid var(--line); }
.padded { padding: 8px 10px; }
.padded h3 { margin-bottom: 4px; }
table { border-collapse: collapse; width: 100%; }
th { position: sticky; top: 0; background: var(--panel); color: var(--faint); font-weight: normal; text-align: left; white-space: nowrap; }
th, td { padding: 2px 8px; white-space: nowrap; }
tr[data-primitive] { cursor: pointer; scroll-margin-top: 26px; }
tr.first > td { border-top: 1px solid var(--line); }
tr.restart > td { color: var(--warn); border-top: 1px dashed; text-align: center; }
.funnel td { font: inherit; }
.funnel td:nth-child(2) { text-align: right; font-variant-numeric: tabular-nums; }
.funnel td:nth-child(3) { width: 28%; }
.funnel td:last-child { white-space: normal; color: var(--faint); }
.fill { height: 11px; border-radius: 2px; background: var(--accent); }
.fill.samples { background: var(--good); }
.fill.vertices { background: var(--cut); }
.why { padding: 6px 10px; background: #3b2226; color: #ffc9c9; }
.diagrams { display: flex; gap: 8px; margin: 4px 0 8px; }
.diagrams figure { flex: 0 1 150px; min-width: 0; display: flex; flex-direction: column-reverse; justify-content: flex-end; color: var(--faint); font-size: 11px; }
svg { display: block; width: 100%; background: #0c0d10; border: 1px solid var(--line); font-size: 8px; fill: var(--text); }
#source { flex: 1.5; background: #0c0d10; }
.listing { min-width: max-content; }
.line { display: flex; white-space: pre; tab-size: 2; color: var(--faint); }
.line .number { flex: 0 0 48px; padding-right: 10px; margin-right: 8px; text-align: right; font: 11px/19px ui-monospace, monospace;
  user-select: none; border-right: 3px solid transparent; position: sticky; left: 0; background: #0c0d10; }
.line code { line-height: 19px; }
.line.ran { color: var(--text); cursor: pointer; }
.line.ran .number { border-color: var(--good); }
.line.amiss .number { border-color: var(--bad); }
.line.current { background: #203551; }
.line .result { margin-left: 24px; color: var(--warn); font-size: 11px; line-height: 19px; user-select: none; }
#variables > * { margin-bottom: 6px; overflow-wrap: anywhere; }
#variables dd button { margin-right: 6px; padding: 0 4px; line-height: 1.2; }
#run-event { color: var(--warn); }
#texels td, #texels th { padding: 1px 6px 1px 0; white-space: normal; position: static; background: none; }
#texels button { white-space: nowrap; }
.texture { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 4px 14px; padding: 8px 0; border-bottom: 1px solid var(--line); }
.texture > dl { flex: 0 1 300px; }
.thumbnail { width: 106px; height: 106px; padding: 4px; }
.thumbnail canvas { display: block; margin: auto; }
#trail ul { list-style: none; margin: 0; padding: 0; }
#trail li { padding: 3px 0 0 12px; border-left: 1px solid var(--line); }
dialog { background: var(--panel); color: inherit; border: 1px solid var(--line); border-radius: 8px; max-width: 520px; }
dialog dd { font: inherit; }
dialog h2, dialog p { margin-bottom: 10px; }

@media (max-width: 960px) {
  body { height: auto; grid-template: "top" auto "steps" 190px "picture" 75vh "history" 60vh "stages" 75vh / minmax(0, 1fr); }
}
`;
