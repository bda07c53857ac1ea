// Shows how far a long run has come.
import { SingleBar } from 'cli-progress';

const LOG_INTERVAL_MS = 10_000;

/** A bar on a terminal's standard error, or a line now and then in a log. It appears with the first step. */
export function createProgress(word: string): { step(isWrong: boolean, total: number): void; stop(): void } {
  const bar = new SingleBar({
    format: `${process.stderr.isTTY ? '[{bar}] ' : ''}{value} of {total}, {wrong} ${word}, {duration_formatted}`,
    clearOnComplete: process.stderr.isTTY,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: LOG_INTERVAL_MS,
  });
  let [done, wrong] = [0, 0];
  return {
    step(isWrong, total) {
      if (done++ === 0) bar.start(total, 0, { wrong });
      if (isWrong) wrong++;
      bar.increment({ wrong });
    },
    stop: () => bar.stop(),
  };
}
