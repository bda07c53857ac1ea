// The process in which a page is run. It may be killed at any time.
import type { PageOptions } from '../../page/options.ts';
import { keepJournals } from '../../rasterizer/journal.ts';
import { renderPage } from '../../scene/page/run-page.ts';
import { endWithParent } from '../../support/process/watchdog.ts';
import { failure, hasGrownLarge, type Reply } from './drawing.ts';

export interface PageRequest {
  file: string;
  options: PageOptions;
}

const send = process.send!.bind(process);

async function answer({ file, options }: PageRequest): Promise<void> {
  try {
    send({ ...(await renderPage(file, options)), isSpent: hasGrownLarge() } satisfies Reply);
  } catch (error) {
    send({ ...failure(error), isSpent: true } satisfies Reply);
  }
}

endWithParent();
keepJournals();
process.on('message', (request: PageRequest) => void answer(request));
send('ready');
