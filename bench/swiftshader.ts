// The second peer: SwiftShader, under an installed Chromium. The workload runs, and is timed, inside a page.
import { openPage } from '../reference/chromium/browser.ts';
import type * as Page from './page.ts';
import type { Answers } from './protocol.ts';

export async function answersInChromium(workload: string): Promise<Answers> {
  const { browser, page } = await openPage<typeof Page>(new URL('page', import.meta.url));
  process.on('disconnect', () => browser.close());
  const driver = await page.evaluate((module, name) => module.start(name), workload);
  return {
    frame: () => page.evaluate((module) => module.frame()),
    async result() {
      return { driver, image: await page.evaluate((module) => module.image()), peakMegabytes: null };
    },
  };
}
