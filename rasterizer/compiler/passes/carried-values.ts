// Makes loops carry less from pass to pass.
//
// A lane that leaves a loop keeps its variables in copies, while the variables themselves run on. Where a variable can
// simply stop in that lane, it needs no copy:
//
//   x' = next;  kept' = select(active, x, kept)   becomes   x' = select(active', next, x)
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Kind, type Node } from '../ir/node.ts';
import { cleanUp } from './clean-up.ts';
import { findDivergence, hasDivergentDerivative } from './divergence.ts';

const STEPS: ReadonlySet<Kind> = new Set(['add', 'sub', 'iadd', 'isub']);

/** A loop is shown to end by its counters, so those stay as they are. */
function isCounter(variable: Node): boolean {
  const { kind, args } = variable.args[1];
  return STEPS.has(kind) && args.includes(variable) && args.some(({ varies }) => !varies);
}

/** An element of an array that a shared index may or may not name: the condition, and what is written. */
function sharedWrite(variable: Node): readonly Node[] | undefined {
  const { kind, args } = variable.args[1];
  return kind === 'select' && !args[0].varies && args[2] === variable ? args : undefined;
}

function shorten(graph: Graph, body: Node[]): boolean {
  const carried = body.filter(({ kind }) => kind === 'carried');
  const writes = new Map(carried.map((variable) => [variable, sharedWrite(variable)]));
  const stopped = new Set<Node>();
  graph.cursor = body;
  for (const kept of carried) {
    const keep = kept.args[1];
    if (keep.kind !== 'select' || keep.args[2] !== kept || kept.uses > 1) continue;
    const [active, variable] = keep.args;
    const stays = active.args.at(1);
    const isActiveMask =
      writes.has(active) && active.args[0] === graph.true && stays?.kind === 'and' && stays.args.includes(active);
    if (!isActiveMask || !writes.has(variable) || !variable.varies || stopped.has(variable) || isCounter(variable))
      continue;
    if (!isUsedOnlyAfter(body, keep, kept)) continue;
    const [condition, value] = writes.get(variable) ?? [graph.true, variable.args[1]];
    keep.replacement = variable.args[1] = graph.append('select', [graph.op('and', stays, condition), value, variable]);
    stopped.add(variable);
  }
  // At the end of the body, emit/ can skip such a write whenever the index names another element.
  const others = [...writes].filter(([variable, write]) => write !== undefined && !stopped.has(variable));
  for (const [variable, write] of others) variable.args[1] = graph.append('select', [...(write as Node[])]);
  return stopped.size + others.length > 0;
}

function isUsedOnlyAfter(body: readonly Node[], value: Node, except: Node): boolean {
  let isUsed = false;
  forEachNode(body, (node) => (isUsed ||= node !== except && node.args.includes(value)));
  return !isUsed;
}

/** Needs to know what varies, and keeps that true. */
export function shortenCarriedValues(graph: Graph): void {
  // It changes what lanes hold once they have left.
  if (hasDivergentDerivative(graph.body)) return;
  const loops: Node[] = [];
  forEachNode(graph.body, (node) => node.kind === 'loop' && loops.push(node));
  if (!loops.map(({ body }) => shorten(graph, body as Node[])).includes(true)) return;
  cleanUp(graph);
  findDivergence(graph);
}
