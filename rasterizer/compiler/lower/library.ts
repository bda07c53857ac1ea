// Makes the nodes for a call of a built-in function, from a table of definitions such as that in built-ins.ts.
import type { BaseType, NumericType } from '../glsl/index.ts';
import { type Bindings, build, parseFormula } from '../ir/formula.ts';
import type { Graph } from '../ir/graph.ts';
import type { Kind, Node, Values } from '../ir/node.ts';

/** A formula in the arguments x, y and z, or code. */
export type ScalarDefinition = string | ((library: Library, ...args: Node[]) => Node);
/** `types` are those of the arguments. */
export type VectorDefinition = (library: Library, args: readonly Values[], types: readonly NumericType[]) => Values;

/** By name. A function that is in neither table is the operation of that name, on each component. */
export interface Definitions {
  /** The functions that work on each component alone. An entry such as `min/int` wins for that type. */
  readonly scalar?: Partial<Record<string, ScalarDefinition>>;
  /** The functions that take their arguments whole. */
  readonly vector?: Partial<Record<string, VectorDefinition>>;
}

/** A scalar argument serves every component. */
export function componentWise(args: readonly Values[], apply: (scalars: Node[]) => Node): Node[] {
  const results: Node[] = [];
  // Once V8 has optimised `map`, it makes another kind of array, and all code that reads nodes would be compiled anew.
  for (let i = 0; args.some((arg) => i < arg.length); i++) {
    const scalars: Node[] = [];
    for (const arg of args) scalars.push(arg[i % arg.length]);
    results.push(apply(scalars));
  }
  return results;
}

export class Library {
  constructor(
    readonly graph: Graph,
    private readonly definitions: Definitions,
  ) {}

  /** `types` may be left out for floats in vectors or square matrices. */
  call(name: string, args: readonly Values[], types: readonly NumericType[] = []): Values {
    const definition = this.definitions.vector?.[name];
    return definition === undefined ? this.callOnComponents(name, args, types) : definition(this, args, types);
  }

  callOnComponents(name: string, args: readonly Values[], types: readonly NumericType[]): Values {
    // The specification has two functions of this name.
    if (name === 'atan' && args.length === 2) name = 'atan2';
    return componentWise(args, (scalars) => this.scalar(name, scalars, types.at(-1)?.base));
  }

  dot(a: Values, b: Values): Node {
    return this.call('dot', [a, b])[0];
  }

  /** The value of a formula, which may call operations and scalar functions. */
  formula(text: string, bindings: Bindings): Node {
    return build(this.graph, parseFormula(text), bindings, (name, args) => this.scalar(name, args));
  }

  /** A formula's value for each component of its arguments x, y, z and w. */
  each(text: string, ...args: Values[]): Node[] {
    return componentWise(args, ([x, y, z, w]) => this.formula(text, { x, y, z, w }));
  }

  apply(definition: ScalarDefinition, args: Node[]): Node {
    if (typeof definition === 'string') return this.formula(definition, { x: args[0], y: args[1], z: args[2] });
    return definition(this, ...args);
  }

  private scalar(name: string, args: Node[], base: BaseType = 'float'): Node {
    const { scalar } = this.definitions;
    const definition = (base === 'float' ? undefined : scalar?.[`${name}/${base}`]) ?? scalar?.[name];
    return definition === undefined ? this.graph.make(name as Kind, args) : this.apply(definition, args);
  }
}
