// Finds costly work that depends on a fragment only through `floor` and its kin, such as the hashes at the corners of a
// cell of noise. Such values change in steps, so a quad mostly has the same as the quad before it, and can take those.
import { forEachNode, type Kind, type Node } from '../ir/node.ts';
import { acrossItems, inOrder, Int, Int4, Pointer, Variable, when } from '../wasm/index.ts';
import { instructionsOf } from './cost.ts';
import type { Lanes } from './lanes.ts';
import { OPERATION_CODE } from './operations.ts';

const STEPS: ReadonlySet<Kind> = new Set(['floor', 'ceil', 'trunc', 'round', 'floatToInt', 'floatToUint']);
/** What looking for a match costs in itself, for each key, and for each result. The work must be worth twice that. */
const COSTS = { look: 16, key: 4, result: 2 };
/** A group is sought among this many nodes, which keeps the search linear. */
const MAX_REACH = 2000;

/** Nodes whose `results` follow from their `keys`, and from constants and uniforms. */
export interface SteppedGroup {
  readonly nodes: readonly Node[];
  readonly keys: readonly Node[];
  readonly results: readonly Node[];
}

const isPure = ({ kind }: Node): boolean => kind in OPERATION_CODE || kind === 'uniform' || kind === 'table';

export class SteppedValues {
  /** Those that are computed from stepped values alone, and have not been tried in a group. */
  private readonly untried = new Set<Node>();

  /** `escaping` are the values that a branch or a loop hands out. */
  constructor(
    body: readonly Node[],
    private readonly escaping: ReadonlySet<Node>,
  ) {
    const steps = new Set<Node>();
    forEachNode(body, (node) => {
      if (!node.varies || !isPure(node)) return;
      if (node.args.every((arg) => !arg.varies || steps.has(arg) || this.untried.has(arg))) this.untried.add(node);
      else if (STEPS.has(node.kind)) steps.add(node);
    });
  }

  /** The group that starts at a place in a body, if it is worth reusing. `isBuilt` tells which values are at hand. */
  groupAt(body: readonly Node[], start: number, isBuilt: (node: Node) => boolean): SteppedGroup | null {
    if (!this.untried.has(body[start])) return null;
    const possible = new Set<Node>();
    for (const node of body.slice(start, start + MAX_REACH)) {
      const mayJoin = node.varies ? this.untried.has(node) : isPure(node) && !isBuilt(node);
      if (mayJoin && node.args.every((arg) => possible.has(arg) || isBuilt(arg))) possible.add(node);
    }
    const members = connectedTo(body[start], possible);
    for (const node of members) this.untried.delete(node);

    const nodes = [...possible].filter((node) => members.has(node));
    const args = nodes.flatMap((node) => node.args);
    const isFixed = (node: Node): boolean =>
      node.known !== undefined ||
      (node.kind === 'uniform' && node.args[0].known !== undefined && !this.escaping.has(node));
    const keys = [...new Set(args)].filter((arg) => !members.has(arg) && !isFixed(arg));
    const usesLeft = new Map(nodes.map((node) => [node, node.uses]));
    for (const arg of args) if (members.has(arg)) usesLeft.set(arg, (usesLeft.get(arg) as number) - 1);
    const results = nodes.filter((node) => node.varies && (usesLeft.get(node) as number) > 0);
    const work = nodes.reduce((sum, node) => sum + (node.varies ? instructionsOf(node) : 0), 0);
    return work >= 2 * (COSTS.look + COSTS.key * keys.length + COSTS.result * results.length)
      ? { nodes, keys, results }
      : null;
  }
}

/** Those of the nodes that are linked to the first by stepped values, with the shared values that they need. */
function connectedTo(first: Node, nodes: ReadonlySet<Node>): Set<Node> {
  const users = new Map<Node, Node[]>();
  for (const node of nodes)
    for (const arg of node.args) if (arg.varies) users.set(arg, [...(users.get(arg) ?? []), node]);
  // A set's iterator also meets what is added on the way.
  const reached = new Set([first]);
  for (const node of reached) {
    for (const next of [...(nodes.has(node) ? node.args : []), ...(users.get(node) ?? [])]) reached.add(next);
  }
  return new Set([...reached].filter((node) => nodes.has(node)));
}

/** Builds a group so that it is computed only for the quads of a wave whose keys differ from those of the one before. */
export function emitStepped({ nodes, keys, results }: SteppedGroup, lanes: Lanes): void {
  for (const node of nodes) if (!node.varies) lanes.emit(node);
  const own = lanes.invocations.environment.allocate(16 * results.length).address;
  const lastKeys = keys.map(() => acrossItems(Int4.of(0)));
  const lastResults = acrossItems(Int.of(0));
  const source = new Variable(own, 'unset');
  inOrder(() => {
    const changes = keys.map((key, i) => lanes.valueOf(key).xor(lastKeys[i].value)).reduce((a, b) => a.or(b));
    const isNew = changes.any().or(lastResults.value.isZero());
    source.value = lastResults.value = isNew.select(own, lastResults.value);
    keys.forEach((key, i) => (lastKeys[i].value = lanes.valueOf(key)));
  });
  const stored = new Variable(source.value);
  when(source.value.eq(own), () => {
    for (const node of nodes) if (node.varies) lanes.emit(node);
    results.forEach((node, i) =>
      Pointer.to(own)
        .at(16 * i)
        .store(lanes.valueOf(node)),
    );
    stored.value = own;
  });
  // The address is known only after the branch, so no load can move ahead of the stores.
  const found = Pointer.toConstant(stored.value);
  results.forEach((node, i) => lanes.defer(node, () => found.at(16 * i).loadVector()));
}
