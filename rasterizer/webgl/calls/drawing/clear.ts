// Clearing the draw target, with the stored clear values or with given ones.
import type { BaseType } from '../../../compiler/glsl/index.ts';
import { drawBufferState, type Vec4 } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import { MAX_DRAW_BUFFERS } from '../../../core/layouts/limits.ts';
import { float, int, numberList, optional, uint } from '../../bindings/idl.ts';
import { command, type Call, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { baseTypeOf } from '../../images/internal-formats.ts';
import { targetOfView } from '../../objects/framebuffer.ts';
import type { WordType } from '../../objects/words.ts';
import { clampToUnit } from '../state/raster-state.ts';
import { checkColorMask } from './draw-images.ts';

/** A clear obeys the scissor test, the write masks and rasterizer discard, and reaches every view. */
function submit(context: Context, colors: (Vec4 | null)[], depth: number | null, stencil: number | null): void {
  const { raster, fragment, drawTarget: target } = context;
  if (raster.rasterizerDiscard) return;
  const common = {
    scissor: raster.scissorTest ? raster.scissor : null,
    colors,
    colorMasks: colors.map((_, index) => drawBufferState(fragment, index).colorMask),
    depth: depth !== null && target.depth !== null && fragment.depthMask ? clampToUnit(depth) : null,
    stencil: stencil !== null && target.stencil !== null ? stencil & 0xff : null,
    stencilMask: fragment.stencilFront.writeMask & 0xff,
  };
  const views = context.framebuffers.draw?.viewCount ?? 1;
  for (let view = 0; view < views; view++) context.device.clear({ target: targetOfView(target, view), ...common });
}

/** `color` for each draw buffer that is picked and attached. */
function colorsFor(
  context: Context,
  color: Vec4,
  base: BaseType,
  isPicked: (index: number) => boolean,
): (Vec4 | null)[] {
  return context.drawTarget.colors.map((attachment, index) => {
    if (attachment === null || !isPicked(index)) return null;
    const { format } = attachment.image;
    if (baseTypeOf(format) !== base) throw invalidOperation(`${base} values cannot clear a buffer of ${format.name}`);
    checkColorMask(attachment, drawBufferState(context.fragment, index).colorMask);
    return color;
  });
}

export function checkBufferBits(mask: number): void {
  if ((mask & ~(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT)) !== 0) {
    throw invalidValue('the mask has a bit that names no buffer');
  }
}

function clear(context: Context, mask: number): void {
  checkBufferBits(mask);
  const { color, depth, stencil } = context.clearValues;
  const has = (bit: number): boolean => (mask & bit) !== 0;
  const colors = colorsFor(context, color, 'float', () => has(GL.COLOR_BUFFER_BIT));
  submit(context, colors, has(GL.DEPTH_BUFFER_BIT) ? depth : null, has(GL.STENCIL_BUFFER_BIT) ? stencil : null);
}

function checkDrawBuffer(buffer: number, index: number): void {
  const count = buffer === GL.COLOR ? MAX_DRAW_BUFFERS : 1;
  if (index < 0 || index >= count) throw invalidValue(`there is no draw buffer ${index} of that kind`);
}

function clearBufferCall(base: WordType, buffers: number[]): Call {
  const convert = { float, int, uint }[base];
  return command([uint, int, numberList, optional(uint, 0)], (context, buffer, index, list, start) => {
    checkEnum('buffer', buffer, buffers);
    checkDrawBuffer(buffer, index);
    if (start + (buffer === GL.COLOR ? 4 : 1) > list.length) throw invalidValue('the list is too short');
    const value = (component: number): number => convert(list[start + component]);
    if (buffer === GL.DEPTH) return submit(context, [], value(0), null);
    if (buffer === GL.STENCIL) return submit(context, [], null, value(0));
    const colors = colorsFor(context, [value(0), value(1), value(2), value(3)], base, (other) => other === index);
    submit(context, colors, null, null);
  });
}

export const clears: Module = {
  webgl1: {
    calls: {
      clear: command([uint], clear),
      clearColor: command([float, float, float, float], ({ clearValues }, red, green, blue, alpha) => {
        clearValues.color = [red, green, blue, alpha];
      }),
      clearDepth: command([float], ({ clearValues }, depth) => {
        clearValues.depth = clampToUnit(depth);
      }),
      clearStencil: command([int], ({ clearValues }, stencil) => {
        clearValues.stencil = stencil;
      }),
    },
    parameters: {
      [GL.COLOR_CLEAR_VALUE]: ({ clearValues }) => Float32Array.from(clearValues.color),
      [GL.DEPTH_CLEAR_VALUE]: ({ clearValues }) => clearValues.depth,
      [GL.STENCIL_CLEAR_VALUE]: ({ clearValues }) => clearValues.stencil,
    },
  },
  webgl2: {
    calls: {
      clearBufferfv: clearBufferCall('float', [GL.COLOR, GL.DEPTH]),
      clearBufferiv: clearBufferCall('int', [GL.COLOR, GL.STENCIL]),
      clearBufferuiv: clearBufferCall('uint', [GL.COLOR]),
      clearBufferfi: command([uint, int, float, int], (context, buffer, index, depth, stencil) => {
        checkEnum('buffer', buffer, [GL.DEPTH_STENCIL]);
        checkDrawBuffer(buffer, index);
        submit(context, [], depth, stencil);
      }),
    },
  },
};
