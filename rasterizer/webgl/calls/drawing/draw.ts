// The five draw calls: each is validated, described and handed to the device. Nothing here allocates.
import type { IndexSource, StencilFace } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import { int, int64, uint } from '../../bindings/idl.ts';
import { command, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkNotNegative, GlError, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { targetOfView } from '../../objects/framebuffer.ts';
import type { Executable } from '../../objects/program.ts';
import { checkNotCaptureTarget } from '../buffers/buffers.ts';
import { checkBlending } from '../state/blend-state.ts';
import { checkOutputs, checkViews, resolveTextures } from './draw-images.ts';
import { checkCapture, reserveCapture, resolveUniformBlocks } from './draw-ranges.ts';

const MAX_STENCIL = 0xff;
const MAX_VERTEX_NUMBER = 0x7fffffff;
/** Of all instances together. No buffer bounds a draw without attribute arrays, which could otherwise run for years. */
const MAX_DRAWN_VERTICES = 1 << 28;

function clampedReference({ reference }: StencilFace): number {
  return Math.min(Math.max(reference, 0), MAX_STENCIL);
}

/** WebGL 1.0, "Stencil Separate Mask and Reference Value". */
function checkStencil({ fragment, drawTarget }: Context): void {
  if (!fragment.stencilTest || drawTarget.stencil === null) return;
  const { stencilFront: front, stencilBack: back } = fragment;
  const differingBits = (front.valueMask ^ back.valueMask) | (front.writeMask ^ back.writeMask);
  if ((differingBits & MAX_STENCIL) !== 0 || clampedReference(front) !== clampedReference(back)) {
    throw invalidOperation('the front and back stencil masks and reference values must be equal');
  }
}

/** Checks what every draw call needs, whatever vertices it names. */
function prepare(context: Context, mode: number, count: number, instanceCount: number): Executable {
  if (mode > GL.TRIANGLE_FAN) throw invalidEnum('primitive mode', mode);
  checkNotNegative('count', count);
  checkNotNegative('instance count', instanceCount);
  const executable = context.program?.executable;
  if (!executable) {
    throw invalidOperation('no linked program is in use', context.program?.failure ?? context.log.lastFailedBuild);
  }
  resolveUniformBlocks(context, executable);
  checkStencil(context);
  checkOutputs(context, executable);
  checkBlending(context, executable);
  checkViews(context, executable);
  resolveTextures(context, executable);
  return executable;
}

/** `lastVertex` is the largest vertex number that the draw reads, or -1 if it reads none. */
function resolveAttributes(context: Context, executable: Executable, lastVertex: number, instanceCount: number): void {
  const { attributes } = context.vertexArray;
  let perVertex = false;
  let perInstance = false;
  for (let location = 0; location < attributes.length; location++) {
    const array = attributes[location];
    const declared = executable.attributeBases[location];
    if (!array.enabled && declared === null) continue;
    const source = array.enabled ? array.source : null;
    if (array.enabled && source === null) throw invalidOperation(`attribute ${location} is enabled but has no buffer`);
    if (source !== null) checkNotCaptureTarget(context, source);
    array.buffer = source === null || declared === null ? null : source.resource;
    if (declared === null) continue;
    perVertex ||= array.enabled && array.divisor === 0;
    perInstance ||= array.enabled && array.divisor !== 0;

    const given = array.enabled ? array.base : context.currentAttributes[location].base;
    if (given !== declared) throw invalidOperation(`attribute ${location} is given ${given} but declared ${declared}`);
    if (source === null || lastVertex < 0) continue;
    const last = array.divisor === 0 ? lastVertex : Math.floor((instanceCount - 1) / array.divisor);
    if (array.offset + last * array.stride + array.bytes > source.size) {
      throw invalidOperation(`element ${last} of attribute ${location} lies outside its buffer`);
    }
  }
  if (context.version === 1 && perInstance && !perVertex) {
    throw invalidOperation('WebGL 1 needs an enabled attribute whose divisor is 0');
  }
}

function checkVertexTotal(count: number, instanceCount: number): void {
  if (count * instanceCount <= MAX_DRAWN_VERTICES) return;
  throw new GlError('OUT_OF_MEMORY', `a draw has at most ${MAX_DRAWN_VERTICES} vertices in all instances; split it up`);
}

function submit(
  context: Context,
  mode: number,
  first: number,
  count: number,
  instanceCount: number,
  indices: IndexSource | null,
): void {
  const { draw } = context;
  const executable = context.program!.executable!;
  draw.mode = mode;
  draw.first = first;
  draw.count = count;
  draw.instanceCount = instanceCount;
  draw.indices = indices;
  draw.attributes = context.vertexArray.attributes;
  draw.uniforms = executable.values.uint;
  draw.uniformBlocks = executable.blockRanges;
  draw.feedback = context.transformFeedback.capturing ? reserveCapture(context, count, instanceCount) : null;
  draw.textures = executable.textures;
  const target = context.drawTarget;
  for (let view = 0; view < executable.linked.views; view++) {
    draw.viewId = view;
    draw.target = targetOfView(target, view);
    context.device.draw(executable.linked, draw);
  }
}

/** Returns whether there is anything to draw. */
export function checkArrays(
  context: Context,
  mode: number,
  first: number,
  count: number,
  instanceCount: number,
): boolean {
  checkNotNegative('first vertex', first);
  const executable = prepare(context, mode, count, instanceCount);
  const lastVertex = count > 0 && instanceCount > 0 ? first + count - 1 : -1;
  if (lastVertex > MAX_VERTEX_NUMBER) throw invalidOperation('the vertex numbers overflow');
  resolveAttributes(context, executable, lastVertex, instanceCount);
  if (context.transformFeedback.capturing) checkCapture(context, mode, count, instanceCount);
  checkVertexTotal(count, instanceCount);
  return lastVertex >= 0;
}

export function drawArrays(context: Context, mode: number, first: number, count: number, instanceCount = 1): void {
  if (checkArrays(context, mode, first, count, instanceCount)) submit(context, mode, first, count, instanceCount, null);
}

function indexBytes(context: Context, type: number): number {
  if (type === GL.UNSIGNED_SHORT) return 2;
  if (type === GL.UNSIGNED_BYTE) return 1;
  if (type === GL.UNSIGNED_INT && context.hasPromoted('OES_element_index_uint')) return 4;
  throw invalidEnum('index type', type);
}

/** Returns whether there is anything to draw. */
export function checkElements(
  context: Context,
  mode: number,
  count: number,
  type: number,
  offset: number,
  instanceCount: number,
): boolean {
  const bytes = indexBytes(context, type);
  checkNotNegative('offset', offset);
  const executable = prepare(context, mode, count, instanceCount);
  if (context.transformFeedback.capturing) throw invalidOperation('transform feedback cannot capture indexed draws');
  if (offset % bytes !== 0) throw invalidOperation(`the offset must be a multiple of ${bytes}`);
  const { indexBuffer } = context.vertexArray;
  if (indexBuffer === null) throw invalidOperation('no buffer is bound to ELEMENT_ARRAY_BUFFER');

  const indices = context.indexSource;
  let lastVertex = -1;
  if (count > 0 && instanceCount > 0) {
    if (indexBuffer.resource === null || offset + count * bytes > indexBuffer.size) {
      throw invalidOperation('the indices reach outside their buffer');
    }
    indices.buffer = indexBuffer.resource;
    indices.type = type;
    indices.offset = offset;
    lastVertex = context.device.maxIndex(indices, count);
    if (lastVertex > MAX_VERTEX_NUMBER) throw invalidOperation('an index is above MAX_ELEMENT_INDEX');
  }
  resolveAttributes(context, executable, lastVertex, instanceCount);
  checkVertexTotal(count, instanceCount);
  return lastVertex >= 0;
}

export function drawElements(
  context: Context,
  mode: number,
  count: number,
  type: number,
  offset: number,
  instanceCount = 1,
): void {
  if (checkElements(context, mode, count, type, offset, instanceCount)) {
    submit(context, mode, 0, count, instanceCount, context.indexSource);
  }
}

export const draws: Module = {
  webgl1: {
    calls: {
      drawArrays: command([uint, int, int], drawArrays),
      drawElements: command([uint, int, uint, int64], drawElements),
    },
  },
  webgl2: {
    calls: {
      drawArraysInstanced: command([uint, int, int, int], drawArrays),
      drawElementsInstanced: command([uint, int, uint, int64, int], drawElements),
      // The range is only a hint: indices outside it are drawn like any others.
      drawRangeElements: command(
        [uint, uint, uint, int, uint, int64],
        (context, mode, start, end, count, type, offset) => {
          if (end < start) throw invalidValue('the range ends before it starts');
          drawElements(context, mode, count, type, offset);
        },
      ),
    },
    parameters: { [GL.MAX_ELEMENT_INDEX]: () => MAX_VERTEX_NUMBER },
  },
};
