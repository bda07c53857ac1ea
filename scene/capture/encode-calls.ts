// Turns the calls that a capture has logged into those of a recording.
import type { LoggedCall } from '../../rasterizer/snapshot.ts';
import { Encoder, kindReturnedBy } from '../recording/encode.ts';
import { RESIZE } from '../recording/methods.ts';
import { type Call, type Recording, SCRATCH } from '../recording/recording.ts';
import { dataUsesOf } from '../recording/values.ts';
import type { Size, Surface } from '../scene.ts';

export class CallEncoder {
  /** The hashes of the data that is of a kind that changes from frame to frame. */
  readonly changing = new Set<string>();
  readonly #encoder: Encoder;

  /** `size` is that of a replay's canvas, which `drawingBufferStorage` does not change. */
  constructor(
    gl: WebGL2RenderingContext,
    private size: Size,
  ) {
    this.#encoder = new Encoder(gl, false);
  }

  get data(): Recording['data'] {
    return this.#encoder.data;
  }

  /** Whether an earlier call has returned each of WebGL's objects among its arguments. */
  knowsObjectsOf({ args }: LoggedCall): boolean {
    return args.every(
      (value) =>
        !(typeof value === 'object' && value !== null && 'handle' in value) ||
        this.#encoder.handleOf(value) !== undefined,
    );
  }

  encode(logged: LoggedCall, isChanging = logged.isChanging): Call[] {
    const { method, args, on, result, locations, isScratch } = logged;
    const encoder = this.#encoder;
    if (method === RESIZE) return this.#resize(args as unknown as Size);
    const call: Call = { call: method, args: encoder.encodeArguments(method, args) };
    if (on !== undefined) call.on = encoder.handleOf(on);
    if (result !== undefined) call.returns = encoder.name(result, isScratch ? SCRATCH : kindReturnedBy(method));
    else if (locations !== undefined) call.returns = locations;
    if (method === 'getExtension') encoder.addConstants(result!);
    if (isChanging) for (const { data } of dataUsesOf(call)) this.changing.add(data);
    return [call];
  }

  /** Only a change of size clears a drawing buffer, so one that keeps its size goes there and back. */
  #resize(size: Size): Call[] {
    const sizes = String(size) === String(this.size) ? [[size[0] === 1 ? 2 : 1, 1], size] : [size];
    this.size = size;
    return sizes.map((args) => ({ call: RESIZE, args: [...args] }));
  }
}

/** What it takes to make a context like a canvas's. */
export function surfaceOf(gl: WebGL2RenderingContext, size: Size): Surface {
  const { alpha, depth, stencil, antialias, premultipliedAlpha, preserveDrawingBuffer } = gl.getContextAttributes()!;
  const attributes = {
    ...{ alpha, depth, stencil, antialias, premultipliedAlpha, preserveDrawingBuffer },
    maxLineWidth: String(gl.getParameter(gl.ALIASED_LINE_WIDTH_RANGE)[1]),
    maxPointSize: String(gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)[1]),
  };
  return { size, webgl2: 'texImage3D' in gl, attributes };
}

/** A canvas clamps the width of lines to its own limit. An implementation with a higher one must be given that width. */
export function withClampedLines(recording: Recording): Recording {
  const most = Number(recording.attributes.maxLineWidth ?? Infinity);
  const clamp = (call: Call): Call =>
    call.call === 'lineWidth' && Number(call.args[0]) > most ? { ...call, args: [most] } : call;
  return { ...recording, start: recording.start?.map(clamp), calls: recording.calls.map(clamp) };
}
