// The expected values are Chromium's. chromium.test.ts checks the table of pages against the browser itself.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf, withPage } from '../../fixtures/pages.ts';
import { SCRIPTED_PAGES } from './fixtures/scripted-pages.ts';
import { REALISTIC_PAGES } from './fixtures/realistic-pages.ts';

for (const { name, html, size } of REALISTIC_PAGES) {
  test(`the size of a canvas: ${name}`, () =>
    withPage(html, ({ window, faults }) => {
      const { clientWidth, clientHeight } = window.document.querySelector('canvas');
      assert.equal([clientWidth, clientHeight], size);
      assert.equal(faults, []);
    }));
}

for (const { name, html, log } of SCRIPTED_PAGES) {
  test(name, async () => assert.equal(await logOf(html, 200), { log, faults: [] }));
}

test('linked sheets apply at once, with their imports, and their events come before the load', async () => {
  const { log, faults } = await logOf({
    'index.html': `<!doctype html><link rel=icon href=none.ico><link rel=prefetch href=none.js onerror="log('no hint')">
      <link rel=stylesheet href=css/a.css onload="log('sheet')"><link rel=stylesheet href=print.css media=print>
      <link rel=modulepreload href=a.js onload="log('module')"><canvas></canvas><script>
      const canvas = document.querySelector('canvas');
      log(canvas.clientWidth, canvas.clientHeight, document.createElement('link').relList.supports('modulepreload'));
      onload = () => {
        log('load');
        const link = Object.assign(document.createElement('link'), { rel: 'stylesheet', href: 'none.css' });
        document.head.appendChild(link).onerror = () => log('error');
      };</script>`,
    'css/a.css': '\ufeff@import "b.css" layer(base) screen;\r\ncanvas { width: 10px }',
    'css/b.css': '@import url(a.css); body canvas { width: 20px; height: 30px }',
    'print.css': 'canvas { width: 40px }',
    'a.js': '',
  });
  assert.equal(log, [10, 30, true, 'no hint', 'sheet', 'module', 'load', 'error']);
  assert.is(faults.length, 1);
  assert.match(faults[0], 'none.css is missing');
});

test('a font is loaded only for an answer that depends on text', async () => {
  const { log } =
    await logOf(`<!doctype html><style>@font-face { font-family: A; src: local(Arial) } body { font-family: A }</style>
    <p>Some text</p><canvas style="width: 50%"></canvas><script>
    const [canvas, [face]] = [document.querySelector('canvas'), document.fonts];
    log(canvas.clientWidth, canvas.clientHeight, face.status === 'unloaded');
    log(canvas.offsetTop, face.status === 'unloaded');</script>`);
  assert.equal(log, [392, 196, true, 50, false]);
});

test('CSS that is not laid out is a fault if a canvas is measured inside it', async () => {
  const faultsOf = async (css, body) =>
    (
      await logOf(
        `<!doctype html><style>${css}</style>${body}<script>document.querySelector('#a').clientWidth</script>`,
      )
    ).faults;
  assert.match((await faultsOf('div { zoom: 2 }', '<div><canvas id=a></canvas></div>'))[0], 'zoom: 2, on <div>');
  assert.match(
    (await faultsOf('@container (width > 1px) { #a { width: 1px } }', '<canvas id=a></canvas>'))[0],
    'width in an @container rule',
  );
  assert.equal(await faultsOf('div { zoom: 2 }', '<div id=a></div><canvas></canvas>'), []);
});

test('the viewport option sizes the window', async () => {
  const script = `<script>log(innerWidth, screen.height, visualViewport.width, matchMedia('(orientation: portrait)').matches)</script>`;
  assert.equal((await logOf(script, 0, { viewport: [320, 480] })).log, [320, 480, 320, true]);
});

test('a made-up pointer can be captured until it goes up', async () => {
  const { log } = await logOf(`<canvas></canvas><script>const canvas = document.querySelector('canvas');
    canvas.setPointerCapture(7);
    log(canvas.hasPointerCapture(7), document.body.hasPointerCapture(7));
    canvas.dispatchEvent(new PointerEvent('pointerup', { pointerId: 7, bubbles: true }));
    log(canvas.hasPointerCapture(7));</script>`);
  assert.equal(log, [true, false, false]);
});

test.run();
