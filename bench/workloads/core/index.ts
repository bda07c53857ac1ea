// The core set: a workload for each stage of the pipeline, and three scenes of three.js.
import type { Workload } from '../../workload.ts';
import { multisample, trilinear } from './filtering.ts';
import { overdraw, raymarch, textures } from './fragments.ts';
import { draws, instances, mesh } from './meshes.ts';
import { lines, sprites } from './points-and-lines.ts';
import { threeScenes } from './three.ts';

export const core: Workload[] = [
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
