// Runs many cases against one reference. While the reference's process replays one case, we draw the next.
import { pMapIterable } from 'p-map';
import { type Reference, ReferenceUnavailable } from '../reference/reference.ts';
import { messageOf } from '../scene/errors.ts';
import type { Scene } from '../scene/scene.ts';
import { writeEvidence } from './evidence.ts';
import { validate, type ValidateOptions } from './validate.ts';
import type { Allowance, Comparison, Validation } from './verdict.ts';

/** One being drawn, one being replayed, and one waiting, so that neither process idles. */
export const CASES_IN_FLIGHT = 3;

export interface RunOptions extends ValidateOptions {
  /** The folder for the pictures and recordings of cases that differ. Without it nothing is written. */
  out?: string;
}

export interface CaseResult extends Comparison {
  name: string;
  files: string[];
}

/** Shards count from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** Deals the items out in turn, so that slow neighbours spread over the shards. */
export function shardOf<Item>(items: readonly Item[], { index, count }: Shard = { index: 1, count: 1 }): Item[] {
  if (!(Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count)) {
    throw new RangeError(`There is no shard ${index} of ${count}. Shards count from 1.`);
  }
  return items.filter((_, position) => position % count === index - 1);
}

/** Results come in the order of the cases, which are taken only as they are needed. A case that throws is `wrong`. */
export function runCases(
  cases: Iterable<Scene & { allowance?: Allowance }>,
  reference: Reference,
  { out, ...options }: RunOptions = {},
): AsyncIterable<CaseResult> {
  async function runCase(scene: Scene & { allowance?: Allowance }): Promise<CaseResult> {
    const { name, allowance } = scene;
    let validation: Validation;
    try {
      validation = await validate(scene, reference, { ...options, allowance });
    } catch (error) {
      if (error instanceof ReferenceUnavailable) throw error;
      return { name, ...threw(error, reference.driver), files: [] };
    }
    return { name, ...validation.comparison, files: out === undefined ? [] : await writeEvidence(out, validation) };
  }
  return pMapIterable(cases, runCase, { concurrency: CASES_IN_FLIGHT });
}

function threw(error: unknown, driver: string): Comparison {
  const reason = `The case threw: ${messageOf(error)}`;
  return { verdict: 'wrong', driver, reason, differingPixels: 0, draws: [], differences: [reason], warnings: [] };
}
