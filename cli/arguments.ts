// Parsers for the values of options, and the defaults that a printed command can leave out.
import { InvalidArgumentError } from 'commander';
import type { Shard } from '../conformance/suites/shard.ts';

export const GOLDEN_DEFAULTS = { out: 'out/golden', timeout: 30, isolate: 'modules' };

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

/** Whole numbers with commas between them, as many as one of `counts` says. */
export function integers(counts: number[], example: string): (text: string) => number[] {
  return (text) => {
    const parts = text.split(',');
    if (counts.includes(parts.length) && parts.every((part) => /^\s*\d+\s*$/.test(part))) return parts.map(Number);
    throw new InvalidArgumentError(`It must be whole numbers, such as ${example}.`);
  };
}

export function decimal(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number, such as 0.1.');
}

export function range(text: string): [number, number] {
  const [from, to, ...rest] = text.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  if (Number.isFinite(from) && Number.isFinite(to) && from !== to && rest.length === 0) return [from, to];
  throw new InvalidArgumentError('It must be two different numbers, such as -1,1.');
}

/** For an option that may be given several times. */
export function repeated<Value>(parse: (text: string) => Value): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function shard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('It must be i/n with i from 1 to n, such as 1/4.');
}

export function size(text: string): [width: number, height: number] {
  const [width, height] = /^(\d+)x(\d+)$/i.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (width >= 1 && height >= 1) return [width, height];
  throw new InvalidArgumentError('It must be a width and a height in pixels, such as 800x600.');
}
