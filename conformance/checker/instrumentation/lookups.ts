// Rewrites a fragment shader's texture lookups so that their arguments and results pass through added code.
//
// On the side that is measured, that code reports each result. Where the shader is run again, it is fed those
// results in place of its own, and reports the arguments. So a filter is judged apart from the shader around it.
import { hasCalls, rewriteCalls } from '../../../support/glsl-rewrite/calls.ts';
import { rename, type Tokens } from '../../../support/glsl-rewrite/tokens.ts';
import { SLOPES } from './words.ts';

/** A call in the shader's text. */
export interface CallSite {
  /** What chooses the level: derivatives, or an argument. `fetch` and `size` are texelFetch and textureSize. */
  mode: 'implicit' | 'lod' | 'grad' | 'fetch' | 'size';
  isProjective: boolean;
  hasOffset: boolean;
}

/** Where each argument is among a lookup's words, which are floats. The level may be a bias. */
export const ARGUMENTS = { site: 0, marker: 1, place: 2, level: 6, offset: 7, dx: 10, dy: 13, end: 16 };

/** A marker stands in for a texture. It is wider than this by the number of the binding, and no other texture is. */
export const FIRST_MARKER = 2;

const NAMES = /^(texture(Proj)?(Lod|Grad)?(Offset)?|texelFetch(Offset)?|textureSize)$/;
const MODES: [part: string, CallSite['mode']][] = [
  ['Lod', 'lod'],
  ['Grad', 'grad'],
  ['Fetch', 'fetch'],
  ['Size', 'size'],
];

/** What follows the sampler in each mode. An offset comes after these, and then perhaps a bias. */
const PARAMETERS: Record<CallSite['mode'], string[]> = {
  implicit: ['place'],
  lod: ['place', 'level'],
  grad: ['place', 'dx', 'dy'],
  fetch: ['place', 'level'],
  size: ['level'],
};

export const hasLookups = (shader: Tokens): boolean => hasCalls(shader, NAMES);

/** `discard` becomes a flag too, so that the shader can still report. */
export function watchLookups(shader: Tokens): { shader: Tokens; sites: CallSite[] } {
  const sites: CallSite[] = [];
  const watched = rewriteCalls(shader, NAMES, (name, [sampler, ...args]) => {
    const mode = MODES.find(([part]) => name.includes(part))?.[1] ?? 'implicit';
    const hasOffset = name.includes('Offset');
    const roles = [...PARAMETERS[mode], ...(hasOffset ? ['offset'] : []), 'level'];
    // An offset must stay a constant expression, so it is noted beside the call.
    const passed = args.map((argument, at) => (roles[at] === 'offset' ? argument : `exact_${roles[at]}(${argument})`));
    const offset = hasOffset ? `exact_offset(${args[roles.indexOf('offset')]})` : 'ivec2(0)';
    const site = sites.push({ mode, isProjective: name.includes('Proj'), hasOffset }) - 1;
    return `exact_looked(${name}(${[sampler, ...passed].join()}), ${site}, exact_marker(${sampler}), (${offset}).x)`;
  });
  return { shader: rename(watched, { discard: 'exact_discarded = true' }), sites };
}

const COORDINATES = ['vec2', 'vec3', 'vec4', 'ivec2', 'ivec3'];

/** Functions that note an argument and hand it on. A place's last component is also its fourth, to divide by. */
const NOTING = Object.entries({
  place: COORDINATES,
  level: ['float', 'int'],
  offset: ['ivec2', 'ivec3'],
  dx: ['vec2', 'vec3'],
  dy: ['vec2', 'vec3'],
}).flatMap(([role, types]) =>
  types.map((type) => {
    const size = Number(/\d/.exec(type)?.[0] ?? 1);
    const parts = Array.from({ length: role === 'place' ? 4 : size }, (_, at) => {
      const part = size === 1 ? 'value' : `value[${Math.min(at, size - 1)}]`;
      return `exact_arguments[${ARGUMENTS[role as keyof typeof ARGUMENTS] + at}] = float(${part});`;
    });
    return `highp ${type} exact_${role}(highp ${type} value) { ${parts.join(' ')} return value; }`;
  }),
);

/** For each type of result: how it becomes four words, and comes back from them. */
const RESULTS = {
  vec4: ['floatBitsToUint(result)', 'uintBitsToFloat(words)'],
  float: ['uvec4(floatBitsToUint(result))', 'uintBitsToFloat(words.x)'],
  uvec4: ['result', 'words'],
  ivec4: ['uvec4(result)', 'ivec4(words)'],
  ivec3: ['uvec4(result, 0)', 'ivec3(words)'],
  ivec2: ['uvec4(result, 0, 0)', 'ivec2(words)'],
};

/** `through` may change `words`, and note one word if this is the lookup that `exact_which` asks for. */
const lookupsWith = (marker: string, through: string): string => `
#define exact_marker(sampler) ${marker}
uniform highp ivec3 exact_which;
highp float exact_arguments[${ARGUMENTS.end}];
highp int exact_lookups = 0;
highp uint exact_noted = 0u;
bool exact_discarded = false;
${NOTING.join('\n')}
highp uvec4 exact_through(highp uvec4 words, bool isFloat, highp int site, highp int marker) {
  if (exact_discarded) return words;
  ${through}
  exact_arguments[${ARGUMENTS.level}] = 0.0;
  exact_lookups++;
  return words;
}
${Object.entries(RESULTS)
  .map(
    ([
      type,
      [to, from],
    ]) => `highp ${type} exact_looked(highp ${type} result, highp int site, highp int marker, highp int offset) {
      highp uvec4 words = exact_through(${to}, ${to.includes('float')}, site, marker);
      return ${from};
    }`,
  )
  .join('\n')}
`;

export const REPORTED_LOOKUPS = lookupsWith(
  '0',
  'if (exact_lookups == exact_which.x) exact_noted = words[exact_which.y];',
);

/**
 * `exact_results` is where a fragment's results start in the feed. `exact_fed` is how many it has, and whether each
 * is followed by its slopes. A site is reported as 1 more than its number, so that 0 is a lookup that was not made.
 */
export const FED_LOOKUPS = `
uniform highp ivec2 exact_fed;
highp int exact_results;
highp uvec4 exact_fetch4(highp int at) {
  return uvec4(exact_fetch(at), exact_fetch(at + 1), exact_fetch(at + 2), exact_fetch(at + 3));
}
${lookupsWith(
  'textureSize(sampler, 0).x',
  `exact_arguments[${ARGUMENTS.site}] = float(site + 1);
  exact_arguments[${ARGUMENTS.marker}] = float(marker);
  if (exact_lookups == exact_which.x) exact_noted = floatBitsToUint(exact_arguments[exact_which.y]);
  highp int first = exact_results + exact_lookups * 4 * (1 + ${SLOPES.length} * exact_fed.y);
  words = exact_lookups < exact_fed.x ? exact_fetch4(first) : uvec4(0);
  for (int slope = 0; isFloat && slope < ${SLOPES.length} * exact_fed.y; slope++) {
    if (exact_step[slope] == 0.0) continue;
    words = floatBitsToUint(uintBitsToFloat(words) + exact_step[slope] * uintBitsToFloat(exact_fetch4(first + 4 + 4 * slope)));
  }`,
)}`;
