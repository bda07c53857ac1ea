// The conformance catalogue, with its groups in the order of the pipeline.

import { batches } from './batch/index.ts';
import type { Case } from './case.ts';
import { errors } from './errors.ts';
import { assembly } from './geometry/assembly.ts';
import { clipping } from './geometry/clipping.ts';
import { culling } from './geometry/culling.ts';
import { drawCalls } from './geometry/draw-calls.ts';
import { fetch } from './geometry/fetch.ts';
import { meshes } from './geometry/meshes.ts';
import { viewport } from './geometry/viewport.ts';
import { glsl } from './glsl/index.ts';
import { images } from './images/index.ts';
import { textures } from './images/textures.ts';
import { blending } from './output/blending.ts';
import { clears } from './output/clear.ts';
import { depth } from './output/depth.ts';
import { mask } from './output/mask.ts';
import { queries } from './output/queries.ts';
import { readPixels } from './output/read-pixels.ts';
import { scissor } from './output/scissor.ts';
import { stencil } from './output/stencil.ts';
import { interpolation } from './raster/interpolation.ts';
import { lines } from './raster/lines.ts';
import { multisample } from './raster/multisample.ts';
import { points } from './raster/points.ts';
import { polygonOffset } from './raster/polygon-offset.ts';
import { triangles } from './raster/triangles.ts';

export type { Case };

export const catalogue: readonly Case[] = [
  glsl,
  fetch,
  drawCalls,
  assembly,
  clipping,
  viewport,
  scissor,
  culling,
  polygonOffset,
  triangles,
  lines,
  points,
  interpolation,
  textures,
  images,
  depth,
  stencil,
  blending,
  mask,
  clears,
  multisample,
  readPixels,
  queries,
  errors,
  meshes,
  batches,
].flat();
