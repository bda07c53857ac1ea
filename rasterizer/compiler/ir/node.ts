// A shader as a list of scalar operations, each of which names its operands. Functions are inlined and variables are
// gone. Every lane computes everything: where paths join, a `select` keeps each lane's own value.
import type { BuiltInInput, InterpolationPlace, LevelOfDetail, ProbeSite } from '../environment.ts';
import type { OperationName } from './operations.ts';

/** The nodes that are not plain arithmetic, with their arguments in brackets and their `detail` after. */
type Structural =
  /** Its bits. Constants are in no list. */
  | 'constant'
  /** An index for `ShaderEnvironment.input`. */
  | 'input'
  /** (), (sample) or (x, y) An `InterpolationCall`. */
  | 'interpolate'
  /** A `BuiltInComponent`. */
  | 'builtIn'
  /** (word) A block's index, or DEFAULT_BLOCK. */
  | 'uniform'
  /** (index) A list of constants. */
  | 'table'
  /** (slot, ...operands) A `TextureCall`. It has several results. */
  | 'texture'
  /** (texture) Which result. */
  | 'part'
  /** (word), (word, value, mask) and (mask) of a variable in memory: its `MemoryVariable`. */
  | 'load'
  | 'store'
  | 'clear'
  /** (mask) */
  | 'discard'
  /** The mask of real fragments that have not been discarded so far. */
  | 'alive'
  /** (mask) A body that may be skipped when no lane is in the mask; its values then read as zero. */
  | 'guard'
  /** (mask) A body that runs again while some lane is in the mask, which it computes. Its last values outlive it. */
  | 'loop'
  /** (first, next) A value that changes from one pass of a loop to the next. */
  | 'carried'
  /** A list of nodes that no pass looks into, until probes/ puts them back in its place. */
  | 'aside'
  /** (mask, ...values) A `ProbeCall`, which copies the values out for the debugger. */
  | 'probe';

export type Kind = OperationName | Structural;

/** Needed even when nothing uses them. A loop must stay to be reported if it is endless. */
export const SIDE_EFFECTS: ReadonlySet<Kind> = new Set(['store', 'clear', 'discard', 'loop']);

export const DEFAULT_BLOCK = -1;

export interface BuiltInComponent {
  readonly name: BuiltInInput;
  readonly component: number;
}

export interface InterpolationCall {
  /** In the list of varyings. */
  readonly index: number;
  readonly at: InterpolationPlace['at'];
}

export interface MemoryVariable {
  readonly words: number;
}

/** The operands are the coordinates, any reference value, then the bias, the level or both gradients. */
export interface TextureCall {
  readonly action: 'sample' | 'fetch' | 'size';
  readonly coordinates: number;
  readonly shadow: boolean;
  readonly lod: LevelOfDetail['kind'];
  readonly offset: readonly number[] | undefined;
  /** The slots that hold a sampler of this type. */
  readonly slots: readonly number[];
}

export interface ProbeCall extends ProbeSite {
  /** For a lookup, whose slot and operands then follow the values. */
  readonly lookup?: TextureCall;
}

type Detail =
  | null
  | number
  | BuiltInComponent
  | InterpolationCall
  | MemoryVariable
  | TextureCall
  | ProbeCall
  | readonly number[]
  | Node[];

export class Node {
  /** What a guard or a loop holds. */
  body: Node[] | null = null;
  /** The guard or loop that held it when dead code was last removed. */
  region: Node | null = null;
  /** Set once another node stands for this one. */
  replacement: Node | null = null;
  /** How many live nodes and outputs name this one. */
  uses = 0;
  /** Whether it feeds an invariant output, and so must be computed as written. */
  exact = false;
  /** Whether lanes may differ. */
  varies = false;
  /** Whether only probes need it. */
  isAside = false;

  constructor(
    readonly id: number,
    readonly kind: Kind,
    readonly args: Node[],
    readonly detail: Detail = null,
  ) {}

  /** The bits of a constant. */
  get known(): number | undefined {
    return this.kind === 'constant' ? (this.detail as number) : undefined;
  }

  /** The node that stands for this one now. */
  get current(): Node {
    if (this.replacement === null) return this;
    let node = this.replacement;
    while (node.replacement !== null) node = node.replacement;
    return (this.replacement = node);
  }
}

export const asideOf = (nodes: Node[]): Node => new Node(-1, 'aside', [], nodes);

/** The scalars of a value of any type, in order. */
export type Values = readonly Node[];

/** Visits nodes in the order in which they run, a guard or loop before its body. */
export function forEachNode(body: readonly Node[], visit: (node: Node) => void): void {
  for (let at = 0; at < body.length; at++) {
    const node = body[at];
    visit(node);
    if (node.body !== null) forEachNode(node.body, visit);
  }
}

export function takesDerivatives({ kind, detail }: Node): boolean {
  return kind === 'dFdx' || kind === 'dFdy' || (kind === 'texture' && (detail as TextureCall).lod === 'implicit');
}
