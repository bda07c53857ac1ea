// Finds the values that leave the guard or the loop in which they are computed.
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Node } from '../ir/node.ts';
import { isCostly } from './cost.ts';
import { OPERATION_CODE } from './operations.ts';

export class Escapes {
  /** Of all guards and loops. */
  readonly all = new Set<Node>();
  private readonly byRegion = new Map<Node, Set<Node>>();

  /** `countsAside` is false to leave out the uses that probes add. */
  constructor(graph: Graph, countsAside = true) {
    const regionOf = new Map<Node, Node | undefined>();
    const use = (node: Node): void => {
      // Only the regions that have ended have a set yet.
      for (let region = regionOf.get(node); region !== undefined; region = regionOf.get(region))
        if (this.byRegion.get(region)?.add(node) !== undefined) this.all.add(node);
    };
    const useArguments = ({ args, isAside }: Node): unknown => (countsAside || !isAside) && args.forEach(use);
    const visit = (body: readonly Node[], region?: Node): void => {
      for (const node of body) {
        regionOf.set(node, region);
        if (node.kind !== 'loop') useArguments(node);
        if (node.body === null) continue;
        visit(node.body, node);
        if (node.kind === 'loop') [node, ...node.body.filter(({ kind }) => kind === 'carried')].forEach(useArguments);
        this.byRegion.set(node, new Set());
      }
    };
    visit(graph.body);
    graph.outputs.forEach(use);
  }

  /** The nodes inside a guard or a loop that are used after it. */
  from(region: Node): Node[] {
    return [...(this.byRegion.get(region) as Set<Node>)];
  }

  /** The masks that a mask is the `and` of. One that has left its region is not taken apart, since its own may not have. */
  factorsOf(mask: Node): Node[] {
    const isProduct = (node: Node): boolean => node.kind === 'and' && !this.all.has(node);
    // A set's iterator also meets what is added on the way.
    const found = new Set([mask]);
    for (const node of found) if (isProduct(node)) for (const arg of node.args) found.add(arg);
    return [...found].filter((node) => !isProduct(node));
  }
}

/** The values of a guard's body that are the same in all lanes, and can as well be computed whether it runs or not. */
export function unconditionalValues(body: readonly Node[]): Set<Node> {
  const [inside, looping, found] = [new Set<Node>(), new Set<Node>(), new Set<Node>()];
  forEachNode(body, (node) => {
    inside.add(node);
    if (node.kind === 'loop' && !looping.has(node)) forEachNode(node.body as Node[], (inner) => looping.add(inner));
    const isCheapValue =
      node.kind === 'uniform' || node.kind === 'table' || (node.kind in OPERATION_CODE && !isCostly(node));
    if (node.varies || !isCheapValue || looping.has(node)) return;
    if (node.args.every((arg) => found.has(arg) || !inside.has(arg))) found.add(node);
  });
  return found;
}
