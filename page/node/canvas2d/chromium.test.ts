// Holds the 2D context to Chromium's, which draws the same scripts with the same font files.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { findChromium } from '../../../support/browser/chromium.ts';
import { withPage } from '../../fixtures/pages.ts';
import './fixtures/drawings.js';

const FACES = [
  ['Sans', '@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf'],
  ['Sans', '@expo-google-fonts/arimo/700Bold/Arimo_700Bold.ttf', 'font-weight: bold'],
  ['Sans', '@expo-google-fonts/arimo/400Regular_Italic/Arimo_400Regular_Italic.ttf', 'font-style: italic'],
  ['Roman', '@expo-google-fonts/tinos/400Regular/Tinos_400Regular.ttf'],
  ['Mono', '@expo-google-fonts/cousine/400Regular/Cousine_400Regular.ttf'],
  ['Script', '@fontsource/lobster/files/lobster-latin-400-normal.woff', 'unicode-range: U+0-FF'],
  ['Script', '@fontsource/lobster/files/lobster-cyrillic-400-normal.woff2', 'unicode-range: U+4??'],
  ['Variable', '@fontsource-variable/oswald/files/oswald-latin-wght-normal.woff2', 'font-weight: 200 700'],
  [
    'Adjusted',
    '@fontsource-variable/oswald/files/oswald-latin-wght-normal.woff2',
    'size-adjust: 120%; ascent-override: 70%',
  ],
];

/**
 * How far a pixel's channels may differ, and how many of the 24,000 may differ by more. Chromium samples images in
 * fewer bits, and makes the masks of glyphs with another rasterizer than FreeType.
 */
const EXACT = [0, 0];
const ROUNDED = [2, 0];
const SAMPLED = [12, 0];
const GLYPHS = [64, 48];
/** CanvasKit's FreeType does not hint a ligature as it does the letters, so its top may be off by one row. */
const LIGATURES = [64, 200];
const ALLOWED = {
  ...{ arcs: [24, 0], compositing: ROUNDED, shadows: ROUNDED, images: SAMPLED, smoothing: SAMPLED, filters: SAMPLED },
  ...{ fonts: GLYPHS, webFonts: LIGATURES, spacing: GLYPHS, alignment: GLYPHS, lettering: GLYPHS },
};

let ours, theirs;

test.before(async () => {
  const rules = FACES.map(([name, , more = ''], at) => `@font-face { font-family: ${name}; src: url(${at}); ${more} }`);
  const files = {
    ...FACES.map(([, path]) => readFileSync(createRequire(import.meta.url).resolve(path))),
    'drawings.js': readFileSync(new URL('fixtures/drawings.js', import.meta.url)),
    'index.html': `<!doctype html><meta charset="utf-8"><style>${rules.join('')}</style><script src="drawings.js"></script>`,
  };
  await withPage(files, async (page, folder) => {
    const drawn = page.window.drawAll();
    await page.advance(0);
    ours = JSON.parse(await drawn);
    assert.equal(page.faults, []);
    // On a GPU, Chromium's edges depend on the driver.
    const browser = await chromium.launch({
      executablePath: findChromium(),
      args: ['--disable-accelerated-2d-canvas'],
    });
    try {
      const tab = await browser.newPage();
      await tab.goto(pathToFileURL(join(folder, 'index.html')).href);
      theirs = JSON.parse(await tab.evaluate('drawAll()'));
    } finally {
      await browser.close();
    }
  });
});

/** `actual`, with each number that is within a hundredth of the expected one replaced by that. */
function snapped(actual, expected) {
  if (typeof actual === 'number') return Math.abs(actual - expected) <= 0.01 ? expected : actual;
  if (typeof actual !== 'object' || actual === null) return actual;
  const entries = Object.entries(actual).map(([key, value]) => [key, snapped(value, expected?.[key])]);
  return Array.isArray(actual) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

for (const name of Object.keys(globalThis.DRAWINGS)) {
  test(name, () => {
    assert.equal(snapped(ours[name].result, theirs[name].result), theirs[name].result);
    const [actual, expected] = [ours, theirs].map((all) => Buffer.from(all[name].pixels, 'latin1'));
    const [levels, pixels] = ALLOWED[name] ?? EXACT;
    const differing = new Set();
    actual.forEach((level, at) => Math.abs(level - expected[at]) > levels && differing.add(at >> 2));
    assert.ok(differing.size <= pixels, `${differing.size} pixels differ by more than ${levels}`);
    const [ink, expectedInk] = [actual, expected].map((data) => data.reduce((sum, level) => sum + level));
    assert.ok(Math.abs(ink - expectedInk) <= 0.04 * expectedInk, `the sum is ${ink}, and in Chromium ${expectedInk}`);
  });
}

test.run();
