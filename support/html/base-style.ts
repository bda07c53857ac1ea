// What every page's style sheet starts with: the rules for the elements of dom.ts and picture-viewer.ts.

export const BASE_STYLE = `
:root { font-family: system-ui, sans-serif; line-height: 1.45; }
[hidden] { display: none !important; }
button, select, input { font: inherit; }
button, summary { cursor: pointer; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); }
dd { margin: 0; }
.swatch { display: inline-block; width: 11px; height: 11px; margin-right: 4px; vertical-align: -1px; outline: 1px solid #888; }
.frame { position: relative; }
.frame canvas { display: block; cursor: crosshair; }
.cursor { position: absolute; pointer-events: none; }
.cursor::after { content: ''; position: absolute; inset: min(-2px, 50% - 7px); border: 2px solid #fff;
  box-shadow: 0 0 0 1px #000; }
`;
