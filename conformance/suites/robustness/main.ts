// `npm run hostile`: the long runs of the fuzzers.
import { Argument, Command } from 'commander';
import { fuzz, type FuzzerName, FUZZERS } from './fuzz.ts';

const REPORT_EVERY = 1000;

async function run(name: FuzzerName, seed: number, count: number): Promise<void> {
  const tally: Record<string, number> = { faults: 0 };
  let done = 0;
  for await (const outcome of fuzz(name, seed, count)) {
    if (typeof outcome !== 'string') console.error(outcome);
    const key = typeof outcome === 'string' ? outcome : 'faults';
    tally[key] = (tally[key] ?? 0) + 1;
    if (++done % REPORT_EVERY === 0 || done === count) console.log(`${name}: ${done} tried, ${JSON.stringify(tally)}`);
  }
  if (tally.faults > 0) process.exitCode = 1;
}

const names = Object.keys(FUZZERS) as FuzzerName[];
await new Command('npm run hostile --')
  .addArgument(new Argument('[fuzzer]', 'only this one').choices(names))
  .option('--seed <number>', 'the first seed', Number, 0)
  .option('--count <number>', 'how many seeds', Number)
  .action(async (only: FuzzerName | undefined, { seed, count }: { seed: number; count?: number }) => {
    for (const name of only ? [only] : names) await run(name, seed, count ?? FUZZERS[name].count);
  })
  .parseAsync();
