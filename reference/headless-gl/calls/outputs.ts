// Rewrites a fragment shader that has several outputs into one that has a single output and chooses what goes there.
import { type Declaration, findDeclarations, markDeclarations } from '../../../support/glsl-rewrite/declarations.ts';
import { rename, spell, tokenize } from '../../../support/glsl-rewrite/tokens.ts';

export const MAX_DRAW_BUFFERS = 8;

const FLOAT_TYPES = ['float', 'vec2', 'vec3', 'vec4'];

const WIDEN = `
highp vec4 exact_widen(highp float x) { return vec4(x, 0, 0, 1); }
highp vec4 exact_widen(highp vec2 x) { return vec4(x, 0, 1); }
highp vec4 exact_widen(highp vec3 x) { return vec4(x, 1); }
highp vec4 exact_widen(highp vec4 x) { return x; }`;

/** The boolean uniform that chooses the output at this location in place of the first. */
export const chooserOf = (location: number): string => `exact_choose${location}`;

/** What goes to each location. An array is followed only far enough to show that it is too long. */
const elementsOf = ({ variables, location }: Declaration): { location: number; expression: string }[] =>
  variables.flatMap(({ name, length }) =>
    Array.from({ length: Math.min(length ?? 1, MAX_DRAW_BUFFERS + 1) }, (_, at) => ({
      location: location + at,
      expression: length === undefined ? name : `${name}[${at}]`,
    })),
  );

const isChoosable = ({ variables, location }: Declaration): boolean =>
  !Number.isNaN(location) && variables.every(({ type, length }) => FLOAT_TYPES.includes(type) && !Number.isNaN(length));

/** Each output becomes a variable, which a macro names so that `#if` still decides whether it exists. */
export function withChosenOutput(source: string): string {
  const tokens = tokenize(source);
  const outputs = findDeclarations(tokens, 'out');
  const locations = new Set(outputs.flatMap(elementsOf).map(({ location }) => location));
  const fits = locations.size > 1 && locations.has(0) && Math.max(...locations) < MAX_DRAW_BUFFERS;
  if (!fits || !outputs.every(isChoosable)) return source;

  const body = markDeclarations(tokens, outputs, (output) =>
    elementsOf(output).map(({ location, expression }) => `EXACT_OUTPUT${location} ${expression}`),
  );
  const later = [...locations].filter((location) => location > 0);
  const choices = later.map(
    (at) => `#ifdef EXACT_OUTPUT${at}\nif (${chooserOf(at)}) exact_chosen = exact_widen(EXACT_OUTPUT${at});\n#endif`,
  );
  return `${spell(rename(body, { main: 'exact_main' }))}
${WIDEN}
uniform bool ${later.map(chooserOf).join(', ')};
layout(location = 0) out highp vec4 exact_chosen;
void main() {
exact_main();
#ifdef EXACT_OUTPUT0
exact_chosen = exact_widen(EXACT_OUTPUT0);
#endif
${choices.join('\n')}
}`;
}
