// `npm run pages:playwright`: the example pages under Playwright Test, in a Chromium that has no WebGL of its own.
import { defineConfig } from '@playwright/test';
import { findChromium } from '../../support/browser/chromium.ts';

export default defineConfig({
  // The root's tsconfig.json maps exact-gl/playwright to its source, and this must run the built package.
  tsconfig: 'no-paths.json',
  build: { external: ['**/dist/**'] },
  outputDir: '../../out/playwright/results',
  reporter: [['list'], ['html', { outputFolder: '../../out/playwright/report', open: 'never' }]],
  // The baselines are those that Node drew, and only `npm run golden:update` writes them.
  updateSnapshots: 'none',
  workers: 1,
  timeout: 180_000,
  use: {
    viewport: { width: 800, height: 600 },
    // Without a GPU, a 2D canvas is drawn by the processor, as it is in Node.
    launchOptions: { executablePath: findChromium(), args: ['--disable-3d-apis', '--disable-gpu'] },
  },
});
