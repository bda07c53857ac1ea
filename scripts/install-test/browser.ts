// Checks that the installed package draws in a Chromium without WebGL: under the user's own Playwright Test, from a
// <script> tag, and for the command line.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { findChromium } from '../../support/browser/chromium.ts';
import { cli, npmInstall, run, tool } from './project.ts';

const RED_CANVAS = `<canvas width="1" height="1"></canvas><script>
  const gl = document.querySelector('canvas').getContext('webgl2');
  gl.clearColor(1, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
</script>`;

/** Playwright loads a `.cts` file with `require`, and a `.mts` file with `import`. */
const SPEC = `
  import { createRequire } from 'node:module';
  import { expect, test } from '@playwright/test';
  import { toMatchGolden, useExactGL } from 'exact-gl/playwright';
  expect.extend({ toMatchGolden });
  test.use({ launchOptions: { executablePath: ${JSON.stringify(findChromium())}, args: ['--disable-3d-apis'] } });
  const body = ${JSON.stringify(RED_CANVAS)};

  test('injected', async ({ page }) => {
    await useExactGL(page, { clock: true });
    await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body }));
    await page.goto('http://localhost/');
    await expect(page.locator('canvas')).toMatchGolden('red', { at: 100, update: true });
  });

  test('from a tag', async ({ page }) => {
    const path = createRequire(test.info().file).resolve('exact-gl/browser.js');
    await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '<script src="browser.js"></script>' + body }));
    await page.route('**/browser.js', (route) => route.fulfill({ path }));
    await page.goto('http://localhost/');
    await expect(page.locator('canvas')).toMatchGolden('red');
  });`;

const SPECS = ['browser/red.spec.cts', 'browser/red.spec.mts'];

/** `typeOptions` are those of tsc. */
export function checkInBrowser(project: string, typeOptions: string[]): void {
  mkdirSync(join(project, 'browser'));
  writeFileSync(join(project, 'browser/red.html'), RED_CANVAS);
  for (const spec of SPECS) writeFileSync(join(project, spec), SPEC);
  const render = ['render', 'browser/red.html', '--browser', 'chromium', '--out', 'browser/red.png'];
  assert.match(cli(project, render, 2), /npm install --save-dev playwright-core/);

  npmInstall(project, '--ignore-scripts', '@playwright/test@1');
  cli(project, render);
  run(project, join(project, 'node_modules/.bin/playwright'), ['test', '--config', 'browser']);
  tool(project, 'tsc', [...typeOptions, '--skipLibCheck', ...SPECS]);
  for (const file of ['red.png', '__golden__/red.spec.cts/red.png', '__golden__/red.spec.mts/red.png']) {
    assert.deepEqual([...PNG.sync.read(readFileSync(join(project, 'browser', file))).data], [255, 0, 0, 255]);
  }
}
