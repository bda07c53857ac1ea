// Watches a scene's calls for what two implementations must agree on besides the final picture: each draw's count
// of samples, GL errors, compile and link statuses, and whatever the scene reads back.
import { callLogOf } from './faults.ts';
import type { Draw, Observation, SampleCount } from './frame.ts';
import { constantsOf } from './recording/constants.ts';
import { coreName, isDraw } from './recording/methods.ts';
import { bytesOf } from './recording/values.ts';

/** Calls `draw` so that it takes effect once, and counts the samples that passed. */
export type SampleCounter = (draw: () => unknown) => SampleCount;

type Finding = Omit<Observation, 'call' | 'method'>;
type Check = (gl: WebGL2RenderingContext, args: unknown[], result: unknown) => Finding | undefined;

const readInto = (kind: Finding['kind'], destination: unknown): Finding | undefined =>
  ArrayBuffer.isView(destination) ? { kind, value: bytesOf(destination).slice() } : undefined;

const status = (value: boolean, log: string | null): Finding => ({ kind: 'status', value, detail: log?.trim() });

/** What to look at after a call that raised no error. */
const CHECKS: Record<string, Check | undefined> = {
  compileShader: (gl, [shader]) =>
    status(gl.getShaderParameter(shader!, gl.COMPILE_STATUS), gl.getShaderInfoLog(shader!)),
  linkProgram: (gl, [program]) =>
    status(gl.getProgramParameter(program!, gl.LINK_STATUS), gl.getProgramInfoLog(program!)),
  // When a framebuffer is incomplete for several reasons, any of them may be given.
  checkFramebufferStatus: (gl, _, result) => status(result === gl.FRAMEBUFFER_COMPLETE, null),
  readPixels: (_, args) => readInto('pixels', args[6]),
  getBufferSubData: (_, args) => readInto('buffer', args[2]),
  // When a result becomes available is up to the implementation; what it is then, is not.
  getQueryParameter: (gl, [query, name], result) =>
    name === gl.QUERY_RESULT && Boolean(gl.getQueryParameter(query!, gl.QUERY_RESULT_AVAILABLE))
      ? { kind: 'query', value: Number(result) }
      : undefined,
};

/** Counts with EXACT_pipeline_statistics, where the context has it. */
export function statisticsCounter(gl: WebGL2RenderingContext): SampleCounter {
  const extension = gl.getExtension('EXACT_pipeline_statistics') as {
    getStatistics(): { samplesPassed: number } | null;
  } | null;
  // A lost context has no statistics, and then no frame either.
  const total = (): number => extension?.getStatistics()?.samplesPassed ?? 0;
  return (draw) => {
    const before = total();
    draw();
    if (extension === null) return { samples: null, reason: 'the context lacks EXACT_pipeline_statistics' };
    return { samples: total() - before };
  };
}

export class Observer {
  readonly draws: Draw[] = [];
  readonly observations: Observation[] = [];
  /** The error flags that we took from the context, kept for the scene's own getError. */
  readonly #errorFlags = new Set<number>();
  readonly #gl: WebGL2RenderingContext;
  readonly #countSamples: SampleCounter;
  readonly #readsOnly: boolean;

  /** With `readsOnly` no draw is noted, and an error is put down to the next call that has something to look at. */
  constructor(gl: WebGL2RenderingContext, countSamples: SampleCounter, readsOnly = false) {
    this.#readsOnly = readsOnly;
    this.#gl = gl;
    this.#countSamples = countSamples;
  }

  /** Makes the recording's call number `call` through `invoke`, and returns its result. */
  watch(call: number, method: string, args: unknown[], invoke: () => unknown): unknown {
    // A recording has this call where the scene read an error, which is then no fault.
    if (method === 'getError') return callLogOf(this.#gl)?.noteRead(this.getError());
    if (this.#readsOnly && CHECKS[coreName(method)] === undefined) return invoke();
    // Errors from queries that the recording leaves out are not this call's.
    if (!this.#readsOnly) this.#takeErrors();
    let result: unknown;
    if (isDraw(method)) this.draws.push({ call, method, ...this.#countSamples(invoke) });
    else result = invoke();

    const [error] = this.#takeErrors();
    const finding: Finding | undefined =
      error === undefined
        ? CHECKS[coreName(method)]?.(this.#gl, args, result)
        : { kind: 'error', value: constantsOf(this.#gl).names.get(error) ?? error };
    if (finding !== undefined) this.observations.push({ call, method, ...finding });
    return result;
  }

  /** What getError would have returned, had nobody been watching. */
  getError(): number {
    this.#takeErrors();
    const [error = this.#gl.NO_ERROR] = this.#errorFlags;
    this.#errorFlags.delete(error);
    return error;
  }

  #takeErrors(): number[] {
    const errors: number[] = [];
    // With getError, exact-gl would take it that the scene knows of the error.
    const take = (): number => callLogOf(this.#gl)?.takeError() ?? this.#gl.getError();
    for (let error = take(); error !== 0 && !errors.includes(error); error = take()) {
      errors.push(error);
      this.#errorFlags.add(error);
    }
    return errors;
  }
}
