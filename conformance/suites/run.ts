// Runs many cases against one reference. While the reference's process replays one case, we draw the next.
import { pMapIterable } from 'p-map';
import type { Reference } from '../../reference/reference.ts';
import type { Scene } from '../../scene/scene.ts';
import { messageOf } from '../../support/messages.ts';
import { type Shrunk, writeEvidence, writeShrunk } from '../report/evidence.ts';
import { shrink } from '../shrink/index.ts';
import { validate, type ValidateOptions } from '../validate/validate.ts';
import { type Comparison, isFailure, type Validation } from '../validate/verdict.ts';

/** One being drawn, one being replayed, and one waiting, so that neither process idles. */
export const CASES_IN_FLIGHT = 3;

/** One fault can make thousands of scenes wrong, and shrinking each takes seconds. */
const MOST_SHRUNK = 5;

export interface RunOptions extends ValidateOptions {
  /** The folder for the pictures and recordings of cases that differ. Without it nothing is written. */
  out?: string;
  /** Also writes the first few cases that are wrong or undecided in their smallest form. */
  shrink?: boolean;
}

export interface CaseResult extends Comparison {
  name: string;
  files: string[];
  shrunk?: Shrunk;
}

/** Writes the files that go with a verdict. */
export async function resultOf(validation: Validation, reference: Reference, options: RunOptions): Promise<CaseResult> {
  const { name, comparison } = validation;
  const { out } = options;
  if (out === undefined) return { name, ...comparison, files: [] };
  const files = writeEvidence(out, validation);
  const smallest = options.shrink && isFailure(comparison) ? await shrink(validation, reference, options) : null;
  if (smallest === null) return { name, ...comparison, files };
  const [shrunk, shrunkFiles] = writeShrunk(out, smallest);
  return { name, ...comparison, files: [...files, ...shrunkFiles], shrunk };
}

/** Results come in the order of the cases, which are taken only as they are needed. A case that throws is `wrong`. */
export function runCases(
  cases: Iterable<Scene>,
  reference: Reference,
  options: RunOptions = {},
): AsyncIterable<CaseResult> {
  let failures = 0;
  async function runCase(scene: Scene): Promise<CaseResult> {
    let validation: Validation;
    try {
      validation = await validate(scene, reference, options);
    } catch (error) {
      return { name: scene.name, ...threw(error, reference.driver), files: [] };
    }
    if (isFailure(validation.comparison)) failures++;
    return resultOf(validation, reference, { ...options, shrink: options.shrink && failures <= MOST_SHRUNK });
  }
  return pMapIterable(cases, runCase, { concurrency: CASES_IN_FLIGHT });
}

function threw(error: unknown, driver: string): Comparison {
  const reason = `The case threw: ${messageOf(error)}`;
  return { verdict: 'wrong', driver, reason, differingPixels: 0, draws: [], differences: [reason], warnings: [] };
}
