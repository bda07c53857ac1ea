// `blitFramebuffer`: copying, scaling and resolving from the read framebuffer to the draw framebuffer.
import type { BlitDescription, Corners } from '../../../core/descriptions/blit.ts';
import type { Attachment } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import { isInteger } from '../../../core/formats/formats.ts';
import { int, uint } from '../../bindings/idl.ts';
import { command, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, GlError, invalidOperation, invalidValue } from '../../context/errors.ts';
import { baseTypeOf } from '../../images/internal-formats.ts';
import { isSameImage } from '../../objects/framebuffer.ts';
import { checkBufferBits } from '../drawing/clear.ts';
import { selectedColorBuffer } from './read-pixels.ts';

type Pair = Pick<BlitDescription, 'source' | 'destination' | 'aspect'>;

const MAX_SPAN = 0x7fffffff;

/** OpenGL ES 3.0, section 4.3.3, and WebGL 1.0, "Reading From a Missing Attachment". */
function checkedPair(
  aspect: Pair['aspect'],
  source: Attachment | null,
  destination: Attachment,
  linear: boolean,
): Pair {
  if (source === null) throw invalidOperation(`the read framebuffer has no ${aspect} buffer`);
  if (isSameImage(source, destination)) throw invalidOperation('the image is both the source and the destination');
  const [from, to] = [source.image.format, destination.image.format];
  const converts = aspect === 'color' && source.image.samples === 1;
  if (converts ? baseTypeOf(from) !== baseTypeOf(to) : from !== to) {
    throw invalidOperation(`${from.name} cannot be blitted to ${to.name}`);
  }
  if (linear && isInteger(from)) throw invalidOperation('integers cannot be filtered');
  return { aspect, source, destination };
}

function blit(context: Context, from: Corners, to: Corners, mask: number, filter: number): void {
  checkEnum('filter', filter, [GL.NEAREST, GL.LINEAR]);
  checkBufferBits(mask);
  const linear = filter === GL.LINEAR;
  if (linear && (mask & ~GL.COLOR_BUFFER_BIT) !== 0) throw invalidOperation('depth and stencil cannot be filtered');
  if ([from, to].some(({ x0, y0, x1, y1 }) => Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0)) > MAX_SPAN)) {
    throw invalidValue("a rectangle's sides overflow");
  }
  const { device, raster, drawTarget: draw } = context;
  const read = context.framebuffers.read?.readTarget(context) ?? context.drawingBuffer;
  if (context.framebuffers.draw?.isMultiview)
    throw new GlError(
      'INVALID_FRAMEBUFFER_OPERATION',
      'views cannot be blitted to; attach one with framebufferTextureLayer',
    );
  if (draw.samples > 1) throw invalidOperation('the draw framebuffer is multisampled');
  if (read.samples > 1 && (['x0', 'y0', 'x1', 'y1'] as const).some((corner) => from[corner] !== to[corner])) {
    throw invalidOperation('the two rectangles of a resolve must be equal');
  }

  const pairs: Pair[] = [];
  const add = (
    bit: number,
    aspect: Pair['aspect'],
    source: Attachment | null,
    destination: Attachment | null,
  ): void => {
    if ((mask & bit) !== 0 && destination !== null) pairs.push(checkedPair(aspect, source, destination, linear));
  };
  for (const color of draw.colors) add(GL.COLOR_BUFFER_BIT, 'color', selectedColorBuffer(context), color);
  add(GL.DEPTH_BUFFER_BIT, 'depth', read.depth, draw.depth);
  add(GL.STENCIL_BUFFER_BIT, 'stencil', read.stencil, draw.stencil);
  if (pairs.at(-2)?.aspect === 'depth') pairs.splice(-2, 2, { ...pairs[pairs.length - 1], aspect: 'depth-stencil' });
  const scissor = raster.scissorTest ? raster.scissor : null;
  for (const pair of pairs) device.blit({ ...pair, from, to, scissor, linear });
}

export const blits: Module = {
  webgl2: {
    calls: {
      blitFramebuffer: command(
        [int, int, int, int, int, int, int, int, uint, uint],
        (context, fromX0, fromY0, fromX1, fromY1, x0, y0, x1, y1, mask, filter) =>
          blit(context, { x0: fromX0, y0: fromY0, x1: fromX1, y1: fromY1 }, { x0, y0, x1, y1 }, mask, filter),
      ),
    },
  },
};
