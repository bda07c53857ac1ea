// Questions about the typed tree: what a part of it holds, and which variables it may write.
import type { Expression, Statement, UserFunction, Variable } from '../glsl/index.ts';

export type Syntax = Expression | Statement;
export type Of<Kind> = Extract<Syntax, { kind: Kind }>;

export const isShortCircuit = (operator: string): operator is '&&' | '||' => operator === '&&' || operator === '||';

const present = (part: Syntax | undefined): Syntax[] => (part === undefined ? [] : [part]);

/** In the order of evaluation. */
export function children(node: Syntax): readonly Syntax[] {
  switch (node.kind) {
    case 'index':
      return [node.target, node.index];
    case 'field':
    case 'swizzle':
    case 'increment':
      return [node.target];
    case 'unary':
      return [node.operand];
    case 'binary':
    case 'sequence':
      return [node.left, node.right];
    case 'assign':
      return [node.target, node.value];
    case 'conditional':
      return [node.condition, node.whenTrue, node.whenFalse];
    case 'construct':
    case 'call':
    case 'builtin':
      return node.args;
    case 'declare':
      return present(node.initializer);
    case 'expression':
      return [node.expression];
    case 'block':
      return node.body;
    case 'if':
      return [node.condition, ...node.whenTrue, ...node.whenFalse];
    case 'loop':
      return [...node.setup, ...present(node.condition), ...node.body, ...present(node.step)];
    case 'switch':
      return [node.selector, ...node.cases.flatMap(({ body }) => body)];
    case 'return':
      return present(node.value);
    default:
      return [];
  }
}

export function forEachPart(roots: readonly Syntax[], visit: (node: Syntax) => void): void {
  const pending = [...roots];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    visit(node);
    const parts = children(node);
    for (let i = 0; i < parts.length; i++) pending.push(parts[i]);
  }
}

/** The operators of a chain such as `a + b - c`, from the last to the first. */
export function chainLinks(expression: Expression): Of<'binary'>[] {
  const links = [];
  for (; expression.kind === 'binary'; expression = expression.left) links.push(expression);
  return links;
}

/** The variable that an l-value is part of. */
export function rootOf(target: Expression): Variable {
  while ('target' in target) target = target.target;
  return (target as Of<'variable'>).variable;
}

export const isWrittenBack = ({ direction }: Variable): boolean => direction === 'out' || direction === 'inout';

/** The l-values that this node itself assigns to. */
export function targetsOf(node: Syntax): readonly Expression[] {
  if (node.kind === 'assign' || node.kind === 'increment') return [node.target];
  if (node.kind === 'call') return node.args.filter((_, i) => isWrittenBack(node.callee.parameters[i]));
  return node.kind === 'builtin' && node.name === 'modf' ? [node.args[1]] : [];
}

const writtenByFunction = new WeakMap<UserFunction, ReadonlySet<Variable>>();

export function writtenVariables(roots: readonly Syntax[]): Set<Variable> {
  const written = new Set<Variable>();
  forEachPart(roots, (node) => {
    for (const target of targetsOf(node)) written.add(rootOf(target));
    if (node.kind !== 'call') return;
    const inside = writtenByFunction.get(node.callee) ?? writtenVariables(node.callee.body);
    writtenByFunction.set(node.callee, inside);
    for (const variable of inside)
      if (variable.storage === 'global' || variable.storage === 'out') written.add(variable);
  });
  return written;
}

const earlyReturns = new WeakMap<UserFunction, boolean>();

/** Whether a function has a `return` that is not its last statement. */
export function returnsEarly(callee: UserFunction): boolean {
  if (!earlyReturns.has(callee)) {
    earlyReturns.set(callee, false);
    forEachPart(
      callee.body,
      (node) => node.kind === 'return' && node !== callee.body.at(-1) && earlyReturns.set(callee, true),
    );
  }
  return earlyReturns.get(callee) as boolean;
}
