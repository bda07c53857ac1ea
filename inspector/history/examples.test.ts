// Opens the inspector's page of every example. Libraries need globals, so each is recorded in a process of its own.
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { globSync } from 'tinyglobby';
import { findChromium } from '../../support/browser/chromium.ts';
import { createProject } from '../../scripts/test-project.ts';

const PACKAGE = 'node_modules/exact-gl/dist';
/** Every example has a baseline, and their helpers have none. */
const examples = globSync('**/*.png', { cwd: 'golden/baselines/examples' }).map((file) => file.slice(0, -4));

const project = createProject();
let browser;
test.before(async () => void (browser = await chromium.launch({ executablePath: findChromium() })));
test.after(() => Promise.all([browser?.close(), project.remove()]));

for (const example of examples.sort()) {
  test(`the page of ${example} draws what Node draws`, async () => {
    const command = [`${PACKAGE}/cli/index.js`, 'inspect', `${PACKAGE}/examples/${example}.js`, '--out', 'page.html'];
    const { status, stdout, stderr } = project.node(command);
    assert.equal([status, stdout.includes('Warning')], [0, false], stdout + stderr);
    const page = await browser.newPage({ offline: true });
    await page.goto(pathToFileURL(project.path('page.html')).href);
    await page.waitForSelector('body[aria-busy=false]', { timeout: 120_000 });
    assert.is(await page.textContent('#failure'), '');
    assert.match(await page.textContent('#verdict'), 'the same bytes as in Node');
    await page.close();
  });
}

test.run();
