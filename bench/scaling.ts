// How our own time and memory change with the number of threads and with the amount of work.
import { type Outcome, Status } from '../cli/outcome.ts';
import { table } from '../cli/output/table.ts';
import { measure } from './measure.ts';
import { median } from './score.ts';
import { FRAGMENT_BOUND } from './workloads/core/index.ts';
import { HUGE, PAIRS } from './workloads/growing.ts';

interface Comparison {
  name: string;
  milliseconds: number[];
  ratio: number;
}

/** The ratio is the first's time over the second's. */
async function compare(
  name: string,
  both: { workload: string; threads?: number }[],
  frames: number,
): Promise<Comparison> {
  const measured = await measure(
    both.map((assignment) => ({ side: 'ours', ...assignment })),
    frames,
  );
  const milliseconds = measured.map((side) => median(side.milliseconds));
  return { name, milliseconds, ratio: milliseconds[0] / milliseconds[1] };
}

function tableOf(heads: string[], comparisons: Comparison[]): string {
  return table(
    heads,
    comparisons.map(({ name, milliseconds, ratio }) => [
      name,
      ...milliseconds.map((ms) => ms.toFixed(1)),
      ratio.toFixed(2),
    ]),
  );
}

export async function threadScaling(threads: number, frames: number): Promise<Outcome> {
  const workloads = [];
  for (const { name } of FRAGMENT_BOUND) {
    workloads.push(
      await compare(
        name,
        [1, threads].map((count) => ({ workload: name, threads: count })),
        frames,
      ),
    );
  }
  const text = tableOf(['workload', '1 thread, ms', `${threads} threads, ms`, 'speed-up'], workloads);
  return { status: Status.passed, json: { threads, workloads }, text };
}

export async function workScaling(frames: number): Promise<Outcome> {
  const growth = [];
  for (const [name, pair] of Object.entries(PAIRS)) {
    growth.push(
      await compare(
        name,
        pair.toReversed().map((workload) => ({ workload: workload.name })),
        frames,
      ),
    );
  }
  const [uploaded, drawn] = await measure(
    [HUGE.uploaded, HUGE.drawn].map(({ name }) => ({ side: 'ours', workload: name })),
    1,
  );
  const megabytes = drawn.peakMegabytes! - uploaded.peakMegabytes!;
  const text = [
    tableOf(['ten times the', 'more, ms', 'fewer, ms', 'times as long'], growth),
    `\nA draw of 10 million triangles needs ${megabytes.toFixed(0)} MB beyond its buffers.`,
  ].join('\n');
  return { status: Status.passed, json: { growth, megabytes }, text };
}
