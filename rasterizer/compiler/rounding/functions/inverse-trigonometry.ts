// llvmpipe has no code for `asin`, `acos` and `atan`, so Mesa writes them as short polynomials. Their errors are far
// larger than a rounding, and only the same coefficients give the same pixels.
//
//   asin(0.5)   is 0.52339,   where the true value is 0.52360
import type { Node } from '../../ir/node.ts';
import type { Definitions, Library } from '../../lower/library.ts';

const HALF_PI = Math.PI / 2;
const ASIN_SLOPE = Math.fround(Math.PI / 4) - 1;

/** Of x, x^3, x^5 and so on. */
const ARCTANGENT = [
  0.9999793128310355, -0.3326756418091246, 0.193892497711561, -0.1173503194786851, 0.0536813784310406,
  -0.0121323213173444,
];

/** For x in [0, 1]. */
function arctangent({ graph }: Library, x: Node): Node {
  const square = graph.op('mul', x, x);
  const powers = [x];
  while (powers.length < ARCTANGENT.length) powers.push(graph.op('mul', powers[powers.length - 1], square));
  return powers
    .map((power, i) => graph.op('mul', power, graph.float(ARCTANGENT[i])))
    .reduce((sum, term) => graph.op('add', sum, term));
}

/** In the left half plane, measures from the y axis. Huge divisors are scaled to keep their reciprocals normal. */
function atan2(library: Library, y: Node, x: Node): Node {
  const left = library.formula('0 >= x', { x });
  const rise = library.formula('select(left, abs(x), y)', { x, y, left });
  const run = library.formula('select(left, y, abs(x))', { x, y, left });
  const scale = library.formula('select(abs(run) >= 1e18, 0.25, 1)', { run });
  const perRun = library.formula('rcp(run * scale)', { run, scale });
  const slope = library.formula('select(abs(x) == abs(y), 1, abs(rise * scale * perRun))', {
    x,
    y,
    rise,
    scale,
    perRun,
  });
  const size = library.formula(`mulAdd(boolToFloat(left), ${HALF_PI}, atan(slope))`, { left, slope });
  return library.formula('select(min(y, perRun) < 0, -size, size)', { y, perRun, size });
}

export const INVERSE_TRIGONOMETRY: Definitions = {
  scalar: {
    asin: 'arcsine(x, 0.086566724, -0.03102955)',
    acos: `${HALF_PI} - arcsine(x, 0.08132463, -0.02363318)`,
    atan: 'unfoldOctant(arctangent(min(abs(x), 1) / max(abs(x), 1)), x)',
    atan2,

    // Steps of the functions above.
    arcsine: `sign(x) * (${HALF_PI} - sqrt(1 - abs(x)) * (${HALF_PI} + abs(x) * (${ASIN_SLOPE} + abs(x) * (y + abs(x) * z))))`,
    arctangent,
    unfoldOctant: `mulAdd(boolToFloat(1 < abs(y)), mulAdd(x, -2, ${HALF_PI}), x) * sign(y)`,
  },
};
