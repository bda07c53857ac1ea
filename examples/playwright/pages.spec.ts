// Holds each example page, as Chromium runs it, to the baseline that Node drew of it.
import { join, parse } from 'node:path';
import { expect, test } from '@playwright/test';
import { toMatchGolden, useExactGL } from 'exact-gl/playwright';
import { globSync } from 'tinyglobby';
import { servePage } from '../../support/browser/serve.ts';

expect.extend({ toMatchGolden });

/**
 * The browser draws these pages' glyphs in its own way, so the boxes around their text are not compared. Every other
 * pixel must be Node's, and so must all of the other pages. A box is x, y, width and height, from the bottom left.
 */
const TEXT_BOXES: Record<string, number[][] | undefined> = {
  deck: [
    [499, 501, 105, 28],
    [112, 461, 93, 25],
    [349, 380, 106, 38],
    [612, 313, 117, 40],
    [90, 248, 133, 43],
  ],
  maplibre: [
    [301, 450, 122, 31],
    [162, 347, 115, 32],
    [367, 311, 116, 37],
    [595, 308, 103, 32],
    [460, 189, 104, 31],
    [212, 160, 117, 33],
    [563, 79, 122, 82],
  ],
  pixi: [[99, 254, 602, 172]],
  three: [[506, 87, 193, 130]],
};

for (const file of globSync('out/pages/*/*.html').sort()) {
  const { name } = parse(file);
  const ignore = TEXT_BOXES[name]?.map(([x, y, width, height]) => ({ x, y, width, height }));
  test(name, async ({ page }) => {
    const site = await servePage(file);
    try {
      await useExactGL(page, { clock: true });
      await page.goto(site.url);
      await expect(page).toMatchGolden(name, {
        dir: join('golden/baselines/pages', name),
        tolerance: { ignore },
        update: false,
      });
    } finally {
      site.close();
    }
  });
}
