// The state of the stages from clipping to coverage: viewport, scissor, culling, polygon offset and line width.
import type { Rectangle } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import { MAX_IMAGE_SIZE } from '../../../core/layouts/limits.ts';
import { float, int, uint } from '../../bindings/idl.ts';
import { command, type Module } from '../../bindings/module.ts';
import { checkEnum, checkSize, invalidOperation, invalidValue } from '../../context/errors.ts';

export const FACES = [GL.FRONT, GL.BACK, GL.FRONT_AND_BACK];

/** NaN becomes 0. */
export function clampToUnit(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

function asList({ x, y, width, height }: Rectangle): Int32Array {
  return Int32Array.of(x, y, width, height);
}

export const rasterState: Module = {
  webgl1: {
    calls: {
      viewport: command([int, int, int, int], ({ raster }, x, y, width, height) => {
        checkSize(width, height);
        raster.viewport = { x, y, width: Math.min(width, MAX_IMAGE_SIZE), height: Math.min(height, MAX_IMAGE_SIZE) };
      }),
      scissor: command([int, int, int, int], ({ raster }, x, y, width, height) => {
        checkSize(width, height);
        raster.scissor = { x, y, width, height };
      }),
      depthRange: command([float, float], ({ raster }, near, far) => {
        if (near > far) throw invalidOperation('the near value is above the far value');
        raster.depthNear = clampToUnit(near);
        raster.depthFar = clampToUnit(far);
      }),
      cullFace: command([uint], ({ raster }, face) => {
        checkEnum('face', face, FACES);
        raster.cullFace = face;
      }),
      frontFace: command([uint], ({ raster }, winding) => {
        checkEnum('winding', winding, [GL.CW, GL.CCW]);
        raster.frontFace = winding;
      }),
      polygonOffset: command([float, float], ({ raster }, factor, units) => {
        raster.polygonOffsetFactor = factor;
        raster.polygonOffsetUnits = units;
        raster.polygonOffsetClamp = 0;
      }),
      lineWidth: command([float], ({ raster }, width) => {
        if (!(width > 0)) throw invalidValue('the width must be above 0');
        raster.lineWidth = width;
      }),
    },
    parameters: {
      [GL.VIEWPORT]: ({ raster }) => asList(raster.viewport),
      [GL.SCISSOR_BOX]: ({ raster }) => asList(raster.scissor),
      [GL.DEPTH_RANGE]: ({ raster }) => Float32Array.of(raster.depthNear, raster.depthFar),
      [GL.CULL_FACE_MODE]: ({ raster }) => raster.cullFace,
      [GL.FRONT_FACE]: ({ raster }) => raster.frontFace,
      [GL.POLYGON_OFFSET_FACTOR]: ({ raster }) => raster.polygonOffsetFactor,
      [GL.POLYGON_OFFSET_UNITS]: ({ raster }) => raster.polygonOffsetUnits,
      [GL.LINE_WIDTH]: ({ raster }) => raster.lineWidth,
    },
  },
};
