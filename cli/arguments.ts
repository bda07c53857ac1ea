// Parsers for the values of options.
import { InvalidArgumentError } from 'commander';
import type { Shard } from '../conformance/run.ts';

export function integerFrom(least: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value < 2 ** 32) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${2 ** 32 - 1}.`);
  };
}

export function pattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}.`);
  }
}

export function shard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('It must be i/n with i from 1 to n, such as 1/4.');
}
