// Makes three instruments of a scene's program. Each writes one 32-bit word as a colour, so that it needs nothing but
// the drawing buffer; the uniform `exact_pick` says which word.
//
//   vertices    the scene's vertex shader, drawing each vertex as a point in a table
//   fragments   the scene's vertex shader, and a fragment shader that reports what it is given
//   shading     the scene's fragment shader, run on inputs that come from a texture
import type { Value } from '../../../scene/recording.ts';
import { ifDeclared, plainName, plainText, rewriteCalls, rewriteDeclarations } from './declarations.ts';
import type { Scalar, ScalarType } from './declarations.ts';

/** A number that rasterization gives a fragment. */
export interface Input {
  kind: 'depth' | 'inverseW' | 'facing' | 'pointCoord' | 'smooth' | 'flat';
  /** Among the varyings, or the component of gl_PointCoord. */
  index: number;
  expression: string;
  type: ScalarType;
  varying?: Scalar;
}

/** One word about a fragment: an input, or its change towards the next pixel in x or in y. */
export interface Reading {
  input: Input;
  axis?: number;
}

export type Instrument = 'vertices' | 'fragments' | 'shading';

export interface Program {
  sources: Record<Instrument, [vertex: string, fragment: string]>;
  attributes: Record<string, Value>;
  /** The name that the instruments have for one of the scene's uniforms. */
  nameOf(name: string): string;
  /** The words of `vertices` are gl_Position, gl_PointSize and then these. */
  varyings: Scalar[];
  /** The words of `fragments`, which `shading` takes in the same order. The first two are depth and facing. */
  readings: Reading[];
  uses: Record<
    'depth' | 'facing' | 'fragDepth' | 'textures' | 'vertexTextures' | 'derivatives' | 'trigonometry',
    boolean
  >;
}

export const [DEPTH, FACING] = [0, 1];
export const [POINT_SIZE, FIRST_VARYING] = [4, 5];
/** With this pick, `fragments` writes the smallest colour that is not 0, to be added up. */
export const COUNT = -1;
/** The words of `shading` are the colour and then this. */
export const FRAG_DEPTH = 4;
/** What a pixel holds when nothing was drawn on it. It is a NaN that no instrument writes as a float. */
export const NOTHING = 0xffffffff;
/** In words, of the texture that feeds `shading`. */
export const FEED_WIDTH = 2048;

const VERSION = '#version 300 es\n';
const PRECISION = 'precision highp float;\nprecision highp int;\n';
const WRITE = `${PRECISION}
uniform int exact_pick;
uint exact_bits(float value) { return isnan(value) ? 0x7fc00000u : floatBitsToUint(value); }
uint exact_bits(int value) { return uint(value); }
uint exact_bits(uint value) { return value; }
vec4 exact_bytes(uint word) { return vec4((uvec4(word) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0; }
`;

const picked = (pick: number, expression: string, varying?: Scalar): string => {
  const code = `if (exact_pick == ${pick}) exact_word = exact_bits(${expression});`;
  return varying === undefined ? code : ifDeclared(varying, code);
};

/** `exact_table` is the lowest vertex number, the vertices in an instance, and the table's side. */
function vertexInstrument(vertex: string, varyings: Scalar[]): [string, string] {
  const builtIn = ['gl_Position.x', 'gl_Position.y', 'gl_Position.z', 'gl_Position.w', 'gl_PointSize'];
  return [
    `${VERSION}${vertex}\n${WRITE}
    uniform ivec3 exact_table;
    flat out vec4 exact_report;
    void main() {
      exact_main();
      uint exact_word = 0u;
      ${builtIn.map((expression, pick) => picked(pick, expression)).join('\n')}
      ${varyings.map((varying, at) => picked(FIRST_VARYING + at, varying.expression, varying)).join('')}
      exact_report = exact_bytes(exact_word);
      int exact_cell = gl_VertexID - exact_table.x + gl_InstanceID * exact_table.y;
      vec2 exact_pixel = vec2(exact_cell % exact_table.z, exact_cell / exact_table.z) + 0.5;
      gl_Position = vec4(exact_pixel / float(exact_table.z) * 2.0 - 1.0, 0.0, 1.0);
      gl_PointSize = 1.0;
    }`,
    `${VERSION}${PRECISION}flat in vec4 exact_report; out vec4 color; void main() { color = exact_report; }`,
  ];
}

/** The scene's own code stays, so that its declarations mean the same, but is never called. */
function fragmentInstrument(inert: string, readings: Reading[]): string {
  const picks = readings.map(({ input: { expression, varying }, axis }, pick) =>
    picked(pick, axis === undefined ? expression : `${['dFdx', 'dFdy'][axis]}(${expression})`, varying),
  );
  return `${VERSION}highp float exact_depth;\n${inert}\n${WRITE}
    out vec4 exact_report;
    void main() {
      uint exact_word = 1u;
      ${picks.join('\n')}
      exact_report = exact_bytes(exact_word);
    }`;
}

const COVER_ALL = `${VERSION}void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }`;

const overloads = (types: string[], make: (type: string) => string): string => types.map(make).join('\n');

/** What a lookup's coordinates and its result pass through. `exact_nudge` is a `Nudge`. */
const NUDGES = `
uniform highp vec4 exact_nudge;
highp vec2 exact_step;
${overloads(['vec2', 'vec3', 'vec4'], (type) =>
  overloads(
    ['ivec2', 'ivec3'],
    (sizeType) => `highp ${type} exact_place(highp ${sizeType} size, highp ${type} at) {
      if (exact_nudge == vec4(0, 0, 0, 1)) return at;
      highp ${type} dx = dFdx(at), dy = dFdy(at);
      highp float level = log2(max(max(length(dx.xy * vec2(size)), length(dy.xy * vec2(size))), 1e-9));
      highp float scale = exact_nudge.w == 0.0 ? exp2(round(level) - level) : exact_nudge.w;
      at += (scale - 1.0) * (exact_step.x * dx + exact_step.y * dy);
      at.xy += exact_nudge.xy / vec2(size);
      return at;
    }`,
  ),
)}
${overloads(['float', 'vec4'], (type) => `highp ${type} exact_filtered(highp ${type} texel) { return texel + exact_nudge.z; }`)}
${overloads(['ivec4', 'uvec4'], (type) => `highp ${type} exact_filtered(highp ${type} texel) { return texel; }`)}
`;
const LOOKUPS = 'texture(?:Proj)?(?:Lod|Grad)?(?:Offset)?';

function nudgedLookup(name: string, [sampler, place, ...rest]: string[]): string {
  if (place === undefined) return `${name}(${sampler})`;
  const scaled = (argument: string, at: number): string =>
    name.includes('Grad') && at < 2 ? `(${argument}) * (exact_nudge.w == 0.0 ? 1.0 : exact_nudge.w)` : argument;
  const args = [sampler, `exact_place(textureSize(${sampler}, 0), ${place})`, ...rest.map(scaled)];
  return `exact_filtered(${name}(${args.join(',')}))`;
}

/**
 * A fragment takes a cell of one pixel or, if its shader needs derivatives, a whole quad. The quad's other
 * pixels then hold its neighbours' values, as they were on the side that the fragment came from.
 * `exact_table` is the first word in the feed, the number of cells in a row, and a cell's side.
 */
function shadingInstrument(detached: string, readings: Reading[], outputs: Scalar[], writesDepth: boolean): string {
  const word = (at: number): string => `exact_fetch(exact_first + ${at})`;
  const loads = readings.map(({ input: { expression, type, varying }, axis }, at) => {
    const value = type === 'float' ? `uintBitsToFloat(${word(at + 1)})` : `${type}(${word(at + 1)})`;
    const target = expression.replace('float(gl_FrontFacing)', 'exact_facing').replace(/^gl_/, 'exact_');
    const code =
      axis === undefined
        ? `${target} = ${value};`
        : `if (exact_step[${axis}] != 0.0) ${target} += exact_step[${axis}] * ${value};`;
    return varying === undefined ? code : ifDeclared(varying, code);
  });
  const nudged = rewriteCalls(detached, LOOKUPS, nudgedLookup);
  return `${VERSION}highp vec4 exact_FragCoord; highp vec2 exact_PointCoord; highp float exact_facing, exact_depth;
    ${nudged === detached ? 'highp vec2 exact_step;' : NUDGES}
    ${nudged.replace(/\bgl_(FragCoord|PointCoord)\b/g, 'exact_$1').replace(/\bgl_FrontFacing\b/g, '(exact_facing > 0.5)')}
    ${WRITE}
    uniform ivec3 exact_table;
    uniform highp sampler2D exact_feed;
    out vec4 exact_report;
    uint exact_fetch(int at) {
      uvec4 bytes = uvec4(texelFetch(exact_feed, ivec2(at % ${FEED_WIDTH}, at / ${FEED_WIDTH}), 0) * 255.0 + 0.5);
      return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
    }
    void main() {
      ivec2 exact_cell = ivec2(gl_FragCoord.xy) / exact_table.z;
      int exact_first = exact_table.x + (exact_cell.y * exact_table.y + exact_cell.x) * ${readings.length + 1};
      ivec2 exact_pixel = ivec2(uvec2(${word(0)}) >> uvec2(0, 16) & 0xffffu);
      ivec2 exact_lane = ivec2(gl_FragCoord.xy) % exact_table.z;
      // The fragment keeps its own corner of the quad, since derivatives may be taken from any one.
      exact_step = vec2(exact_lane - exact_pixel % exact_table.z);
      exact_FragCoord.xy = vec2(exact_pixel) + 0.5 + exact_step;
      ${loads.join('\n')}
      exact_depth = exact_FragCoord.z;
      exact_main();
      uint exact_word = 0u;
      ${outputs
        .slice(0, 4)
        .map((output, pick) => picked(pick, output.expression, output))
        .join('')}
      ${writesDepth ? picked(FRAG_DEPTH, 'exact_depth') : ''}
      exact_report = exact_bytes(exact_word);
    }`;
}

function inputsOf(fragment: string, varyings: Scalar[]): Input[] {
  const builtIn = (kind: Input['kind'], expression: string, index = 0): Input => ({
    kind,
    index,
    expression,
    type: 'float',
  });
  return [
    builtIn('depth', 'gl_FragCoord.z'),
    builtIn('facing', 'float(gl_FrontFacing)'),
    ...(/\bgl_FragCoord\b(?!\.[xyz]+\b)/.test(fragment) ? [builtIn('inverseW', 'gl_FragCoord.w')] : []),
    ...(/\bgl_PointCoord\b/.test(fragment)
      ? [0, 1].map((axis) => builtIn('pointCoord', `gl_PointCoord[${axis}]`, axis))
      : []),
    ...varyings.map((varying, index): Input => ({
      ...varying,
      kind: varying.isFlat ? 'flat' : 'smooth',
      index,
      varying,
    })),
  ];
}

export function readProgram(vertexSource: string, fragmentSource: string, attributes: Value): Program {
  const vertex = rewriteDeclarations(plainText(vertexSource, false), 'out|varying', (whole) => whole);
  const fragment = plainText(fragmentSource, true);
  const has = (pattern: RegExp): boolean => pattern.test(fragment);
  const muted = rewriteDeclarations(fragment.replace(/\bgl_FragDepth\b/g, 'exact_depth'), 'out', (_, global) => global);
  const inert = rewriteDeclarations(muted.text, 'in|varying', (whole) => whole);
  const detached = rewriteDeclarations(muted.text, 'in|varying', (_, global) => global);
  const varyings = inert.scalars.filter(
    ({ variable, expression }) =>
      fragment.split(new RegExp(`\\b${variable}\\b`)).length > 2 &&
      vertex.scalars.some((written) => written.expression === expression),
  );
  const lookup = new RegExp(`\\b(${LOOKUPS}|texture2D|textureCube)\\s*\\(`);
  const uses = {
    depth: has(/\bgl_FragCoord\b(?!\.[xy]+\b)/),
    facing: has(/\bgl_FrontFacing\b/),
    fragDepth: has(/\bgl_FragDepth\b/),
    textures: has(lookup),
    vertexTextures: lookup.test(vertex.text),
    derivatives: has(/\b(dFdx|dFdy|fwidth)\b/),
    trigonometry: /\ba?(sin|cos|tan)h?\s*\(/.test(fragment + vertex.text),
  };
  const inputs = inputsOf(fragment, varyings);
  const changing = inputs.filter(
    ({ kind }) => kind !== 'flat' && kind !== 'facing' && (kind !== 'depth' || uses.depth),
  );
  const slopes =
    uses.textures || uses.derivatives ? changing.flatMap((input) => [0, 1].map((axis) => ({ input, axis }))) : [];
  const readings: Reading[] = [...inputs.map((input) => ({ input })), ...slopes];
  const nameOf = (name: string): string => plainName(name, vertexSource);
  return {
    sources: {
      vertices: vertexInstrument(vertex.text, varyings),
      fragments: [`${VERSION}${vertex.text}\nvoid main() { exact_main(); }`, fragmentInstrument(inert.text, readings)],
      shading: [COVER_ALL, shadingInstrument(detached.text, readings, muted.scalars, uses.fragDepth)],
    },
    attributes: Object.fromEntries(Object.entries(attributes!).map(([name, location]) => [nameOf(name), location])),
    nameOf,
    varyings,
    readings,
    uses,
  };
}
