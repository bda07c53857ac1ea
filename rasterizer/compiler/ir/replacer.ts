// Replaces nodes with formulas, keeping the counts of uses. A replaced node's operands stay until dead code is removed.
import { type Bindings, build, type Formula } from './formula.ts';
import type { Graph } from './graph.ts';
import type { Kind, Node } from './node.ts';

export class Replacer {
  private readonly inserted = new Map<Node, Node[]>();

  constructor(private readonly graph: Graph) {}

  get changed(): boolean {
    return this.inserted.size > 0;
  }

  replace(node: Node, formula: Formula, bindings: Bindings): Node {
    const { graph } = this;
    this.inserted.set(node, (graph.cursor = []));
    graph.exact = node.exact;
    const result = build(graph, formula, bindings, (kind, args) => {
      for (const arg of args) arg.uses++;
      return graph.append(kind as Kind, args);
    });
    graph.exact = false;
    for (const arg of node.args) arg.current.uses--;
    result.uses += node.uses;
    return (node.replacement = result);
  }

  /** Puts the new nodes where the old ones were. */
  finish(): void {
    const expand = (body: readonly Node[], into: Node[] = []): Node[] => {
      for (const node of body) {
        const inserted = this.inserted.get(node);
        if (inserted === undefined) into.push(node);
        else expand(inserted, into);
        node.body &&= expand(node.body);
      }
      return into;
    };
    if (this.changed) this.graph.body = expand(this.graph.body);
  }
}
