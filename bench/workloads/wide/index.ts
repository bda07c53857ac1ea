// The wide set, but for the frames of pages: programs as the authors of demos, games, maps and charts write them.
import type { Workload } from '../../workload.ts';
import { halfFloatBlur, blur } from './blurs.ts';
import { mandelbrot, pathTracer } from './branches.ts';
import { foliage, pebbles, skinning } from './geometry.ts';
import { medianFilter, polygons } from './indexing.ts';
import { lightBlock, manyLights, shadowMap, switches } from './lighting.ts';
import { cubeMap, floatTextures, volume } from './lookups.ts';
import { cells, marble, ocean } from './noise.ts';
import { clouds, gyroid, mandelbulb, terrain } from './ray-marchers.ts';
import { icons, thumbnails } from './small-canvases.ts';
import { mapTiles, video } from './uploads.ts';

export const wide: Workload[] = [
  gyroid,
  terrain,
  clouds,
  mandelbulb,
  marble,
  cells,
  ocean,
  mandelbrot,
  pathTracer,
  medianFilter,
  polygons,
  manyLights,
  lightBlock,
  switches,
  shadowMap,
  skinning,
  pebbles,
  foliage,
  blur,
  halfFloatBlur,
  cubeMap,
  floatTextures,
  volume,
  video,
  mapTiles,
  thumbnails,
  icons,
];
