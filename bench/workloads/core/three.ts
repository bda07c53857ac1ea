// Workloads that are three.js scenes from examples/. The library is loaded only by a process that draws one.
import type { Size } from '../../../scene/scene.ts';
import type { Workload } from '../../workload.ts';

type SceneModule = Pick<Workload, 'setUp'> & { size: number[] | Size };

export const THREE_SCENES: Record<string, [description: string, load: () => Promise<SceneModule>]> = {
  'three-shadows': [
    'standard materials under three lights with filtered shadows',
    () => import('../../../examples/libraries/three-shadows.ts'),
  ],
  'three-physical': [
    'physical materials, lit by an environment map',
    () => import('../../../examples/libraries/three-physical.ts'),
  ],
  'three-bloom': [
    'a scene in a half-float target, with bloom and tone mapping',
    () => import('../../../examples/libraries/three-bloom.ts'),
  ],
};

export const threeScenes: Workload[] = Object.entries(THREE_SCENES).map(([name, [description, load]]) => ({
  name,
  description: `three.js: ${description}`,
  setUp: async (gl) => (await load()).setUp(gl),
}));
