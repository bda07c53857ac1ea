// Mesa writes out each `mix` in the cheapest of four forms that it finds precise enough. They round differently.
//
//   mix(a, b, t)   becomes   a + t * (b - a),   but   mix(a, b, 0.3)   becomes   a * (1.0 - 0.3) + b * 0.3
import { parseFormula } from '../../ir/formula.ts';
import type { Graph } from '../../ir/graph.ts';
import { forEachNode, type Node } from '../../ir/node.ts';
import { Replacer } from '../../ir/replacer.ts';
import { bitsToFloat } from '../../wasm/index.ts';

const WEIGHTED = 'a * (1 + -t) + b * t';
const BY_DIFFERENCE = 'a + t * (b + -a)';
/** The difference of two constants is trusted when their exponents are no further apart than this. */
const MAX_EXPONENT_GAP = 11;

/** Zero counts as a number between 1/2 and 1. */
const exponentOf = (bits: number): number => (bits << 1 === 0 ? 126 : (bits >> 23) & 0xff);

function formulaFor(mix: Node, withSameWeight: readonly Node[]): string {
  const [a, b, t] = mix.args;
  const [from, to] = [a, b].map(({ known }) => (known === undefined ? NaN : bitsToFloat(known)));
  if (mix.exact) return WEIGHTED;
  if (
    a.known !== undefined &&
    b.known !== undefined &&
    Math.abs(exponentOf(a.known) - exponentOf(b.known)) <= MAX_EXPONENT_GAP
  )
    return BY_DIFFERENCE;
  if (from === 1) return 'a + -t + b * t';
  if (from === -1) return 'a + t + b * t';
  const sharesProduct = withSameWeight.some((other) => other !== mix && (other.args[0] === a || other.args[1] === b));
  return Math.abs(to) === 1 || sharesProduct || t.known !== undefined ? WEIGHTED : BY_DIFFERENCE;
}

export function expandMixes(graph: Graph): boolean {
  const byWeight = new Map<Node, Node[]>();
  forEachNode(graph.body, (node) => {
    if (node.kind === 'mix' && byWeight.get(node.args[2])?.push(node) === undefined) byWeight.set(node.args[2], [node]);
  });
  const replacer = new Replacer(graph);
  for (const mixes of byWeight.values()) {
    for (const mix of mixes) {
      const [a, b, t] = mix.args;
      replacer.replace(mix, parseFormula(formulaFor(mix, mixes)), { a, b, t });
    }
  }
  replacer.finish();
  return replacer.changed;
}
