// Rewrites a fragment shader that has several outputs into one that has a single output and chooses what goes there.
import { withoutComments } from '../measure/rewrite.ts';

export const MAX_DRAW_BUFFERS = 8;

const OUTPUT = new RegExp(
  String.raw`(?:\blayout\s*\(\s*location\s*=\s*(\d+)\s*\)\s*)?\bout\s+` +
    String.raw`((?:(?:low|medium|high)p\s+)?(\w+)\s+(\w+)\s*(?:\[\s*(\d+)\s*\])?\s*;)`,
  'g',
);

const WIDEN = `
highp vec4 exact_widen(highp float x) { return vec4(x, 0, 0, 1); }
highp vec4 exact_widen(highp vec2 x) { return vec4(x, 0, 1); }
highp vec4 exact_widen(highp vec3 x) { return vec4(x, 1); }
highp vec4 exact_widen(highp vec4 x) { return x; }`;

/** The boolean uniform that chooses the output at this location in place of the first. */
export const chooserOf = (location: number): string => `exact_choose${location}`;

/** Each output becomes a variable, which a macro names so that `#if` still decides whether it exists. */
export function withChosenOutput(source: string): string {
  const code = withoutComments(source);
  const locations = new Set<number>();
  let areFloats = true;
  const body = code.replace(OUTPUT, (_, first = '0', declaration, type, name, length) => {
    areFloats &&= /^(float|vec[234])$/.test(type);
    const elements = Array.from({ length: Math.min(length ?? 1, MAX_DRAW_BUFFERS + 1) }, (_, at) => {
      locations.add(Number(first) + at);
      return `#define EXACT_OUTPUT${Number(first) + at} ${length === undefined ? name : `${name}[${at}]`}`;
    });
    return `${declaration}\n${elements.join('\n')}\n`;
  });
  if (!areFloats || locations.size < 2 || !locations.has(0) || Math.max(...locations) >= MAX_DRAW_BUFFERS)
    return source;

  const later = [...locations].filter((location) => location > 0);
  const choices = later.map(
    (at) => `#ifdef EXACT_OUTPUT${at}\nif (${chooserOf(at)}) exact_chosen = exact_widen(EXACT_OUTPUT${at});\n#endif`,
  );
  return `${body.replace(/\bvoid\s+main\b/g, 'void exact_main')}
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
