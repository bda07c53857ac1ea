// Dead code elimination: drops what no output or side effect needs, and counts the uses of the rest.
import type { Graph } from '../ir/graph.ts';
import { asideOf, type Node, SIDE_EFFECTS } from '../ir/node.ts';

/** Gives each effect one use, and lists it. All other nodes get none. */
function resetUses(body: readonly Node[], region: Node | null, effects: Node[]): void {
  for (let at = 0; at < body.length; at++) {
    const node = body[at];
    node.region = region;
    node.uses = SIDE_EFFECTS.has(node.kind) ? 1 : 0;
    if (node.uses > 0) effects.push(node);
    if (node.body !== null) resetUses(node.body, node, effects);
  }
}

function dropUnused(body: Node[]): void {
  let kept = 0;
  for (let at = 0; at < body.length; at++) {
    const node = body[at];
    if (node.uses === 0) continue;
    body[kept++] = node;
    if (node.body !== null) dropUnused(node.body);
  }
  body.length = kept;
}

/** Each run of unused nodes becomes one that is set aside. */
function setUnusedAside(body: Node[]): void {
  let unused: Node[] | null = null;
  for (const node of body.splice(0)) {
    if (node.uses > 0) {
      unused = null;
      body.push(node);
      if (node.body !== null) setUnusedAside(node.body);
      continue;
    }
    if (unused === null) body.push(asideOf((unused = [])));
    for (const inner of node.kind === 'aside' ? (node.detail as Node[]) : [node]) unused.push(inner);
  }
}

export function removeDeadCode(graph: Graph): void {
  const pending: Node[] = [];
  const use = (node: Node): void => {
    if (node.uses++ === 0) pending.push(node);
  };
  resetUses(graph.body, null, pending);
  graph.outputs.forEach(use);
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    for (let i = 0; i < node.args.length; i++) use(node.args[i]);
    if (node.region !== null) use(node.region);
  }
  (graph.keepsDeadCode ? setUnusedAside : dropUnused)(graph.body);
}
