// How tightly each binary operator binds (GLSL ES 3.00, section 5.1), for the parser and for `#if`.

const LOOSEST_FIRST = ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];

export const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LOOSEST_FIRST.flatMap((operators, level) => operators.split(' ').map((operator) => [operator, level + 1] as const)),
);
