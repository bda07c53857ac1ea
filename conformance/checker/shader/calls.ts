// Which built-in functions a shader calls.
import type { Shader } from '../../../rasterizer/compiler/glsl/index.ts';

/** These lead out of a function's own tree. */
const REFERENCES = new Set(['type', 'variable', 'callee', 'field', 'unfolded', 'values']);

const known = new WeakMap<Shader, string[]>();

function collect(node: unknown, names: Set<string>): void {
  if (typeof node !== 'object' || node === null) return;
  if ('kind' in node && node.kind === 'builtin' && 'name' in node) names.add(String(node.name));
  for (const [key, child] of Object.entries(node)) if (!REFERENCES.has(key)) collect(child, names);
}

export function calls(shader: Shader, pattern: RegExp): boolean {
  if (!known.has(shader)) {
    const names = new Set<string>();
    collect([shader.globals, shader.main.body, shader.functions.map(({ body }) => body)], names);
    known.set(shader, [...names]);
  }
  return known.get(shader)!.some((name) => pattern.test(name));
}

export const uses = ({ active }: Shader, variable: string): boolean =>
  [...active].some(({ name }) => name === variable);
