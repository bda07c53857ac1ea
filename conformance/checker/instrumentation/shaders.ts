// Makes instrumented variants of a scene's program. Each writes one 32-bit word as a colour, so that it needs nothing
// but a framebuffer of bytes; the uniform `exact_pick` says which word.
//
//   vertices    the scene's vertex shader, drawing each vertex as a point in a table
//   fragments   the scene's shaders, reporting what a fragment is given: its inputs, and the results of its lookups
//   shading     the scene's fragment shader, run on inputs and results that come from a texture
import type { Value } from '../../../scene/recording/recording.ts';
import { hasCalls } from '../../../support/glsl-rewrite/calls.ts';
import { directivesOf } from '../../../support/glsl-rewrite/directives.ts';
import {
  indicesOf,
  matchesAt,
  mentions,
  rename,
  spell,
  tokenize,
  type Tokens,
} from '../../../support/glsl-rewrite/tokens.ts';
import { Unjudged } from '../tolerances.ts';
import { ifDeclared, markInterface, type Scalar, type ScalarType } from './declarations.ts';
import { FED_LOOKUPS, hasLookups, REPORTED_LOOKUPS, watchLookups, type CallSite } from './lookups.ts';
import { normalize, normalizedName } from './normalize.ts';
import { COVER_ALL, FEED, PRECISION, SLOPES, VERSION, WRITE } from './words.ts';

/** A number that rasterization gives a fragment. */
export interface Input {
  kind: 'depth' | 'inverseW' | 'facing' | 'pointCoord' | 'smooth' | 'flat';
  /** Among the varyings, or the component of gl_PointCoord. */
  index: number;
  expression: string;
  type: ScalarType;
  varying?: Scalar;
}

/** One word about a fragment: an input, or one of its `SLOPES`. */
export interface Reading {
  input: Input;
  axis?: number;
}

/** `scene` is the program itself, in GLSL ES 3.00. */
export type Variant = 'scene' | 'vertices' | 'fragments' | 'shading';

export type Sources = [vertex: string, fragment: string];

export interface Program {
  sources: Record<Variant, Sources>;
  attributes: Record<string, Value>;
  /** The name that the variants have for one of the scene's uniforms. */
  nameOf(name: string): string;
  /** The words of `vertices` are gl_Position, gl_PointSize and then these. */
  varyings: Scalar[];
  /** The words of `fragments`, which `shading` takes in the same order. The first two are depth and facing. */
  readings: Reading[];
  outputs: Scalar[];
  /** The lookups in the fragment shader's text. */
  sites: CallSite[];
  uses: Record<
    'depth' | 'facing' | 'discard' | 'fragDepth' | 'textures' | 'vertexTextures' | 'derivatives' | 'trigonometry',
    boolean
  >;
}

export const [DEPTH, FACING] = [0, 1];
export const [POINT_SIZE, FIRST_VARYING] = [4, 5];
/** With these picks `fragments` writes 1, to be added up; how many lookups it makes; and a result of one of them. */
export const [COUNT, LOOKUP_COUNT, LOOKUP] = [-1, -2, -3];
/** The picks of `shading` are those two about lookups, these, and the slots of the outputs. */
export const [FRAG_DEPTH, DISCARDED] = [-4, -5];

const picked = (pick: number, expression: string, varying?: Scalar): string => {
  const code = `if (exact_pick == ${pick}) exact_word = exact_bits(${expression});`;
  return varying === undefined ? code : ifDeclared(varying, code);
};

/** `exact_table` is the lowest vertex number, the vertices in an instance, and the table's side. */
function instrumentVertices(vertex: Tokens, varyings: Scalar[]): Sources {
  const builtIn = ['gl_Position.x', 'gl_Position.y', 'gl_Position.z', 'gl_Position.w', 'gl_PointSize'];
  return [
    `${VERSION}${spell(vertex)}\n${WRITE}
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

/** A stencil test that ran before the shader would take samples away, and so move the centroid. */
const LATE_TESTS = 'gl_FragDepth = 0.0;';

/** `exact_which` is a lookup's number, a component of its result, and 0 for the value or 1 more than a slope's number. */
function instrumentFragments(watched: Tokens, readings: Reading[]): string {
  const picks = readings.map(({ input: { expression, varying }, axis }, pick) =>
    picked(pick, axis === undefined ? expression : SLOPES[axis](expression), varying),
  );
  const slopes = SLOPES.map((slope) => `exact_bits(${slope('uintBitsToFloat(exact_noted)')})`);
  return `${VERSION}highp float exact_depth;\n${REPORTED_LOOKUPS}\n${spell(watched)}\n${WRITE}
    out vec4 exact_report;
    void main() {
      uint exact_word = 1u;
      ${picks.join('\n')}
      ${
        mentions(watched, 'exact_looked')
          ? `if (exact_pick <= ${LOOKUP_COUNT}) {
              exact_main();
              exact_word = uint[](exact_noted, ${slopes.join()})[exact_which.z];
              ${picked(LOOKUP_COUNT, 'min(exact_lookups, 255)')}
            }`
          : ''
      }
      ${mentions(watched, 'centroid') ? LATE_TESTS : ''}
      exact_report = exact_bytes(exact_word);
    }`;
}

const FED_BUILT_INS = {
  gl_FragCoord: 'exact_FragCoord',
  gl_PointCoord: 'exact_PointCoord',
  gl_FrontFacing: '(exact_facing > 0.5)',
};

/**
 * A fragment takes a cell of one pixel or, if its shader needs derivatives, a whole quad. The quad's other
 * pixels then hold its neighbours' values, as they were on the side that the fragment came from.
 * `exact_table` is the number of cells in a row, a cell's side, and a fragment's words.
 */
function instrumentShading(detached: Tokens, readings: Reading[], outputs: Scalar[]): string {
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
  return `${VERSION}highp vec4 exact_FragCoord; highp vec2 exact_PointCoord; highp float exact_facing, exact_depth;
    ${FEED}${FED_LOOKUPS}
    ${spell(rename(detached, FED_BUILT_INS))}
    ${WRITE}
    uniform ivec3 exact_table;
    out vec4 exact_report;
    void main() {
      ivec2 exact_cell = ivec2(gl_FragCoord.xy) / exact_table.y;
      int exact_first = (exact_cell.y * exact_table.x + exact_cell.x) * exact_table.z;
      ivec2 exact_pixel = ivec2(uvec2(${word(0)}) >> uvec2(0, 16) & 0xffffu);
      ivec2 exact_lane = ivec2(gl_FragCoord.xy) % exact_table.y;
      // The fragment keeps its own corner of the quad, since derivatives may be taken from any one.
      exact_step.xy = vec2(exact_lane - exact_pixel % exact_table.y);
      exact_step.z = exact_step.x * exact_step.y;
      exact_FragCoord.xy = vec2(exact_pixel) + 0.5 + exact_step.xy;
      ${loads.join('\n')}
      exact_results = exact_first + ${readings.length + 1};
      exact_depth = exact_FragCoord.z;
      exact_main();
      uint exact_word = 0u;
      ${outputs.map((output) => picked(output.slot, output.expression, output)).join('')}
      ${picked(FRAG_DEPTH, 'exact_depth')}
      ${picked(DISCARDED, 'int(exact_discarded)')}
      ${picked(LOOKUP, 'exact_noted')}
      exact_report = exact_bytes(exact_word);
    }`;
}

/** Whether gl_FragCoord is used other than through a swizzle that `only` matches. */
const usesFragCoordBeyond = (fragment: Tokens, only: RegExp): boolean =>
  indicesOf(fragment, 'gl_FragCoord').some(
    (at) => !matchesAt(fragment, at + 1, '.') || !only.test(fragment[at + 2]?.text ?? ''),
  );

function inputsOf(fragment: Tokens, varyings: Scalar[]): Input[] {
  const builtIn = (kind: Input['kind'], expression: string, index = 0): Input => ({
    kind,
    index,
    expression,
    type: 'float',
  });
  return [
    builtIn('depth', 'gl_FragCoord.z'),
    builtIn('facing', 'float(gl_FrontFacing)'),
    ...(usesFragCoordBeyond(fragment, /^[xyz]+$/) ? [builtIn('inverseW', 'gl_FragCoord.w')] : []),
    ...(mentions(fragment, 'gl_PointCoord')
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

/** They change what a shader is given or what its results do. `all` turns on every one that the context has. */
const UNKNOWN_EXTENSIONS = new Set(
  `all GL_OVR_multiview2 GL_EXT_blend_func_extended GL_ANGLE_clip_cull_distance GL_EXT_conservative_depth
  GL_NV_shader_noperspective_interpolation GL_OES_sample_variables GL_OES_shader_multisample_interpolation`.split(
    /\s+/,
  ),
);

const enabledExtensions = (source: string): string[] =>
  directivesOf(tokenize(source)).flatMap(({ texts: [directive, name, , behavior] }) =>
    directive === 'extension' && behavior !== 'disable' ? [name] : [],
  );

export function readProgram(vertexSource: string, fragmentSource: string, attributes: Value): Program {
  const unknown = [vertexSource, fragmentSource]
    .flatMap(enabledExtensions)
    .find((name) => UNKNOWN_EXTENSIONS.has(name));
  if (unknown !== undefined)
    throw new Unjudged(`a shader uses ${unknown === 'all' ? 'every extension' : unknown}, which it does not know`);
  const givenVertex = tokenize(vertexSource);
  const vertex = markInterface(normalize(givenVertex, false), ['out', 'varying']);
  const fragment = normalize(tokenize(fragmentSource), true);
  const { shader: watched, sites } = watchLookups(rename(fragment, { gl_FragDepth: 'exact_depth' }));
  const outputs = markInterface(watched, ['out'], { asGlobals: true });
  const attached = markInterface(outputs.shader, ['in', 'varying']);
  const detached = markInterface(outputs.shader, ['in', 'varying'], { asGlobals: true });
  const varyings = attached.scalars.filter(
    ({ variable, expression }) =>
      // It is named once where it is declared, and again where it is used.
      indicesOf(fragment, variable).length > 1 && vertex.scalars.some((written) => written.expression === expression),
  );
  const uses = {
    depth: usesFragCoordBeyond(fragment, /^[xy]+$/),
    facing: mentions(fragment, 'gl_FrontFacing'),
    discard: mentions(fragment, 'discard'),
    fragDepth: mentions(fragment, 'gl_FragDepth'),
    textures: sites.length > 0,
    vertexTextures: hasLookups(vertex.shader),
    derivatives: mentions(fragment, 'dFdx', 'dFdy', 'fwidth'),
    trigonometry: [vertex.shader, fragment].some((shader) => hasCalls(shader, /^a?(sin|cos|tan)h?$/)),
  };
  const inputs = inputsOf(fragment, varyings);
  const changing = inputs.filter(({ kind }) =>
    uses.textures || uses.derivatives ? kind !== 'flat' && kind !== 'facing' : kind === 'depth',
  );
  const slopes = changing.flatMap((input) => SLOPES.map((_, axis) => ({ input, axis })));
  const readings: Reading[] = [...inputs.map((input) => ({ input })), ...slopes];
  const nameOf = (name: string): string => normalizedName(name, givenVertex);
  const plainVertex = `${VERSION}${spell(vertex.shader)}\nvoid main() { exact_main(); }`;
  return {
    sources: {
      scene: [plainVertex, `${VERSION}${spell(fragment)}\nvoid main() { exact_main(); }`],
      vertices: instrumentVertices(vertex.shader, varyings),
      fragments: [plainVertex, instrumentFragments(attached.shader, readings)],
      shading: [COVER_ALL, instrumentShading(detached.shader, readings, outputs.scalars)],
    },
    attributes: Object.fromEntries(Object.entries(attributes!).map(([name, location]) => [nameOf(name), location])),
    nameOf,
    varyings,
    readings,
    outputs: outputs.scalars,
    sites,
    uses,
  };
}
