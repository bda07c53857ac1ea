// Draws each page in a new process, so that nothing of one can reach another, and memory stays flat. A process spends
// most of its time on loading the DOM, so the next one is started while the one before it draws.
import { extname } from 'node:path';
import type { PageOptions } from '../../page/options.ts';
import { pageOptionsOf } from '../../scene/page/options.ts';
import type { Ending } from '../../support/process/child.ts';
import { Supervisor } from '../../support/process/supervisor.ts';
import type { Drawing, Reply } from './drawing.ts';
import type { PageRequest } from './page-child.ts';
import { drawingFrom, explain, type SceneProcessOptions } from './scene-process.ts';

/** A page that loops for ever gets this long to say where, before its process is killed. */
const GRACE_SECONDS = 3;

type PageProcess = Supervisor<PageRequest, Reply>;

export class PageProcesses {
  readonly #options: PageOptions & SceneProcessOptions;
  /** Started, and with no page to draw. */
  readonly #idle: PageProcess[] = [];
  readonly #open = new Set<PageProcess>();
  #pagesLeft: number;

  constructor(pageCount: number, options: PageOptions & SceneProcessOptions) {
    this.#pagesLeft = pageCount;
    this.#options = options;
  }

  /** Calls may overlap. It rejects only if no process can be started. */
  async draw(file: string): Promise<Drawing> {
    const isShared = this.#options.isolate === 'none';
    const child = this.#idle.shift() ?? this.#start();
    if (--this.#pagesLeft > this.#idle.length && !isShared) this.#idle.push(this.#start());
    const drawing = await drawingFrom(child.ask({ file, options: pageOptionsOf(this.#options) }));
    if (isShared) this.#idle.push(child);
    else void child.close().then(() => this.#open.delete(child));
    return drawing;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open].map((child) => child.close()));
  }

  #start(): PageProcess {
    const { timeout } = this.#options;
    const child: PageProcess = new Supervisor({
      entry: new URL(`page-child${extname(import.meta.url)}`, import.meta.url),
      shownOutput: 'all',
      replySeconds: timeout + GRACE_SECONDS,
      isSpent: ({ isSpent }) => isSpent,
      explain: (ending: Ending) => explain(ending.kind === 'timeout' ? { ...ending, seconds: timeout } : ending),
    });
    this.#open.add(child);
    // If this fails, so does the request that tries again.
    child.start().catch(() => {});
    return child;
  }
}
