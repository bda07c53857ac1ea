// The benchmark's workloads, in the order of its table.
import type { Workload } from '../workload.ts';
import { overdraw, raymarch, textures } from './fragments.ts';
import { draws, instances, mesh } from './meshes.ts';
import { lines, sprites } from './points-and-lines.ts';

export const workloads: Workload[] = [overdraw, textures, raymarch, mesh, instances, draws, sprites, lines];
