// Workloads that are one frame of each example page. Their calls come from a recording, which the benchmark makes.
import type { Workload } from '../../workload.ts';

export interface PageFrame extends Pick<Workload, 'name' | 'description'> {
  /** The name of its folder in examples/pages/. */
  page: string;
}

const LIBRARIES = {
  babylon: 'Babylon.js',
  deck: 'deck.gl',
  maplibre: 'MapLibre',
  p5: 'p5.js',
  pixi: 'PixiJS',
  'react-three-fiber': 'react-three-fiber',
  three: 'three.js',
};

export const pageFrames: PageFrame[] = Object.entries(LIBRARIES).map(([page, library]) => ({
  name: `page-${page}`,
  description: `a frame of the example page for ${library}`,
  page,
}));
