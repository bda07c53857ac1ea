// Which files of a folder are scenes, where it has pages.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PAGE_START } from '../../support/html/own-page.ts';
import { encodePng } from '../../support/image/png.ts';
import { withOrigin } from '../store/origin.ts';
import { findScenes } from './find-scenes.ts';

const SCENE = 'export default function draw(gl) {}';
const pageWith = (script) => `<script type="module" src="${script}"></script>`;

function scenesOf(files, withBaselines = []) {
  const folder = mkdtempSync(join(tmpdir(), 'exact-gl-find-'));
  const dir = join(folder, 'baselines');
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    for (const path of withBaselines) {
      const baseline = join(dir, path.replace(/\.\w+$/, '.png'));
      const png = encodePng({ width: 1, height: 1, data: new Uint8Array(4) });
      writeFileSync(baseline, withOrigin(png, baseline, join(folder, path)));
    }
    return findScenes([folder], undefined, dir).map(({ file }) => basename(file));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test("a site's scripts are not scenes, before or after its pages have baselines", () => {
  const site = {
    'index.html': pageWith('/index.js?v=2'),
    'index.js': 'import draw from "./parts/draw.mjs"; export default draw;',
    'parts/draw.mjs': SCENE,
    'parts/481.js': 'self.webpackChunk.push([])',
    'other.HTM': '<body onload="start()">',
    'about.html': '<p>No script</p>',
  };
  assert.equal(scenesOf(site), ['index.html', 'other.HTM']);
  assert.equal(scenesOf(site, ['index.html']), ['index.html', 'other.HTM']);
});

test('pages and scene modules can share a folder', () => {
  const files = { 'a.html': pageWith('main.js'), 'main.js': SCENE, 'b.mjs': SCENE, 'c.jsonl': '' };
  assert.equal(scenesOf(files), ['a.html', 'b.mjs', 'c.jsonl']);
});

test('a folder of modules with baselines keeps them, and leaves out pages that show them or that we wrote', () => {
  const files = {
    'sky.js': SCENE,
    'sky.html': '<script>show(location)</script>',
    'sea.cjs': 'module.exports = { default() {} }',
    'viewer.html': pageWith('./sky.js'),
    'out/index.html': `${PAGE_START.replaceAll('\n', '\r\n')}'"><script></script>`,
  };
  assert.equal(scenesOf(files, ['sky.js', 'sea.cjs']), ['sea.cjs', 'sky.js']);
});

test('a page with a baseline stays in the run when it has lost its script', () => {
  assert.equal(scenesOf({ 'a.html': '' }, ['a.html']), ['a.html']);
});

test.run();
