// An invariant output must get the same bits in every shader that computes it alike (GLSL ES 3.00, section 4.6.1),
// so nothing that feeds one may be regrouped with the code around it.
import type { Shader } from '../glsl/index.ts';
import type { Node } from '../ir/node.ts';
import type { Holder } from '../lower/flow.ts';
import { forEachPart, rootOf, type Syntax, targetsOf } from '../lower/syntax.ts';

/** The invariant outputs, and the variables and functions that their values come from. */
export function invariantHolders(shader: Shader): ReadonlySet<Holder> {
  const holders = new Set<Holder>(shader.interface.filter(({ invariant, storage }) => invariant && storage === 'out'));
  if (holders.size === 0) return holders;
  const sources = new Map<Holder, Syntax[]>();
  const feed = (holder: Holder, source: Syntax): unknown =>
    sources.get(holder)?.push(source) ?? sources.set(holder, [source]);
  for (const callee of shader.functions) {
    forEachPart(callee === shader.main ? [...shader.globals, ...callee.body] : callee.body, (node) => {
      for (const target of targetsOf(node)) feed(rootOf(target), node);
      if (node.kind === 'declare') feed(node.variable, node);
      if (node.kind === 'return') feed(callee, node);
      if (node.kind === 'call') node.args.forEach((arg, i) => feed(node.callee.parameters[i], arg));
    });
  }
  // A set's iterator also meets what is added on the way.
  for (const holder of holders) {
    forEachPart(sources.get(holder) ?? [], (node) => {
      if (node.kind === 'variable') holders.add(node.variable);
      if (node.kind === 'call') for (const inner of [node.callee, ...node.callee.parameters]) holders.add(inner);
    });
  }
  return holders;
}

export function markExact(outputs: readonly Node[]): void {
  const pending = [...outputs];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (!node.exact) pending.push(...node.args);
    node.exact = true;
  }
}
