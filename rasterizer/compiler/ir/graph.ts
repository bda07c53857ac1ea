// Makes the nodes of one shader, and folds at once whatever constants decide.
import { SHADER_LIMITS, ShaderTooLarge } from '../limits.ts';
import { floatToBits } from '../wasm/index.ts';
import { asideOf, type Kind, Node } from './node.ts';
import { OPERATIONS } from './operations.ts';

const isConstant = ({ kind }: Node): boolean => kind === 'constant';

export class Graph {
  body: Node[] = [];
  /** What the shader hands on. */
  outputs: Node[] = [];
  /** Where new nodes go. */
  cursor = this.body;
  /** Whether new nodes are `exact`. */
  exact = false;
  /** Integers that the shader reads as floats, or stores in a variable that may hold floats too. Only lowering uses it. */
  readonly integers = new Set<Node>();
  /** For a shader with probes, which may need what the shader itself does not. */
  keepsDeadCode = false;
  private isAside = false;
  private made = 0;
  private work = 0;
  private readonly constants = new Map<number, Node>();
  readonly zero = this.bits(0);
  readonly true = this.bits(-1);

  bits(value: number): Node {
    let node = this.constants.get(value | 0);
    if (node !== undefined) return node;
    node = new Node(this.made++, 'constant', [], value | 0);
    if (!this.isAside) this.constants.set(value | 0, node);
    return node;
  }

  float(value: number): Node {
    return this.bits(floatToBits(value));
  }

  /** A node, or an older one with the same value. */
  make(kind: Kind, args: Node[], detail?: Node['detail']): Node {
    return this.simplify(kind, args, detail) ?? this.append(kind, args, detail);
  }

  op(kind: Kind, ...args: Node[]): Node {
    return this.make(kind, args);
  }

  append(kind: Kind, args: Node[], detail?: Node['detail']): Node {
    const node = new Node(this.made++, kind, args, detail);
    node.exact = this.exact;
    this.cursor.push(node);
    return node;
  }

  /** Appends a guard or a loop, and sends new nodes into its body. */
  open(kind: 'guard' | 'loop', args: Node[]): Node {
    const node = this.append(kind, args);
    this.cursor = node.body = [];
    return node;
  }

  /** Sets the nodes that `make` makes aside. They count for nothing, so the rest is optimised as it is without them. */
  aside(make: () => void): void {
    const { cursor, made, work, isAside } = this;
    const nodes: Node[] = (this.cursor = []);
    this.isAside = true;
    make();
    if (nodes.length > 0) cursor.push(asideOf(nodes));
    Object.assign(this, { cursor, made, work, isAside });
  }

  /** Counts work that makes no node, and refuses a shader that has grown too large. */
  countWork(steps: number): void {
    this.work += steps;
    if (!this.isAside && !this.hasRoomFor(0)) throw new ShaderTooLarge(SHADER_LIMITS.operations, 'operations');
  }

  /** The nodes made so far, dead ones included. */
  get size(): number {
    return this.made;
  }

  hasRoomFor(nodes: number): boolean {
    return this.made + this.work + nodes <= SHADER_LIMITS.operations;
  }

  /** The result of an operation, if it is a constant or one of the arguments. No rounding changes here. */
  simplify(kind: Kind, args: readonly Node[], detail?: Node['detail']): Node | undefined {
    const { 0: a, 1: b, 2: c } = args;
    const operation = OPERATIONS[kind];
    if (operation?.fold !== undefined && args.every(isConstant)) {
      return this.bits(operation.fold(...args.map((arg) => arg.detail as number)));
    }
    switch (kind) {
      case 'and':
        return a === b || b === this.true || a === this.zero ? a : a === this.true || b === this.zero ? b : undefined;
      case 'or':
        return a === b || b === this.zero || a === this.true ? a : a === this.zero || b === this.true ? b : undefined;
      case 'not':
        return a.kind === 'not' ? a.args[0] : undefined;
      case 'iadd':
        return b === this.zero ? a : a === this.zero ? b : undefined;
      case 'imul':
        return b.known === 1 ? a : undefined;
      case 'select':
        return b === c || a === this.true
          ? b
          : a === this.zero
            ? c
            : b === this.true && c === this.zero
              ? a
              : undefined;
      case 'canonical':
        return a.kind in OPERATIONS && OPERATIONS[a.kind]?.float !== true ? a : undefined;
      case 'table':
        return a.known === undefined ? undefined : this.bits((detail as readonly number[])[a.known]);
      default:
        return undefined;
    }
  }
}
