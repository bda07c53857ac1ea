// An invariant output must get the same bits in every shader that computes it alike (GLSL ES 3.00, section 4.6.1),
// so Mesa neither regroups nor inexactly rewrites anything that feeds one.
//
//   invariant gl_Position; ... gl_Position = a * b + a * c;   does not become   a * (b + c)
import type { Shader } from '../glsl/index.ts';
import type { Assignable } from '../lower/flow.ts';
import type { ShaderGraph } from '../lower/shader.ts';
import { forEachPart, rootOf, type Syntax, targetsOf } from '../lower/syntax.ts';

/** The invariant outputs, and the variables and functions that their values come from. */
export function invariantSources(shader: Shader): ReadonlySet<Assignable> {
  const found = new Set<Assignable>(
    shader.interface.filter(({ invariant, storage }) => invariant && storage === 'out'),
  );
  if (found.size === 0) return found;
  const sources = new Map<Assignable, Syntax[]>();
  const feed = (variable: Assignable, source: Syntax): unknown =>
    sources.get(variable)?.push(source) ?? sources.set(variable, [source]);
  for (const callee of shader.functions) {
    forEachPart(callee === shader.main ? [...shader.globals, ...callee.body] : callee.body, (node) => {
      for (const target of targetsOf(node)) feed(rootOf(target), node);
      if (node.kind === 'declare') feed(node.variable, node);
      if (node.kind === 'return') feed(callee, node);
      if (node.kind === 'call') node.args.forEach((arg, i) => feed(node.callee.parameters[i], arg));
    });
  }
  // A set's iterator also meets what is added on the way.
  for (const variable of found) {
    forEachPart(sources.get(variable) ?? [], (node) => {
      if (node.kind === 'variable') found.add(node.variable);
      if (node.kind === 'call') for (const inner of [node.callee, ...node.callee.parameters]) found.add(inner);
    });
  }
  return found;
}

/** Marks the nodes that the invariant outputs come from. */
export function markExact({ graph, outputs }: ShaderGraph): void {
  const pending = [...outputs].flatMap(([{ invariant, type }, at]) =>
    invariant ? graph.outputs.slice(at, at + type.components) : [],
  );
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (!node.exact) pending.push(...node.args);
    node.exact = true;
  }
}
