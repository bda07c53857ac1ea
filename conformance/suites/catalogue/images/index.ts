// The groups that read and write images of every format and kind.

import { cubeMaps, formats, mipmaps, samplers, shadows, volumes } from './sampling.ts';
import { blits, renderTargets } from './targets.ts';

export const images = [formats, mipmaps, cubeMaps, volumes, shadows, samplers, renderTargets, blits].flat();
