// The builder's intermediate form: a tree of regions that hold statements, and a graph of values.
//
// A value that depends only on its operands *floats*: it belongs to no region until the scheduler picks one.
// A value that depends on when it is computed (a variable's or memory's contents) is *pinned* by a statement.
import type { Instruction, WasmType } from './instructions.ts';

export class Node {
  /** Grows with each node made, so operands come before their users. */
  id = 0;
  /** The 32-bit lanes of a constant: one for an i32, four for a v128. */
  constant: readonly number[] | null = null;
  /** Lane numbers that follow the opcode. */
  immediates: readonly number[] | null = null;
  /** The offset of a memory access, in bytes. */
  offset = 0;
  /** The region of the statement that pins this value. */
  pinnedIn: Region | null = null;
  /** The statement that pins this value. */
  statement: Statement | null = null;
  /** An earlier value that turned out to be the same as this one. */
  alias: Node | null = null;
  /** Links the floating values whose newest operand is this one, for finding equal operations. */
  lastUser: Node | null = null;
  previousUser: Node | null = null;

  // Filled in by the scheduler.
  uses = 0;
  /** The outermost region in which all operands are known. */
  earliest: Region | null = null;
  /** The value is computed in region `home`, before statement number `position`. */
  home: Region | null = null;
  position = 0;
  /** Whether all of its uses are in regions inside its home, and not in the home itself. */
  isForInnerRegions = false;
  /** How deep the value sits in its only user's expression, or 0 if it is kept in a local. */
  nesting = 0;
  /** Its Wasm local, once the encoder has given it one. */
  local = -1;

  constructor(
    readonly type: WasmType,
    readonly instruction: Instruction | null,
    readonly operands: Node[],
  ) {}
}

/** A mutable variable. */
export class Slot {
  readonly writes: Statement[] = [];
  /** See builder/wave.ts. */
  isAcrossItems = false;
  isRead = false;
  /** Live reads and writes. */
  uses = 0;
  local = -1;

  constructor(
    readonly type: WasmType,
    readonly home: Region,
  ) {}
}

export type Action =
  | { kind: 'load'; value: Node }
  | { kind: 'store'; instruction: Instruction; offset: number; lane?: number }
  | { kind: 'read'; slot: Slot; value: Node }
  | { kind: 'write'; slot: Slot; overwritten: boolean }
  | { kind: 'call'; callee: Callee; results: Node[] }
  | { kind: 'branch'; target: Region }
  | { kind: 'nest'; regions: Region[] };

export interface Statement {
  readonly action: Action;
  /** A branch and an `if` have their condition here, if any. */
  readonly operands: Node[];
  readonly region: Region;
  readonly position: number;
  live: boolean;
  /** Floating values that are computed just before this statement, last one first. */
  prelude: Node[] | null;
}

/** The most items that run together, each of which has a bit in a word, and the bytes from one to the next. */
export const WAVE_SIZE = 32;
export const ITEM_BYTES = 16;

/** See builder/wave.ts. */
export interface Wave {
  /** The address of the item. */
  readonly item: Node;
  reserve(bytes: number): number;
}

export class Region {
  readonly statements: Statement[] = [];
  /** The variables that it declares. */
  readonly slots: Slot[] = [];
  /** Set if this loop is a wave, or if it stands for `inOrder`. */
  wave: Wave | undefined;
  isInOrder = false;
  readonly depth: number;
  /** The statement of the parent that holds this region. It is made when the region is complete. */
  owner: Statement | null = null;

  constructor(
    /** A branch to a loop starts it again; a branch to any other region leaves it. */
    readonly kind: 'block' | 'loop' | 'if',
    readonly parent: Region | null,
  ) {
    this.depth = parent === null ? 0 : parent.depth + 1;
  }
}

export interface FunctionBody {
  readonly root: Region;
  readonly parameters: Node[];
  readonly results: Node[];
  hasWaves: boolean;
  /** Every value, in the order of their ids. */
  readonly nodes: Node[];
}

/** A subroutine, as one function that calls it sees it. */
export interface Callee {
  readonly resultTypes: readonly WasmType[];
  /** A bit for each result that any of the calls uses, once the caller is scheduled. */
  wanted: number;
  /** A function with just those results. */
  compile(): CompiledFunction;
}

/** A function that is ready for any module, but for the numbers that the module gives to functions and constants. */
export interface CompiledFunction {
  readonly name: string;
  readonly parameters: readonly WasmType[];
  readonly results: readonly WasmType[];
  /** Those after the parameters. */
  readonly locals: readonly WasmType[];
  readonly code: Uint8Array;
  /** The blanks in the code. */
  readonly calls: readonly { readonly at: number; readonly callee: CompiledFunction }[];
  readonly constants: readonly { readonly at: number; readonly lanes: readonly number[] }[];
}
