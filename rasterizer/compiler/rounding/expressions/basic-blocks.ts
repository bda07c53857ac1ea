// Mesa substitutes a variable only within a basic block: code with no branch in it. This finds where the blocks end.
//
//   t = a * b; if (c) x = 1.0; o = t * d;   leaves t as it is
import type { Shader, Statement } from '../../glsl/index.ts';
import { forEachPart, isShortCircuit, type Syntax, writtenVariables } from '../../lower/syntax.ts';

export type Code = Syntax | readonly Statement[];

function branchesOf(node: Syntax): readonly Code[] {
  switch (node.kind) {
    case 'if':
    case 'conditional':
      return [node.whenTrue, node.whenFalse];
    case 'loop':
      return [node, node.body];
    case 'switch':
      return [node, ...node.cases.map(({ body }) => body)];
    case 'binary':
      // With no side effect, Mesa evaluates both sides and needs no branch.
      return isShortCircuit(node.operator) && writtenVariables([node.right]).size > 0 ? [node.right] : [];
    default:
      return [];
  }
}

/** The code that a new basic block starts with, and another after. */
export function findBranches({ globals, functions }: Shader): ReadonlySet<Code> {
  const branches = new Set<Code>();
  forEachPart([...globals, ...functions.flatMap(({ body }) => body)], (node) => {
    for (const code of branchesOf(node)) branches.add(code);
  });
  return branches;
}
