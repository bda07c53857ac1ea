// Before the reference splits vectors into scalars, it regroups whole sums and products of floats, which changes how
// they round. It does so twice: in each function alone, and again once calls are inlined.
import { type NumericType, numericType, type Type } from '../../glsl/index.ts';
import type { Graph } from '../../ir/graph.ts';
import type { Node } from '../../ir/node.ts';
import { binary } from '../../lower/operators.ts';

/** A value that is already made. Only `plain` ones are balanced, and a `member` is never taken for a constant. */
interface Leaf {
  readonly form: 'plain' | 'compound' | 'member';
  readonly type: Type;
  readonly values: readonly Node[];
}

interface Chain {
  readonly form: '+' | '*';
  readonly type: NumericType;
  readonly left: Term;
  readonly right: Term;
  /** Its operators. */
  readonly size: number;
}

/** What becomes part of the chain around it only the second time: an argument, a result, or a square. */
interface Passed {
  readonly form: 'passed';
  readonly type: Type;
  readonly inner: Term;
  /** What it is the first time: a call's operand, the value of a variable, or a compound expression. */
  readonly origin: 'call' | 'variable' | 'compound';
}

/** An expression whose sums and products are not made yet. */
export type Term = Leaf | Chain | Passed;

const isChain = (term: Term): term is Chain => 'left' in term;
const isMatrix = ({ type }: Term): boolean => (type as NumericType).columns > 1;
const isConstant = (term: Term): term is Leaf =>
  'values' in term && term.form !== 'member' && term.values.every(({ kind }) => kind === 'constant');

export const isPlain = (term: Term): boolean =>
  term.form === 'passed' ? term.origin !== 'compound' : term.form === 'plain';

export const sizeOf = (term: Term): number =>
  isChain(term) ? term.size : term.form === 'passed' ? sizeOf(term.inner) : 0;

export function passed(term: Term, origin: Passed['origin'] = 'call'): Term {
  return term.form === 'passed' ? term : { form: 'passed', type: term.type, inner: term, origin };
}

function resultType(form: Chain['form'], left: NumericType, right: NumericType): NumericType {
  if (form === '+' || left.rows === 1 || right.rows === 1) return left.rows === 1 ? right : left;
  if (left.columns > 1) return numericType('float', left.rows, right.columns);
  return right.columns > 1 ? numericType('float', right.columns) : left;
}

export class Terms {
  /** Off while an invariant value is being made. */
  regroups = true;

  constructor(private readonly graph: Graph) {}

  chain(form: Chain['form'], left: Term, right: Term): Term {
    const type = resultType(form, left.type as NumericType, right.type as NumericType);
    const chain = { form, type, left, right, size: 1 + sizeOf(left) + sizeOf(right) };
    return isConstant(left) && isConstant(right) ? { form: 'plain', type, values: this.make(chain) } : chain;
  }

  /** `pow` with an exponent of 2 or 4 in every component is a product. */
  power(base: Term, exponent: Term): Term {
    const { graph } = this;
    const [x, y] = [base, exponent].map((term) => this.settle(term));
    const square = (values: readonly Node[]): Term => {
      const factor: Leaf = { form: 'plain', type: base.type, values };
      return passed(this.chain('*', factor, factor), 'compound');
    };
    if (y.every((value) => value === graph.float(2))) return square(x);
    if (y.every((value) => value === graph.float(4))) return square(this.make(square(x)));
    return { form: 'compound', type: base.type, values: x.map((value, i) => graph.op('pow', value, y[i])) };
  }

  /** Makes the nodes of a whole expression. If it is `assigned` to a whole variable, only its parts are balanced. */
  settle(term: Term, assigned = false): readonly Node[] {
    if (sizeOf(term) < 2 || !this.regroups) return this.make(term);
    return this.make(this.regroup(this.inline(this.regroup(term, assigned)), assigned));
  }

  private make(term: Term): readonly Node[] {
    if (!isChain(term)) return term.form === 'passed' ? this.make(term.inner) : term.values;
    const { form, left, right } = term;
    return binary(this.graph, form, [left.type, right.type], this.make(left), this.make(right));
  }

  private inline(term: Term): Term {
    if (term.form === 'passed') return this.inline(this.regroup(term.inner, term.origin === 'variable'));
    return isChain(term) ? this.chain(term.form, this.inline(term.left), this.inline(term.right)) : term;
  }

  private regroup(term: Term, assigned: boolean): Term {
    return this.simplify(this.balance(term, assigned));
  }

  /** Pairs up the operands of a long chain: `a + b + c + d` becomes `(a + b) + (c + d)`. */
  private balance(term: Term, keepTop = false): Term {
    if (!isChain(term)) return term;
    const { form, type } = term;
    const operandsOf = (part: Term): Term[] =>
      part.form === form && part.type === type ? [...operandsOf(part.left), ...operandsOf(part.right)] : [part];
    const items = operandsOf(term);
    const simple = items.every((item) => (isPlain(item) || isConstant(item)) && !isMatrix(item));
    if (!keepTop && items.length > 3 && simple && items.filter(isConstant).length < 2) {
      for (let links = items.length - 1; links > 1; links -= (links >> 1) + 1) {
        for (let pair = 0; pair < links >> 1; pair++)
          items.splice(pair, 2, this.chain(form, items[pair], items[pair + 1]));
      }
      term = items.reduceRight((rest, item) => this.chain(form, item, rest)) as Chain;
    }
    return this.chain(form, this.balance(term.left), this.balance(term.right));
  }

  private simplify(term: Term): Term {
    if (!isChain(term)) return term;
    const { form } = term;
    const left = this.simplify(term.left);
    const right = this.simplify(term.right);
    // Two products with a vector are less work than one of two matrices.
    if (
      form === '*' &&
      left.form === '*' &&
      isMatrix(left.left) &&
      isMatrix(left.right) &&
      !isMatrix(right) &&
      right.type.components > 1
    ) {
      return this.chain(form, left.left, this.chain(form, left.right, right));
    }
    const constant = isConstant(left) ? left : right;
    const other = constant === left ? right : left;
    if (!isConstant(constant) || isMatrix(constant) || isMatrix(other)) return this.chain(form, left, right);
    const neutral = this.graph.float(form === '+' ? 0 : 1);
    if (other.type === term.type && constant.values.every((value) => value === neutral)) return other;
    const [first, second] = this.gather(form, constant, other) ?? [constant, other];
    return constant === left ? this.chain(form, first, second) : this.chain(form, second, first);
  }

  /** Finds another constant in the chain, and trades `constant` for its partner. Gives the partner and the new chain. */
  private gather(form: Chain['form'], constant: Term, term: Term): [Term, Term] | undefined {
    if (term.form !== form || isMatrix(term.left) || isMatrix(term.right)) return undefined;
    const { left, right } = term;
    if (isConstant(left)) return [right, this.chain(form, left, constant)];
    if (isConstant(right)) return [left, this.chain(form, constant, right)];
    const inLeft = this.gather(form, constant, left);
    if (inLeft !== undefined) return [inLeft[0], this.chain(form, inLeft[1], right)];
    const inRight = this.gather(form, constant, right);
    return inRight && [inRight[0], this.chain(form, left, inRight[1])];
  }
}
