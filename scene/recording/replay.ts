// Replays a recording on any context. It calls only the listed WebGL methods, evaluates no text, and runs in a
// browser as well as in Node.
import { RestoreError, restorerOf } from '../../rasterizer/restore.ts';
import { portableStart } from '../capture/portable.ts';
import { SceneError, StartError } from '../errors.ts';
import { callLogOf } from '../faults.ts';
import type { Observer } from '../observe.ts';
import type { Context, Scene } from '../scene.ts';
import { constantsOf } from './constants.ts';
import { COLOR_SPACE, isRecorded, isRestoring, RESIZE, type Method } from './methods.ts';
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
  if (isRestoring(call)) return restorerOf(gl)![call] as Method;
  if (call === COLOR_SPACE) return (name) => void Reflect.set(gl, COLOR_SPACE, name);
  const target = (on === undefined ? gl : decode(on, scope)) as Record<string, unknown> | null;
  const method = isRecorded(call) ? target?.[call] : undefined;
  if (typeof method !== 'function') throw new SceneError('this context has no such WebGL method');
  return method.bind(target) as Method;
}

/** WebGL throws for arguments of the wrong type and for impossible sizes, which only a damaged recording has. */
function isRefusal(error: unknown): error is Error {
  return [SceneError, RestoreError, TypeError, RangeError].some((kind) => error instanceof kind);
}

/** None of a start's calls may fail. */
function checkNoError(gl: Context): void {
  const error = callLogOf(gl)?.takeError() ?? gl.getError();
  if (error !== gl.NO_ERROR) throw new SceneError(`it raised ${constantsOf(gl).names.get(error) ?? error}`);
}

export interface ReplayOptions {
  /** Watches the recording's calls, and not those of its start. */
  observer?: Pick<Observer, 'watch'>;
  /** Is told of each call of the start, before it is made. */
  onStart?(call: Call, args: () => unknown[]): void;
}

/**
 * Replays one call at a time. It pauses before each, with the call's name and a way to get its arguments. The start of a
 * captured frame is restored before the first pause.
 */
export function* replaySteps(
  recording: Recording,
  gl: Context,
  { observer, onStart }: ReplayOptions = {},
): Generator<[method: string, args: () => unknown[]]> {
  const { start = [], data } = restorerOf(gl) === undefined ? portableStart(recording) : recording;
  const constants = [constantsOf(gl)];
  const scope: Scope = {
    handles: new Map(),
    data,
    constant(name) {
      const value = constants.find(({ values }) => values.has(name))?.values.get(name);
      if (value === undefined) throw new SceneError(`this context has no enum ${name}`);
      return value;
    },
  };

  const argsOf = (call: Call): unknown[] => call.args.map((value) => decode(value, scope));

  const run = (call: Call, index?: number): void => {
    const method = methodOf(gl, call, scope);
    const args = argsOf(call);
    if (!prepare(gl as WebGL2RenderingContext, call, args)) return;
    const invoke = (): unknown => method(...args);
    const result =
      observer === undefined || index === undefined ? invoke() : observer.watch(index, call.call, args, invoke);
    if (typeof call.returns !== 'string') return;
    scope.handles.set(call.returns, result);
    if (call.call !== 'getExtension') return;
    if (result === null) throw new SceneError(`this context lacks the extension ${String(args[0])}`);
    constants.push(constantsOf(result as object));
  };

  for (const call of start) {
    try {
      onStart?.(call, () => argsOf(call));
      run(call);
      checkNoError(gl);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const message = `The start of the frame ${recording.name} cannot be restored, at ${call.call}: ${error.message}`;
      throw new StartError(message, { cause: error });
    }
  }

  if (start.length > 0) callLogOf(gl)?.journal?.beginFrame();
  for (const [index, call] of recording.calls.entries()) {
    yield [call.call, () => argsOf(call)];
    try {
      run(call, index);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      throw new SceneError(`Cannot replay call ${index} (${call.call}) of ${recording.name}: ${error.message}`, {
        cause: error,
      });
    }
  }
}

export function replay(recording: Recording, gl: Context, observer?: ReplayOptions['observer']): void {
  const steps = replaySteps(recording, gl, { observer });
  while (!steps.next().done);
}

export function sceneOf(recording: Recording): Scene {
  const { name, size, webgl2, attributes } = recording;
  const draw: Scene['draw'] = (gl, observer) => replay(recording, gl, observer);
  return { name, size, webgl2, attributes, draw, ...(recording.start !== undefined && { capture: recording }) };
}
