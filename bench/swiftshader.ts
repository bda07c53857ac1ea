// The second peer: SwiftShader, under an installed Chromium. The workload runs, and is timed, inside a page.
import { openPage } from '../reference/chromium/browser.ts';
import type * as Page from './page.ts';
import type { Answers } from './protocol.ts';
import { workloadNamed } from './workloads/index.ts';
import { readRecording } from './workloads/page-frames/recordings.ts';

function sent(page: string): Page.SentRecording {
  const { data, ...rest } = readRecording(page);
  return { json: JSON.stringify(rest), data: [...data] };
}

export async function answersInChromium(name: string): Promise<Answers> {
  const workload = workloadNamed(name);
  const { browser, page } = await openPage<typeof Page>(new URL('page', import.meta.url));
  process.on('disconnect', () => browser.close());
  const driver =
    'page' in workload
      ? await page.evaluate((module, recording) => module.startRecording(recording), sent(workload.page))
      : await page.evaluate((module, given) => module.startWorkload(given), name);
  return {
    frame: () => page.evaluate((module) => module.frame()),
    async result() {
      return { driver, image: await page.evaluate((module) => module.image()), peakMegabytes: null };
    },
  };
}
