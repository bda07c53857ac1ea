// Runs every code sample of the README and the guide, and the programs of the manual's other pages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { blocksOf, filesLike, read } from './fixtures/markdown.ts';
import { assertQuoted, SampleRunner } from './fixtures/samples.ts';

const runner = new SampleRunner();
const { path, remove } = runner.project;
test.after(remove);

const lengthOf = ({ code }) => code.split('\n').filter((line) => line.trim() !== '').length;

/** By page: what its samples must have left behind, beyond what they print. */
const RESULTS = {
  'README.md'() {
    const { width, height, data } = PNG.sync.read(readFileSync(path('knot.png')));
    assert.equal([width, height, [...data.subarray(0, 4)]], [512, 512, [0, 0, 0, 255]]);
    // The material shows each normal n as the colour (n + 1) / 2, and the knot covers about a third of the picture.
    const lengths = Array.from({ length: width * height }, (_, pixel) =>
      Math.hypot(...Array.from(data.subarray(4 * pixel, 4 * pixel + 3), (byte) => byte / 127.5 - 1)),
    );
    const share = lengths.filter((length) => Math.abs(length - 1) < 0.01).length / lengths.length;
    assert.ok(share > 0.2 && share < 0.6, `${share} of the pixels show a normal`);
  },

  'docs/guide/conformance.md'() {
    for (const file of ['out/conformance.html', 'out/junit.xml', 'report/junit.xml']) assert.ok(existsSync(path(file)));
  },

  'docs/guide/pages.md'() {
    // At 1000 ms the bar has half of the canvas, and at 1500 ms three quarters.
    for (const [file, end, colour] of [
      ['baselines/bar.png', 400, [255, 153, 0, 255]],
      ['later.png', 600, [255, 153, 0, 255]],
      ['__golden__/day.png', 200, [255, 153, 0, 255]],
      ['__golden__/night.png', 400, [0, 51, 153, 255]],
    ]) {
      const { data } = PNG.sync.read(readFileSync(path(file)));
      assert.equal([...data.subarray(4 * end - 4, 4 * end + 4)], [...colour, 0, 0, 0, 0], file);
    }
  },

  'docs/guide/playwright.md'() {
    const pixelsIn = (file) => PNG.sync.read(readFileSync(path(file))).data;
    assert.ok(pixelsIn('day.png').equals(pixelsIn('tests/__golden__/bar.spec.js/day.png')));
    // The bar grows by a pixel in 5 ms.
    for (const [name, end, colour] of [
      ['day', 100, [255, 153, 0, 255]],
      ['night', 300, [0, 51, 153, 255]],
    ]) {
      const data = pixelsIn(`tests/__golden__/bar.spec.js/${name}.png`);
      assert.equal([...data.subarray(4 * end - 4, 4 * end + 4)], [...colour, 0, 0, 0, 0], name);
    }
  },

  'docs/guide/scenes.md'() {
    assert.ok(readFileSync(path('again.png')).equals(readFileSync(path('flag.png'))));
  },

  'docs/guide/test-runners.md'() {
    assert.ok(existsSync(path('__golden__/sky.png')));
    assert.equal(readdirSync(path('vitest/__golden__/sky.test.js')), ['dawn.png', 'noon.png']);
    assert.equal(readdirSync(path('jest/__golden__/night.test.cjs')), ['night.png']);
    assert.is(readdirSync(path('dom/__golden__/badge.test.js')).length, 1);
  },
};

/** The README starts from the reader's own site. */
const SITE = blocksOf(read('docs/guide/pages.md')).filter(({ code }) => /^\S+ site\/\w+\.\w+\s/.test(code));

const pages = ['README.md', ...filesLike('docs/**/*.md')];

for (const page of pages) {
  // The shell commands of the other pages are the clone's own scripts, such as benchmarks.
  const isForNewcomers = page === 'README.md' || page.startsWith('docs/guide/');
  const blocks = blocksOf(read(page)).filter(({ language }) => isForNewcomers || ['js', 'console'].includes(language));
  if (blocks.length === 0) continue;
  test(`the samples of ${page} run`, () => {
    runner.run(blocks, page === 'README.md' ? SITE : []);
    RESULTS[page]?.();
  });
}

test('the results that are checked belong to pages', () => {
  for (const page of Object.keys(RESULTS)) assert.ok(pages.includes(page), page);
});

test("the README's batch takes about 20 lines, and its three.js sample about ten", () => {
  const blocks = blocksOf(read('README.md'));
  assert.ok(lengthOf(blocks.find(({ code }) => code.includes('new Batch'))) <= 22);
  assert.ok(lengthOf(blocks.find(({ code }) => code.includes('THREE'))) <= 12);
});

test('a sample that nothing runs, that fails, or that prints something else is noticed', () => {
  for (const [language, code, message] of [
    ['js', '// lost.js\nexport default 1;', /Nothing runs lost\.js/],
    ['html', '<!-- lost.html -->\n<p>', /Nothing runs lost\.html/],
    ['python', 'print(1)', /Nothing runs a sample/],
    ['', 'node lost.js', /Nothing runs a sample/],
    ['yaml', 'name: test', /Nothing runs a workflow/],
    ['console', 'node lost.js', /Nothing runs a transcript/],
    ['js', 'console.log(1); // Prints: 2', /printed/],
    ['js', 'throw 1;', /ended with 1/],
    ['sh', 'npm ci --help && node lost.js', /ended with 1/],
    ['sh', 'true # exits with 1', /ended with 0/],
    ['console', '$ echo 12\n1', /The page quotes/],
  ]) {
    assert.throws(
      () => runner.run(blocksOf(`- A step:\n\n  ~~~${language}\n  ${code.replace('\n', '\n  ')}\n  ~~~`)),
      message,
    );
  }
  assert.throws(() => assertQuoted(['b', 'a'], 'a\nb'), /The page quotes/);
});

test.run();
