// Drops dead code and gives each floating value its place: as late as its uses allow, but outside every loop
// that does not change it. V8's baseline compiler does neither.
import type { FunctionBody, Node, Region, Statement } from '../ir.ts';

/** A value with one use is computed inside its user's expression, up to this depth, which bounds recursion. */
const MAX_NESTING = 32;
/** It must also have been built shortly before its user. Putting it off for longer would keep its operands alive. */
const MAX_NESTED_DISTANCE = 12;

export function schedule(body: FunctionBody): void {
  markLive(body);
  findEarliest(body);
  place(body);
}

function resolve(node: Node): Node {
  while (node.alias !== null) node = node.alias;
  return node;
}

function forEachStatement(region: Region, visit: (statement: Statement) => void): void {
  for (const statement of region.statements) {
    visit(statement);
    if (statement.action.kind === 'nest') for (const inner of statement.action.regions) forEachStatement(inner, visit);
  }
}

/** Counts the uses of every value that a store, a branch or a result needs. */
function markLive(body: FunctionBody): void {
  const pending: Node[] = [];
  const useAll = (operands: Node[]): void => {
    for (let i = 0; i < operands.length; i++) {
      const operand = (operands[i] = resolve(operands[i]));
      if (operand.uses++ === 0) pending.push(operand);
    }
  };
  const keep = (statement: Statement | null): void => {
    if (statement === null || statement.live) return;
    statement.live = true;
    useAll(statement.operands);
    keep(statement.region.owner);
    const { action } = statement;
    if (action.kind === 'read' || action.kind === 'write') action.slot.uses++;
    if (action.kind === 'read' && !action.slot.isRead) {
      action.slot.isRead = true;
      for (const write of action.slot.writes)
        if (write.action.kind === 'write' && !write.action.overwritten) keep(write);
    }
  };

  useAll(body.results);
  forEachStatement(body.root, (statement) => {
    if (statement.action.kind === 'store' || statement.action.kind === 'branch') keep(statement);
  });
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node.pinnedIn === null) useAll(node.operands);
    else keep(node.statement);
    const action = node.statement?.action;
    if (action?.kind === 'call') action.callee.wanted |= 1 << action.results.indexOf(node);
  }
}

function findEarliest({ root, nodes }: FunctionBody): void {
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i];
    if (node.uses === 0) continue;
    let earliest = node.pinnedIn ?? root;
    for (let at = 0; at < node.operands.length; at++) {
      const region = node.operands[at].earliest as Region;
      if (region.depth > earliest.depth) earliest = region;
    }
    node.earliest = earliest;
  }
}

/** Moves a value's place up to the innermost region that holds both its uses so far and this one. */
function noteUse(node: Node, region: Region, position: number, userNesting: number): void {
  const inline = node.uses === 1 && node.pinnedIn === null && userNesting < MAX_NESTING;
  node.nesting = inline ? userNesting + 1 : 0;
  if (node.home === null) {
    node.home = region;
    node.position = position;
    return;
  }
  const homeSoFar = node.home;
  const usedIn = region;
  while (node.home !== region) {
    if (node.home.depth >= region.depth) {
      const owner = node.home.owner as Statement;
      node.home = owner.region;
      node.position = owner.position;
    } else {
      ({ region, position } = region.owner as Statement);
    }
  }
  node.position = Math.min(node.position, position);
  node.isForInnerRegions = usedIn !== region && (node.isForInnerRegions || homeSoFar !== region);
}

function place(body: FunctionBody): void {
  const { root, nodes } = body;
  // The results are computed before an empty statement at the end.
  const exit: Statement = {
    action: { kind: 'nest', regions: [] },
    operands: body.results,
    region: root,
    position: root.statements.length,
    live: true,
    prelude: null,
  };
  root.statements.push(exit);
  forEachStatement(root, ({ live, operands, region, position }) => {
    if (live) for (const operand of operands) noteUse(operand, region, position, 0);
  });

  // Users come after their operands, so walking backwards meets each value after all of its uses.
  for (let i = nodes.length - 1; i >= 0; i--) {
    const node = nodes[i];
    if (node.uses === 0) continue;
    for (let region = node.home as Region; region !== node.earliest;) {
      const owner: Statement | null = region.owner;
      if (owner === null) throw new Error('A value was used outside the region that made it. Use a Variable.');
      if (region.kind === 'loop' && node.pinnedIn === null) {
        node.home = owner.region;
        node.position = owner.position;
        node.nesting = 0;
        node.isForInnerRegions = false;
      }
      region = owner.region;
    }
    if (node.pinnedIn !== null) {
      node.home = node.pinnedIn;
      continue;
    }
    const home = node.home as Region;
    if (node.nesting === 0) (home.statements[node.position].prelude ??= []).push(node);
    for (let at = 0; at < node.operands.length; at++) {
      const operand = node.operands[at];
      const isFar = node.id - operand.id > MAX_NESTED_DISTANCE && operand.constant === null;
      noteUse(operand, home, node.position, isFar ? MAX_NESTING : node.nesting);
    }
  }
}
