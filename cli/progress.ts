// Shows how far a long run has come.
import { SingleBar } from 'cli-progress';

const LOG_INTERVAL_MS = 10_000;

/** Passes the results on, with a bar on a terminal's standard error, or a line now and then in a log. */
export async function* progressBar<Result>(
  results: AsyncIterable<Result>,
  total: number,
  word: string,
  isWrong: (result: Result) => boolean,
): AsyncGenerator<Result> {
  const bar = new SingleBar({
    format: `${process.stderr.isTTY ? '[{bar}] ' : ''}{value} of {total}, {wrong} ${word}, {duration_formatted}`,
    clearOnComplete: process.stderr.isTTY,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: LOG_INTERVAL_MS,
  });
  let wrong = 0;
  bar.start(total, 0, { wrong });
  try {
    for await (const result of results) {
      if (isWrong(result)) wrong++;
      bar.increment({ wrong });
      yield result;
    }
  } finally {
    bar.stop();
  }
}
