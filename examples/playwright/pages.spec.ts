// Holds each example page, as Chromium runs it, to the baseline that Node drew of it.
import { join, parse } from 'node:path';
import { expect, test } from '@playwright/test';
import { type GoldenOptions, toMatchGolden, useExactGL } from 'exact-gl/playwright';
import { examplePages } from '../../bench/pages/examples.ts';
import { servePage } from '../../support/browser/serve.ts';

expect.extend({ toMatchGolden });

const TOLERANCES: Record<string, GoldenOptions['tolerance']> = {};

for (const file of examplePages()) {
  const { name } = parse(file);
  test(name, async ({ page }) => {
    const site = await servePage(file);
    try {
      await useExactGL(page, { clock: true });
      await page.goto(site.url);
      await expect(page).toMatchGolden(name, {
        dir: join('golden/baselines/pages', name),
        tolerance: TOLERANCES[name],
        update: false,
      });
    } finally {
      site.close();
    }
  });
}
