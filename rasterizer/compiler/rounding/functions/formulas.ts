// Where Mesa's formula for a built-in function is not the one in lower/built-ins.ts. The two are equal for real
// numbers, but Mesa's is cheaper or has its brackets elsewhere, so it rounds differently.
//
//   normalize(v)   is   v * inversesqrt(dot(v, v)),   not   v / length(v)
import type { Definitions } from '../../lower/library.ts';

export const FORMULAS: Definitions = {
  scalar: {
    hermite: 'x * (x * (3 - 2 * x))',
    refractedSineSquared: 'x * (x * (1 - y * y))',
  },
  vector: {
    reflect: (library, [incident, normal]) =>
      library.each('x - 2 * (z * y)', incident, normal, [library.dot(normal, incident)]),
    // Scalars need no square root.
    distance: (library, [a, b]) =>
      a.length === 1 ? library.each('abs(x - y)', a, b) : library.call('length', [library.each('x - y', a, b)]),
    normalize: (library, [v]) =>
      v.length === 1
        ? library.each('sign(x)', v)
        : library.each('x * y', v, library.each('rsqrt(x)', [library.dot(v, v)])),
    // One reciprocal serves all the coordinates.
    project: (library, [coordinates, divisor]) => library.each('x * y', coordinates, library.each('rcp(x)', divisor)),
    // Only if the whole vector fades to zero. graph/mix.ts has the other forms.
    mix(library, args, types) {
      if (types[2].base === 'bool') return library.callOnComponents('mix', args, types);
      const endsAtZero = args[1].every((end) => end === library.graph.zero);
      return library.each(endsAtZero ? 'x * (1 + -z)' : 'mix(x, y, z)', ...args);
    },
  },
};
