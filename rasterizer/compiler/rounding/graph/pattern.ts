// Matches the left side of a rule against a node and its operands.
import type { Bindings, Formula } from '../../ir/formula.ts';
import type { Node } from '../../ir/node.ts';
import { COMMUTATIVE } from '../../ir/operations.ts';
import { bitsToFloat } from '../../wasm/index.ts';

type Test = (node: Node) => boolean;

function isProduct(node: Node): boolean {
  while (node.kind === 'neg') node = node.args[0].current;
  return node.kind === 'mul';
}

/** Looks only a few operations deep. */
function isNonNegative({ kind, args, known }: Node, depth = 4): boolean {
  const holds = (arg: Node): boolean => depth > 0 && isNonNegative(arg.current, depth - 1);
  if (known !== undefined) return known >= 0;
  if (kind === 'mul' && args[0].current === args[1].current) return true;
  if (kind === 'max') return args.some(holds);
  if (kind === 'add' || kind === 'mul' || kind === 'min') return args.every(holds);
  if (kind === 'rcp') return holds(args[0]);
  return ['abs', 'exp2', 'sqrt', 'rsqrt', 'boolToFloat'].includes(kind);
}

const CONDITIONS: Partial<Record<string, Test>> = {
  once: (node) => node.uses === 1,
  product: isProduct,
  nonNegative: (node) => isNonNegative(node),
  nonProduct: (node) => !isProduct(node),
};

/** One try of a rule, with the operands of its commutative operations in one order. */
interface Attempt {
  readonly bindings: Record<string, Node>;
  /** Operations that the rule must not look into. */
  readonly isClosed: Test;
  /** One bit for each commutative operation. */
  swaps: number;
}

export class Pattern {
  /** That the node must have, if any. */
  readonly kind: string | null = null;
  private readonly name: string | null = null;
  private readonly test: Test | null = null;
  private readonly operands: Pattern[] = [];
  private readonly commutes: boolean = false;
  /** Two for each operation whose operands can be swapped, multiplied. */
  private readonly orders: number;

  constructor(formula: Formula) {
    const condition = formula.form === 'call' ? CONDITIONS[formula.name] : undefined;
    if (formula.form === 'call' && condition !== undefined) [this.test, formula] = [condition, formula.args[0]];
    if (formula.form === 'number') {
      const { value } = formula;
      [this.kind, this.test] = ['constant', ({ known }) => bitsToFloat(known!) === value];
    } else if (formula.form === 'name') {
      this.name = formula.name;
      if ('KL'.includes(formula.name)) this.kind = 'constant';
      if ('xy'.includes(formula.name)) this.test = ({ kind }) => kind !== 'constant';
    } else {
      this.kind = formula.name;
      this.operands = formula.args.map((arg) => new Pattern(arg));
      this.commutes = COMMUTATIVE.has(formula.name);
    }
    this.orders = this.operands.reduce((orders, operand) => orders * operand.orders, this.commutes ? 2 : 1);
  }

  /** Whether it may fit a node whose first two operands are of these kinds. A lone operand stands for both. */
  allowsOperands(first: string, second: string): boolean {
    const allows = (at: number, kind: string): boolean => (this.operands.at(at)?.kind ?? kind) === kind;
    return (allows(0, first) && allows(1, second)) || (this.commutes && allows(0, second) && allows(1, first));
  }

  /** What the names stand for, in the first order of operands that fits. */
  match(node: Node, isClosed: Test): Bindings | undefined {
    if (!this.resembles(node)) return undefined;
    for (let swaps = 0; swaps < this.orders; swaps++) {
      const attempt = { bindings: {}, isClosed, swaps };
      if (this.fits(node, attempt)) return attempt.bindings;
    }
    return undefined;
  }

  private admits(node: Node): boolean {
    return (this.kind === null || this.kind === node.kind) && (this.test === null || this.test(node));
  }

  /** Whether it fits in some order, if a name need not stand for one node. This spares most nodes the search. */
  private resembles(node: Node): boolean {
    if (!this.admits(node)) return false;
    const { operands } = this;
    for (let swap = this.commutes ? 1 : 0; swap >= 0; swap--) {
      let at = 0;
      while (at < operands.length && operands[at].resembles(node.args[at ^ swap].current)) at++;
      if (at === operands.length) return true;
    }
    return false;
  }

  private fits(node: Node, attempt: Attempt): boolean {
    if (!this.admits(node)) return false;
    if (this.name !== null) return (attempt.bindings[this.name] ??= node) === node;
    if (this.operands.length > 0 && attempt.isClosed(node)) return false;
    const swap = this.commutes ? attempt.swaps & 1 : 0;
    if (this.commutes) attempt.swaps >>= 1;
    for (let at = 0; at < this.operands.length; at++)
      if (!this.operands[at].fits(node.args[at ^ swap].current, attempt)) return false;
    return true;
  }
}
