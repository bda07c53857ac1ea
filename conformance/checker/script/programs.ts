// Follows a scene's shaders, programs and uniforms.
import type { Call, Value } from '../../../scene/recording/recording.ts';
import { textOf } from '../../../scene/recording/values.ts';
import { readProgram, type Program } from '../instrumentation/shaders.ts';
import { arrayOf, type Data } from './arguments.ts';

/** The latest call for one of a program's uniforms, with its name, or one that binds a block. */
export type Uniform = [name: string | undefined, call: Call];

interface Linked {
  program: () => Program;
  uniforms: Map<unknown, Uniform>;
}

export class Programs {
  /** What a draw would use. */
  linked: Linked | undefined;
  #current: Value = null;
  readonly #data: Data;
  readonly #shaders = new Map<Value, { type: Value; source: string; compiled: string }>();
  readonly #attached = new Map<Value, Set<Value>>();
  readonly #programs = new Map<Value, Linked>();
  readonly #locations = new Map<Value | undefined, string>();

  constructor(data: Data) {
    this.#data = data;
  }

  /** Returns whether the call is about programs. */
  follow(call: Call): boolean {
    const { call: method, args, returns } = call;
    const shader = this.#shaders.get(args[0]);
    if (method === 'createShader') this.#shaders.set(returns!, { type: args[0], source: '', compiled: '' });
    else if (method === 'shaderSource') shader!.source = textOf(args[1]);
    else if (method === 'compileShader') shader!.compiled = shader!.source;
    else if (method === 'createProgram') this.#attached.set(returns!, new Set());
    else if (method === 'attachShader') this.#attached.get(args[0])!.add(args[1]);
    else if (method === 'detachShader') this.#attached.get(args[0])!.delete(args[1]);
    else if (method === 'linkProgram') this.#link(args[0], returns ?? {});
    else if (method === 'useProgram') [this.#current, this.linked] = [args[0], this.#programs.get(args[0])];
    else if (method === 'getUniformLocation') this.#locations.set(returns, textOf(args[1]));
    else if (method === 'uniformBlockBinding') {
      this.#programs.get(args[0])?.uniforms.set(JSON.stringify(args[1]), [undefined, call]);
    } else if (!method.startsWith('uniform')) return false;
    else if (args[0] !== null && args[0] !== 'undefined') {
      // A call may set part of an array, so only one of the same length replaces an earlier one.
      const name = this.#locations.get(args[0]);
      const lengths = args.slice(1).map((value) => arrayOf(value, this.#data)?.length ?? value);
      const key = `${name} ${method.endsWith('v') ? lengths : ''}`;
      this.linked?.uniforms.delete(key);
      this.linked?.uniforms.set(key, [name, call]);
    }
    return true;
  }

  /** The texture units that the current program's samplers may name. */
  get units(): number[] {
    const values = [...this.linked!.uniforms.values()].flatMap(([, { call, args }]) =>
      /^uniform1iv?$/.test(call) ? [...(arrayOf(args[1], this.#data) ?? [Number(args[1])])] : [],
    );
    return [...new Set([0, ...values])];
  }

  #link(handle: Value, attributes: Value): void {
    const shaders = [...this.#attached.get(handle)!].map((shader) => this.#shaders.get(shader)!);
    const [vertex, fragment] = ['VERTEX_SHADER', 'FRAGMENT_SHADER'].map(
      (stage) => shaders.find(({ type }) => type === stage)?.compiled ?? '',
    );
    let program: Program | undefined;
    const linked = { program: () => (program ??= readProgram(vertex, fragment, attributes)), uniforms: new Map() };
    this.#programs.set(handle, linked);
    if (handle === this.#current) this.linked = linked;
  }
}
