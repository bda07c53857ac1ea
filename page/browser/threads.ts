// Starts the workers that help to draw, where the page is cross-origin isolated.
import { browserHost, defaultThreads, useThreads } from '../../rasterizer/hosted.ts';
import type { BrowserOptions } from './agent.ts';
import type { Program } from './program.ts';

let startEarly: (() => void) | undefined;

/** A worker starts only while the page's thread is free, so it is best asked for well before the first large draw. */
export function prepareThreads(): void {
  startEarly?.();
  startEarly = undefined;
}

/** It must come before `Worker` is wrapped, since these workers are not the page's. */
export function installThreads(program: Program, options: BrowserOptions): void {
  const { crossOriginIsolated, Worker } = globalThis;
  if (!crossOriginIsolated || Worker === undefined) return;
  const createUrl = URL.createObjectURL.bind(URL);
  let url: string | undefined;
  const start = (): Worker => {
    url ??= createUrl(new Blob(program.parts({ options, isThread: true }), { type: 'text/javascript' }));
    return new Worker(url, { name: 'exact-gl' });
  };
  const started: Worker[] = [];
  useThreads(browserHost(() => started.pop() ?? start()));
  startEarly = () => started.push(...Array.from({ length: (options.threads ?? defaultThreads()) - 1 }, start));
}
