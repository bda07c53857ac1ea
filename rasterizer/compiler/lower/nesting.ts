// Lowering recurses as deep as the shader nests once its calls are inlined. This keeps it within JavaScript's stack.
import type { Graph } from '../ir/graph.ts';
import { SHADER_LIMITS, ShaderTooLarge } from '../limits.ts';
import { isShortCircuit, type Syntax } from './syntax.ts';

/** A chain such as `a + b - c` with more operators than this is lowered in a loop, and so has no limit. */
const MAX_RECURSIVE_CHAIN = 256;

export function isLongChain(node: Syntax): boolean {
  let operators = 0;
  for (; node.kind === 'binary'; node = node.left) operators++;
  return operators > MAX_RECURSIVE_CHAIN;
}

/** Roughly in proportion to the stack that lowering it takes. */
function levelsOf(node: Syntax): number {
  if (node.kind === 'loop') return 8;
  return node.kind === 'binary' && !isShortCircuit(node.operator) ? 1 : 2;
}

export class Nesting {
  private depth = 0;

  constructor(private readonly graph: Graph) {}

  enter(node: Syntax): void {
    this.graph.countWork(0.25);
    this.depth += levelsOf(node);
    if (this.depth > SHADER_LIMITS.depth) throw new ShaderTooLarge(SHADER_LIMITS.depth, 'levels of nesting');
  }

  leave(node: Syntax): void {
    this.depth -= levelsOf(node);
  }
}
