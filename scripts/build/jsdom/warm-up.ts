// Part of the built package: runs the parts of jsdom whose bytecode is worth storing.
import type * as jsdom from 'jsdom';

/** V8 compiles a function when it is first called, so this does what most pages do. */
export function warmUp({ JSDOM }: typeof jsdom): void {
  const html = `<!doctype html><meta charset="utf-8"><title>a</title><link rel="icon" href="a.png"><!-- a -->
    <style>html, body > .a { margin: 0; height: 100%; background: #123 } @media (min-width: 1px) { #a { top: 0 } }</style>
    <script type="module" src="a.js"></script><div class="a" style="color: red">a &amp; <canvas id="a" width="1">`;
  const { window } = new JSDOM(html, { url: 'http://localhost/', runScripts: 'outside-only' });
  const { document } = window;
  const element = document.querySelector('body .a > #a')!.appendChild(document.createElement('div'));
  element.style.width = '1px';
  element.matches('div:not(.a)');
  element.addEventListener('a', () => element.remove());
  element.dispatchEvent(new window.Event('a'));
  window.close();
}
