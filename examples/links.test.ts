// Every link in the Markdown files, and every mention of a page in the source, leads somewhere.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { anchorsOf, filesLike, linksOf, read, ROOT } from './fixtures/markdown.ts';

/** `link` is relative to the file `from`. */
function resolves(link, from) {
  const [path, anchor] = link.split('#');
  const target = path === '' ? from : posix.join(posix.dirname(from), path);
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(read(target)).includes(anchor));
}

test('a link to a missing file or heading is noticed', () => {
  const links = linksOf('[a](../README.md#limits) [b](gone.md) <img src="gone.png"> [c](#gone) [d](https://a.b/)');
  assert.equal(
    links.map((link) => resolves(link, 'docs/README.md')),
    [true, false, false, false],
  );
});

test('every relative link and anchor resolves', () => {
  const links = filesLike('**/*.md').flatMap((page) => linksOf(read(page)).map((link) => ({ page, link })));
  assert.ok(links.length > 100);
  assert.equal(
    links.filter(({ page, link }) => !resolves(link, page)),
    [],
  );
});

test('every page that a comment or a message names exists', () => {
  const mentions = filesLike('**/*.{ts,js,mjs,cjs}').flatMap((file) =>
    Array.from(read(file).matchAll(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g), ([path]) => ({ file, path })),
  );
  assert.ok(mentions.length > 0);
  assert.equal(
    mentions.filter(({ path }) => !resolves(path, 'README.md')),
    [],
  );
});

test('the index lists every page, and the list of stages every file of theirs', () => {
  for (const [index, pattern] of [
    ['docs/README.md', 'docs/**/*.md'],
    ['rasterizer/stages/README.md', 'rasterizer/stages/{vertex,primitive,raster,fragment,output}/!(*.test).ts'],
  ]) {
    const listed = linksOf(read(index)).map((link) => posix.join(posix.dirname(index), link));
    const files = filesLike(pattern);
    assert.ok(files.length > 20);
    assert.equal(
      files.filter((file) => file !== index && !listed.includes(file)),
      [],
    );
  }
});

test.run();
