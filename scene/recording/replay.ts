// Replays a recording on any context. It calls only the listed WebGL methods, evaluates no text, and runs in a
// browser as well as in Node.
import { SceneError } from '../errors.ts';
import type { Observer } from '../observe.ts';
import type { Context, Scene } from '../scene.ts';
import { constantsOf } from './constants.ts';
import { isRecorded, RESIZE, type Method } from './methods.ts';
import type { Call, Recording } from './recording.ts';
import { decode, type Scope } from './values.ts';

function resize(gl: Context, width: number, height: number): void {
  const extension = gl.getExtension('STACKGL_resize_drawingbuffer') as { resize: Method } | null;
  if (extension === null) Object.assign(gl.canvas, { width, height });
  else extension.resize(width, height);
}

/** Makes the choices that were the recorded implementation's hold here too. Returns false to leave the call out. */
function prepare(gl: WebGL2RenderingContext, { call, args: values, returns }: Call, args: unknown[]): boolean {
  const program = args[0] as WebGLProgram;
  if (call === 'linkProgram') {
    for (const [name, location] of Object.entries(returns ?? {})) gl.bindAttribLocation(program, location, name);
  } else if (call === 'uniformBlockBinding' && typeof values[1] === 'object') {
    args[1] = gl.getUniformBlockIndex(program, args[1] as string);
    // A block that this implementation has optimised away needs no binding.
    return args[1] !== gl.INVALID_INDEX;
  }
  return true;
}

function methodOf(gl: Context, { call, on }: Call, scope: Scope): Method {
  if (call === RESIZE) return (width, height) => resize(gl, width as number, height as number);
  const target = (on === undefined ? gl : decode(on, scope)) as Record<string, unknown> | null;
  const method = isRecorded(call) ? target?.[call] : undefined;
  if (typeof method !== 'function') throw new SceneError('this context has no such WebGL method');
  return method.bind(target) as Method;
}

/** Replays one call at a time. It pauses before each, with the call's name and a way to get its arguments. */
export function* replaySteps(
  recording: Recording,
  gl: Context,
  observer?: Observer,
): Generator<[method: string, args: () => unknown[]]> {
  const constants = [constantsOf(gl)];
  const scope: Scope = {
    handles: new Map(),
    data: recording.data,
    constant(name) {
      const value = constants.find(({ values }) => values.has(name))?.values.get(name);
      if (value === undefined) throw new SceneError(`this context has no enum ${name}`);
      return value;
    },
  };

  const run = (call: Call, index: number): void => {
    const method = methodOf(gl, call, scope);
    const args = call.args.map((value) => decode(value, scope));
    if (!prepare(gl as WebGL2RenderingContext, call, args)) return;
    const invoke = (): unknown => method(...args);
    const result = observer === undefined ? invoke() : observer.watch(index, call.call, args, invoke);
    if (typeof call.returns !== 'string') return;
    scope.handles.set(call.returns, result);
    if (call.call !== 'getExtension') return;
    if (result === null) throw new SceneError(`this context lacks the extension ${String(args[0])}`);
    constants.push(constantsOf(result as object));
  };

  for (const [index, call] of recording.calls.entries()) {
    yield [call.call, () => call.args.map((value) => decode(value, scope))];
    try {
      run(call, index);
    } catch (error) {
      // WebGL throws for arguments of the wrong type and for impossible sizes, which only a damaged recording has.
      if (!(error instanceof SceneError || error instanceof TypeError || error instanceof RangeError)) throw error;
      throw new SceneError(`Cannot replay call ${index} (${call.call}) of ${recording.name}: ${error.message}`, {
        cause: error,
      });
    }
  }
}

export function replay(recording: Recording, gl: Context, observer?: Observer): void {
  const steps = replaySteps(recording, gl, observer);
  while (!steps.next().done);
}

export function sceneOf(recording: Recording): Scene {
  const { name, size, webgl2, attributes } = recording;
  return { name, size, webgl2, attributes, draw: (gl) => replay(recording, gl) };
}
