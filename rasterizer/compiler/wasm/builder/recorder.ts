// Records one function's operations as the builder's typed values ask for them. On the way it shares equal
// operations and hands a variable's last value straight to its readers, so most variables never reach the Wasm.
import { INSTRUCTIONS, type LoadName, type OperationName, type WasmType } from '../instructions.ts';
import { type Action, type Wave, type Callee, type FunctionBody, Node, Region, Slot, type Statement } from '../ir.ts';
import { simplify } from './simplify.ts';

/** A region that is still being built. */
interface Scope {
  readonly region: Region;
  readonly outer: Scope | null;
  /** What each variable holds here; null once a nested region may have changed it. */
  readonly known: Map<Slot, Node | null>;
  readonly written: Set<Slot>;
  /** Writes that no nested region or branch has had the chance to see. */
  readonly unseen: Map<Slot, Action & { kind: 'write' }>;
  /** In a loop: reads that equal the value from before the loop, unless the loop turns out to write the variable. */
  readonly guesses: { slot: Slot; value: Node; before: Node }[];
}

function openScope(kind: Region['kind'], outer: Scope | null): Scope {
  const region = new Region(kind, outer?.region ?? null);
  return { region, outer, known: new Map(), written: new Set(), unseen: new Map(), guesses: [] };
}

/** Looking no further for an equal operation keeps building linear. A miss costs only a repeated instruction. */
const MAX_SEARCH = 256;

function sameList<T>(a: readonly T[] | null, b: readonly T[] | null): boolean {
  if (a === b || a === null || b === null || a.length !== b.length) return a === b;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export class Recorder {
  private scope = openScope('block', null);
  /** By their first lane. */
  private readonly constants = new Map<number, Node[]>();
  readonly body: FunctionBody = { root: this.scope.region, parameters: [], results: [], hasWaves: false, nodes: [] };
  isInWave = false;
  /** The subroutines that it calls, by name. */
  readonly callees = new Map<string, Callee>();

  parameter(type: WasmType): Node {
    const node = this.add(new Node(type, null, []));
    node.pinnedIn = this.body.root;
    this.body.parameters.push(node);
    return node;
  }

  constant(lanes: readonly number[]): Node {
    const alike = this.constants.get(lanes[0]) ?? [];
    for (let i = 0; i < alike.length; i++) if (sameList(alike[i].constant, lanes)) return alike[i];
    const node = this.add(new Node(lanes.length === 1 ? 'i32' : 'v128', null, []));
    node.constant = lanes;
    this.constants.set(lanes[0], [...alike, node]);
    return node;
  }

  /** A floating value: arithmetic, or a load from memory that does not change while the function runs. */
  operation(name: OperationName | LoadName, operands: Node[], immediates?: readonly number[], offset = 0): Node {
    const instruction = INSTRUCTIONS[name];
    // An equal operation has the same newest operand, which seldom has many other users.
    let newest = operands[0];
    for (let i = 1; i < operands.length; i++) if (operands[i].id > newest.id) newest = operands[i];
    for (let node = newest.lastUser, tried = 0; node !== null && tried++ < MAX_SEARCH; node = node.previousUser) {
      if (node.instruction !== instruction || node.offset !== offset) continue;
      if (sameList(node.operands, operands) && sameList(node.immediates, immediates ?? null)) return node;
    }
    const simpler = simplify(instruction, operands, immediates);
    if (simpler !== null) return simpler instanceof Node ? simpler : this.constant(simpler);
    const node = this.instructionNode(name, operands, immediates, offset);
    node.previousUser = newest.lastUser;
    return (newest.lastUser = node);
  }

  /** A load from memory that may change, which therefore happens exactly here. */
  load(name: LoadName, operands: Node[], immediates: readonly number[] | undefined, offset: number): Node {
    const value = this.instructionNode(name, operands, immediates, offset);
    return this.pin(value, this.append({ kind: 'load', value }, operands));
  }

  /** A load or a constant like one of another function, which happens exactly here. */
  pinLike({ type, instruction, constant, immediates, offset }: Node, operands: Node[]): Node {
    const value = this.add(new Node(type, instruction, operands));
    value.constant = constant;
    value.immediates = immediates;
    value.offset = offset;
    return this.pin(value, this.append({ kind: 'load', value }, operands));
  }

  call(callee: Callee, operands: Node[]): Node[] {
    const results = callee.resultTypes.map((type) => this.add(new Node(type, null, [])));
    const statement = this.append({ kind: 'call', callee, results }, operands);
    return results.map((result) => this.pin(result, statement));
  }

  append(action: Action, operands: Node[], { region }: Scope = this.scope): Statement {
    const statement = { action, operands, region, position: region.statements.length, live: false, prelude: null };
    region.statements.push(statement);
    return statement;
  }

  declare(initial: Node): Slot {
    const slot = this.declareUnset(initial.type);
    this.write(slot, initial);
    return slot;
  }

  declareUnset(type: WasmType): Slot {
    const { region, known } = this.scope;
    const slot = new Slot(type, region);
    region.slots.push(slot);
    known.set(slot, null);
    return slot;
  }

  write(slot: Slot, value: Node): void {
    const { known, written, unseen } = this.scope;
    if (known.get(slot) === value) return;
    const previous = unseen.get(slot);
    if (previous !== undefined) previous.overwritten = true;
    const action = { kind: 'write' as const, slot, overwritten: false };
    slot.writes.push(this.append(action, [value]));
    unseen.set(slot, action);
    known.set(slot, value);
    written.add(slot);
  }

  read(slot: Slot, scope: Scope | null = this.scope): Node {
    if (scope === null) throw new Error('A variable was used outside the region that declared it.');
    const known = scope.known.get(slot);
    if (known !== undefined && known !== null) return known;
    const before = known === undefined ? this.read(slot, scope.outer) : null;
    if (before !== null && scope.region.kind !== 'loop') return before;
    // An open region's own statement is appended when it closes, so this read lands before any open inner region.
    const value = this.add(new Node(slot.type, null, []));
    this.pin(value, this.append({ kind: 'read', slot, value }, [], scope));
    if (before !== null) scope.guesses.push({ slot, value, before });
    scope.known.set(slot, value);
    return value;
  }

  /** Builds one block or loop, or the one or two arms of an `if`. */
  nest(kind: Region['kind'], operands: Node[], builders: ((region: Region) => void)[]): void {
    const outer = this.scope;
    outer.unseen.clear();
    const scopes = builders.map((build) => {
      const scope = (this.scope = openScope(kind, outer));
      build(scope.region);
      return scope;
    });
    this.scope = outer;
    const owner = this.append({ kind: 'nest', regions: scopes.map((scope) => scope.region) }, operands);
    for (const { region, written, guesses } of scopes) {
      region.owner = owner;
      for (const { slot, value, before } of guesses) if (!written.has(slot)) value.alias = before;
      for (const slot of written) {
        if (slot.home === region) continue;
        outer.written.add(slot);
        outer.known.set(slot, null);
      }
    }
  }

  /** An open region's own statement is appended when it closes, so what is built here lands before it. */
  outsideAllRegions(build: () => void): void {
    const { scope } = this;
    while (this.scope.outer !== null) this.scope = this.scope.outer;
    build();
    this.scope = scope;
  }

  wave(operands: Node[], reserve: Wave['reserve'], build: (item: Node) => void): void {
    this.body.hasWaves = true;
    const builder = (region: Region): void => {
      const item = this.add(new Node('i32', null, []));
      item.pinnedIn = region;
      region.wave = { item, reserve };
      build(item);
    };
    this.isInWave = true;
    this.nest('loop', operands, [builder]);
    this.isInWave = false;
  }

  branch(target: Region, condition?: Node): void {
    if (condition?.constant?.[0] === 0) return;
    this.scope.unseen.clear();
    this.append({ kind: 'branch', target }, condition === undefined ? [] : [condition]);
  }

  private instructionNode(
    name: OperationName | LoadName,
    operands: Node[],
    immediates: readonly number[] | undefined,
    offset: number,
  ): Node {
    const instruction = INSTRUCTIONS[name];
    const node = this.add(new Node(instruction.result as WasmType, instruction, operands));
    node.immediates = immediates ?? null;
    node.offset = offset;
    return node;
  }

  private pin(node: Node, statement: Statement): Node {
    node.pinnedIn = statement.region;
    node.statement = statement;
    return node;
  }

  private add(node: Node): Node {
    node.id = this.body.nodes.push(node);
    return node;
  }
}

let active: Recorder | null = null;

/** The recorder of the function that is being built. */
export function recorder(): Recorder {
  if (active === null) throw new Error('Builder values can only be used while a function is being built.');
  return active;
}

export function recordFunction(build: () => Node[]): FunctionBody {
  const outer = active;
  const inner = (active = new Recorder());
  try {
    inner.body.results.push(...build());
    return inner.body;
  } finally {
    active = outer;
  }
}
