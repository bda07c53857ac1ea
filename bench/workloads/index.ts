// The benchmark's workloads, in the order of its table.
import type { Workload } from '../workload.ts';
import { multisample, trilinear } from './filtering.ts';
import { overdraw, raymarch, textures } from './fragments.ts';
import { HUGE, PAIRS } from './growing.ts';
import { draws, instances, mesh } from './meshes.ts';
import { lines, sprites } from './points-and-lines.ts';
import { threeScenes } from './three.ts';

export const workloads: Workload[] = [
  overdraw,
  textures,
  raymarch,
  mesh,
  instances,
  draws,
  sprites,
  lines,
  trilinear,
  multisample,
  ...threeScenes,
];

export const FRAGMENT_BOUND: Workload[] = [overdraw, textures, raymarch, trilinear, ...threeScenes];

export function workloadNamed(name: string): Workload {
  return [...workloads, ...Object.values(PAIRS).flat(), ...Object.values(HUGE)].find((one) => one.name === name)!;
}
