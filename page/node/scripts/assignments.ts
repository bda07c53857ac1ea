// Finds the places in a module where its top-level variables are assigned.
import type { ESTree } from 'meriyah';

export interface Assignment {
  node: ESTree.Node;
  name: string;
}

/** The names that a declaration's or an assignment's target binds. */
export function namesIn(pattern: ESTree.Node | null | undefined): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return pattern.properties.flatMap(namesIn);
    case 'Property':
      return namesIn(pattern.value);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

const FUNCTIONS = new Set(['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression', 'StaticBlock']);
const BLOCKS = new Set([
  'BlockStatement',
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
  'SwitchStatement',
  'CatchClause',
]);

/** Assignments to `names`. Minified code gives inner variables the same names, and those are left out. */
export function assignmentsTo(names: ReadonlySet<string>, program: ESTree.Program): Assignment[] {
  const found: Assignment[] = [];

  /** `block` collects the names that the innermost scope declares, and `vars` those of the innermost function. */
  function visit(node: ESTree.Node, block: string[], vars: string[]): void {
    if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') block.push(...namesIn(node.id));
    if (!FUNCTIONS.has(node.type) && !BLOCKS.has(node.type)) return visitInside(node, block, vars);
    const [first, declared] = [found.length, [] as string[]];
    if ('params' in node) declared.push(...node.params.flatMap(namesIn));
    if (node.type === 'CatchClause') declared.push(...namesIn(node.param));
    visitInside(node, declared, FUNCTIONS.has(node.type) ? declared : vars);
    if (found.length > first) found.push(...found.splice(first).filter(({ name }) => !declared.includes(name)));
  }

  function visitInside(node: ESTree.Node, block: string[], vars: string[]): void {
    if (node.type === 'VariableDeclaration') {
      for (const { id } of node.declarations) (node.kind === 'var' ? vars : block).push(...namesIn(id));
    } else if (node.type === 'AssignmentExpression' || node.type === 'UpdateExpression') {
      const target = node.type === 'UpdateExpression' ? node.argument : node.left;
      for (const name of namesIn(target)) if (names.has(name)) found.push({ node, name });
    }
    for (const key in node) {
      const child = node[key as keyof typeof node] as unknown;
      if (typeof child !== 'object' || child === null) continue;
      if (!Array.isArray(child)) visitIfNode(child, block, vars);
      else for (const item of child) visitIfNode(item, block, vars);
    }
  }

  function visitIfNode(value: { type?: string } | null, block: string[], vars: string[]): void {
    const type = value?.type;
    if (type !== undefined && type !== 'Identifier' && type !== 'Literal') visit(value as ESTree.Node, block, vars);
  }

  visit(program, [], []);
  return found;
}
