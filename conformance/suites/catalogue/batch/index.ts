// The batch layer, drawn through on both sides.

import { Shader } from '../../../../rasterizer/batch/index.ts';
import { group, rows } from '../case.ts';
import { buffers } from './buffers.ts';
import { draws } from './draws.ts';
import { formats } from './formats.ts';
import { sources, type BatchCases } from './kit.ts';
import { merging } from './merging.ts';

export const BATCH_CASES: BatchCases = { ...formats, ...buffers, ...draws, ...merging };

export const batches = group(
  'batch',
  rows(
    '*',
    BATCH_CASES,
    (row) =>
      ({ gl }) =>
        row.draw(new Shader(gl, sources(row)), gl),
  ),
);
