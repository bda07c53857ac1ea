// Once both shaders are linked, Mesa moves a varying that is a constant or a plain uniform into the fragment shader,
// and of varyings with the same value keeps only one. Interpolation would have rounded the value.
//
//   vertex shader: v = 0.3;   fragment shader: o = v * x;   becomes   o = 0.3 * x;
import type { Program } from '../../glsl/index.ts';
import type { Graph } from '../../ir/graph.ts';
import { DEFAULT_BLOCK, type Node } from '../../ir/node.ts';
import { range } from '../../lower/linear-algebra.ts';
import type { ShaderGraph } from '../../lower/shader.ts';

/** Returns whether the fragment shader changed. */
export function forwardVaryings(program: Program, vertex: ShaderGraph, fragment: Graph): boolean {
  const inputs = new Map(fragment.body.filter(({ kind }) => kind === 'input').map((node) => [node.detail, node]));
  const { smooth, sampling } = program.varyings;
  const firstWithValue = new Map<string, Node>();
  const forwarded: Node[] = (fragment.cursor = []);
  for (const [variable, start] of vertex.outputs) {
    const offset = program.varyings.offsets.get(variable);
    const { type } = variable;
    if (offset === undefined || type.kind !== 'numeric' || type.columns > 1) continue;
    for (const component of range(type.components)) {
      const input = inputs.get(offset + component);
      const value = vertex.graph.outputs[start + component];
      if (input === undefined) continue;
      const key = `${value.id} ${offset < smooth} ${sampling[offset]}`;
      const word = value.kind === 'uniform' ? value.args[0].known : undefined;
      if (value.known !== undefined) input.replacement = fragment.bits(value.known);
      else if (word !== undefined && value.detail === DEFAULT_BLOCK)
        input.replacement = fragment.make('uniform', [fragment.bits(word)], value.detail);
      else input.replacement = firstWithValue.get(key) ?? null;
      if (input.replacement === null) firstWithValue.set(key, input);
    }
  }
  fragment.body = [...forwarded, ...fragment.body];
  return [...inputs.values()].some(({ replacement }) => replacement !== null);
}
