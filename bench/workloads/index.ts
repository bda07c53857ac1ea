// The benchmark's sets of workloads, in the order of its tables.
import type { Workload } from '../workload.ts';
import { core } from './core/index.ts';
import { HUGE, PAIRS } from './growing.ts';
import { type PageFrame, pageFrames } from './page-frames/index.ts';
import { wide } from './wide/index.ts';

export const SETS = { core, wide: [...wide, ...pageFrames] };

export type SetName = keyof typeof SETS;

export function workloadNamed(name: string): Workload | PageFrame {
  return [SETS, PAIRS, HUGE].flatMap((group) => Object.values(group).flat()).find((one) => one.name === name)!;
}
