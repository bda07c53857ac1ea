// The conformance catalogue, with its groups in the order of the pipeline.

import { assembly } from './assembly.ts';
import { batches } from './batch/index.ts';
import { blending } from './blending.ts';
import type { Case } from './case.ts';
import { clears } from './clear.ts';
import { clipping } from './clipping.ts';
import { culling } from './culling.ts';
import { depth } from './depth.ts';
import { drawCalls } from './draw-calls.ts';
import { errors } from './errors.ts';
import { fetch } from './fetch.ts';
import { glsl } from './glsl/index.ts';
import { images } from './images/index.ts';
import { interpolation } from './interpolation.ts';
import { lines } from './lines.ts';
import { mask } from './mask.ts';
import { meshes } from './meshes.ts';
import { multisample } from './multisample.ts';
import { points } from './points.ts';
import { polygonOffset } from './polygon-offset.ts';
import { queries } from './queries.ts';
import { readPixels } from './read-pixels.ts';
import { scissor } from './scissor.ts';
import { stencil } from './stencil.ts';
import { textures } from './textures.ts';
import { triangles } from './triangles.ts';
import { viewport } from './viewport.ts';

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
