// Framebuffer bindings and what they report. The default framebuffer is the only one so far.
import { GL } from '../../state/enums.ts';
import { MAX_DRAW_BUFFERS } from '../../state/limits.ts';
import type { Context } from '../context.ts';
import { checkEnum } from '../errors.ts';
import { nullable, uint } from '../idl.ts';
import { command, getter, type Module } from '../module.ts';

const TARGETS = { 1: [GL.FRAMEBUFFER], 2: [GL.FRAMEBUFFER, GL.DRAW_FRAMEBUFFER, GL.READ_FRAMEBUFFER] };

const onlyNull = nullable(() => {
  throw new TypeError('Expected null: framebuffer and renderbuffer objects are not built yet in exact-gl.');
});

function checkTarget(context: Context, target: number): void {
  checkEnum('framebuffer target', target, TARGETS[context.version]);
}

function colorBits(channel: number): (context: Context) => number {
  return ({ drawTarget }) => drawTarget.colors[0]?.image.format.channels.at(channel)?.bits ?? 0;
}

export const framebuffers: Module = {
  webgl1: {
    calls: {
      bindFramebuffer: command([uint, onlyNull], checkTarget),
      bindRenderbuffer: command([uint, onlyNull], (_, target) =>
        checkEnum('renderbuffer target', target, [GL.RENDERBUFFER]),
      ),
      checkFramebufferStatus: getter(
        [uint],
        (context, target) => {
          checkTarget(context, target);
          return GL.FRAMEBUFFER_COMPLETE;
        },
        0,
      ),
    },
    parameters: {
      [GL.FRAMEBUFFER_BINDING]: () => null,
      [GL.RENDERBUFFER_BINDING]: () => null,
      [GL.RED_BITS]: colorBits(0),
      [GL.GREEN_BITS]: colorBits(1),
      [GL.BLUE_BITS]: colorBits(2),
      [GL.ALPHA_BITS]: colorBits(3),
      [GL.DEPTH_BITS]: ({ drawTarget }) => drawTarget.depth?.image.format.depth?.bits ?? 0,
      [GL.STENCIL_BITS]: ({ drawTarget }) => drawTarget.stencil?.image.format.stencil?.bits ?? 0,
      [GL.SAMPLE_BUFFERS]: ({ drawTarget }) => (drawTarget.samples > 1 ? 1 : 0),
      [GL.SAMPLES]: ({ drawTarget }) => (drawTarget.samples > 1 ? drawTarget.samples : 0),
    },
  },
  webgl2: {
    parameters: {
      [GL.READ_FRAMEBUFFER_BINDING]: () => null,
      [GL.READ_BUFFER]: () => GL.BACK,
      ...Object.fromEntries(
        Array.from({ length: MAX_DRAW_BUFFERS }, (_, i) => [GL.DRAW_BUFFER0 + i, () => (i === 0 ? GL.BACK : GL.NONE)]),
      ),
    },
  },
};
