// WEBGL_multi_draw: a list of draws in one call, each with its own gl_DrawID.
import { int, int64, numberList as list, uint } from '../bindings/idl.ts';
import { command, type Extension } from '../bindings/module.ts';
import { checkArrays, checkElements, drawArrays, drawElements } from '../calls/drawing/draw.ts';
import type { Context } from '../context/context.ts';
import { checkNotNegative, invalidOperation } from '../context/errors.ts';

/** A list of arguments, and the place in it of the first draw's. */
type Column = readonly [list: ArrayLike<number>, offset: number];
type Row = (first: number, second: number, instanceCount?: number) => unknown;

/** An error in any of the draws stops them all, except that transform feedback may run out of room part way. */
function drawAll(context: Context, drawCount: number, columns: Column[], check: Row, draw: Row): void {
  checkNotNegative('draw count', drawCount);
  if (columns.some(([values, offset]) => offset < 0 || offset + drawCount > values.length)) {
    throw invalidOperation('an offset and the draw count reach outside their list');
  }
  const rows = Array.from(
    { length: drawCount },
    (_, id) => columns.map(([values, offset]) => values[offset + id] | 0) as Parameters<Row>,
  );
  for (const row of rows) check(...row);
  try {
    rows.forEach((row, id) => {
      context.draw.drawId = id;
      draw(...row);
    });
  } finally {
    context.draw.drawId = 0;
  }
}

function arrays(context: Context, mode: number, drawCount: number, ...columns: Column[]): void {
  const check: Row = (first, count, instances = 1) => checkArrays(context, mode, first, count, instances);
  drawAll(context, drawCount, columns, check, (...row) => drawArrays(context, mode, ...row));
}

function elements(context: Context, mode: number, type: number, drawCount: number, ...columns: Column[]): void {
  const check: Row = (count, offset, instances = 1) => checkElements(context, mode, count, type, offset, instances);
  const draw: Row = (count, offset, instances) => drawElements(context, mode, count, type, offset, instances);
  drawAll(context, drawCount, columns, check, draw);
}

export const multiDraw: Extension = {
  name: 'WEBGL_multi_draw',
  versions: [1, 2],
  glslName: 'GL_ANGLE_multi_draw',
  implies: ['ANGLE_instanced_arrays'],
  calls: {
    multiDrawArraysWEBGL: command(
      [uint, list, int64, list, int64, int],
      (context, mode, firsts, firstsAt, counts, countsAt, drawCount) =>
        arrays(context, mode, drawCount, [firsts, firstsAt], [counts, countsAt]),
    ),
    multiDrawArraysInstancedWEBGL: command(
      [uint, list, int64, list, int64, list, int64, int],
      (context, mode, firsts, firstsAt, counts, countsAt, instances, instancesAt, drawCount) =>
        arrays(context, mode, drawCount, [firsts, firstsAt], [counts, countsAt], [instances, instancesAt]),
    ),
    multiDrawElementsWEBGL: command(
      [uint, list, int64, uint, list, int64, int],
      (context, mode, counts, countsAt, type, offsets, offsetsAt, drawCount) =>
        elements(context, mode, type, drawCount, [counts, countsAt], [offsets, offsetsAt]),
    ),
    multiDrawElementsInstancedWEBGL: command(
      [uint, list, int64, uint, list, int64, list, int64, int],
      (context, mode, counts, countsAt, type, offsets, offsetsAt, instances, instancesAt, drawCount) =>
        elements(context, mode, type, drawCount, [counts, countsAt], [offsets, offsetsAt], [instances, instancesAt]),
    ),
  },
};
