// What the extensions of GLSL ES 3.00 accept, and the exact message for what they do not.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileShader, linkProgram } from './index.ts';

const DISTANCES = 'GL_ANGLE_clip_cull_distance';
const DEPTH = 'GL_EXT_conservative_depth';
const NOPERSPECTIVE = 'GL_NV_shader_noperspective_interpolation';
const VARIABLES = 'GL_OES_sample_variables';
const INTERPOLATION = 'GL_OES_shader_multisample_interpolation';
const extensions = [DISTANCES, DEPTH, NOPERSPECTIVE, VARIABLES, INTERPOLATION];

/** A source is its declarations, a bar, and the body of main. */
function compile(stage, enabled, source) {
  const [declarations, body = ''] = source.split('|');
  const directives = enabled.map((name) => `#extension ${name} : require\n`).join('');
  const whole = `#version 300 es\n${directives}precision highp float;\n#line 1\n${declarations} void main() { ${body} }`;
  return compileShader(stage, whole, { webgl: 2, extensions });
}

function cases(stage, enabled, rows) {
  for (const [source, message] of rows) {
    test(`${stage}, ${enabled.join() || 'no extension'}: ${source}`, () =>
      assert.is(compile(stage, enabled, source).log, message === '' ? '' : `ERROR: 0:1: ${message}\n`));
  }
}

const SIZE_IT = "give it a size first, as in 'out highp float gl_ClipDistance[2];'";
const AS_ARRAY = "'gl_ClipDistance' : can only be redeclared as 'out float gl_ClipDistance[size]'";
// prettier-ignore
cases('vertex', [DISTANCES], [
  ['| gl_ClipDistance[7] = float(gl_MaxClipDistances + gl_MaxCullDistances);', ''],
  ['uniform int i; out float gl_ClipDistance[3], gl_CullDistance[5]; | gl_ClipDistance[i] = 1.;', ''],
  ['invariant out float[2] gl_ClipDistance; | gl_ClipDistance = float[](1., 2.);', ''],
  ['| gl_ClipDistance[2] = 1.; float a[gl_ClipDistance.length()] = float[3](1., 2., 3.);', ''],
  ['| gl_ClipDistance[8] = 1.;', "'[' : index 8 is out of range for float[8]"],
  ['out float gl_ClipDistance[2]; | gl_ClipDistance[2] = 1.;', "'[' : index 2 is out of range for float[2]"],
  ['uniform int i; | gl_ClipDistance[i] = 1.;', `'gl_ClipDistance' : the index is not a constant; ${SIZE_IT}`],
  ['| gl_ClipDistance;', `'gl_ClipDistance' : cannot be used as a whole; ${SIZE_IT}`],
  ['| gl_ClipDistance.length();', `'gl_ClipDistance' : has no length yet; ${SIZE_IT}`],
  ['| gl_ClipDistance[0]; gl_ClipDistance.length(); gl_ClipDistance[1];', `'gl_ClipDistance' : its length has been taken to be 1; ${SIZE_IT}`],
  ['out float gl_ClipDistance[9]; | gl_ClipDistance[gl_VertexID] = 1.;', "'gl_ClipDistance' : cannot have more than 8 elements"],
  ['out float gl_ClipDistance;', AS_ARRAY],
  ['out vec2 gl_ClipDistance[2];', AS_ARRAY],
  ['flat out float gl_ClipDistance[2];', AS_ARRAY],
  ['float gl_ClipDistance[2];', AS_ARRAY],
  ['out float gl_ClipDistance[2]; out float gl_ClipDistance[2];', "'gl_ClipDistance' : redefinition"],
  ['void f() { gl_ClipDistance[0] = 1.; } out float gl_ClipDistance[2];', "'gl_ClipDistance' : must be redeclared before it is used"],
  ['| gl_ClipDistance[4] = gl_CullDistance[3] = 1.;', "'gl_CullDistance' : it and gl_ClipDistance have 9 elements, and the limit is 8"],
]);

const LAYOUTS = 'gl_FragDepth takes one layout of depth_any, depth_greater, depth_less';
const INTERPOLANT = 'the first argument must be a varying or an element of one, with no swizzle or field';
// prettier-ignore
cases('fragment', extensions, [
  ['| gl_CullDistance[0] = 1.;', "'=' : l-value required: gl_CullDistance is read-only"],
  ['layout(depth_greater) out highp float gl_FragDepth; out vec4 color; | gl_FragDepth = 1.;', ''],
  ['out float gl_FragDepth;', ''],
  ['layout(depth_unchanged) out float gl_FragDepth;', `'depth_unchanged' : ${LAYOUTS}`],
  ['layout(depth_less, depth_any) out float gl_FragDepth;', `'depth_any' : ${LAYOUTS}`],
  ['layout(depth_less) in float gl_FragDepth;', "'gl_FragDepth' : can only be redeclared as 'out float gl_FragDepth'"],
  ['layout(depth_less) out float z;', "'depth_less' : the only layout of a variable is 'location = n'"],
  ['noperspective sample in float a; noperspective centroid in float b; flat sample in int c;', ''],
  ['centroid sample in float a;', "'sample' : qualifier is repeated or out of order"],
  ['noperspective in int a;', "'a' : an integer varying must be flat"],
  ['sample out vec4 color;', "'sample' : not allowed on a fragment output"],
  ['in vec4 a[2]; in mat2 m; | interpolateAtSample(a[gl_SampleID], 1); interpolateAtOffset(m[1], gl_SamplePosition);', ''],
  ['in vec4 a; | interpolateAtCentroid(a.xy);', `'interpolateAtCentroid' : ${INTERPOLANT}`],
  ['in vec4 a; | interpolateAtOffset(a + 1., a.xy);', `'interpolateAtOffset' : ${INTERPOLANT}`],
  ['| interpolateAtSample(gl_FragCoord, 0);', `'interpolateAtSample' : ${INTERPOLANT}`],
  ['uniform int i; | gl_SampleMask[i] = gl_SampleMaskIn[i] + gl_NumSamples; int a[gl_MaxSamples];', ''],
  ['| gl_SampleMask[1] = 1;', "'[' : index 1 is out of range for int[1]"],
  ['| gl_SampleID = 1;', "'=' : l-value required: gl_SampleID is read-only"],
]);

// prettier-ignore
cases('fragment', [], [
  ['| gl_ClipDistance[0];', "'gl_ClipDistance' : undeclared identifier"],
  ['| gl_MaxSamples;', "'gl_MaxSamples' : undeclared identifier"],
  ['noperspective in float a;', "'noperspective' : reserved word"],
  ['sample in float a;', "'sample' : reserved word"],
  ['in float a; | interpolateAtCentroid(a);', `'interpolateAtCentroid' : needs '#extension ${INTERPOLATION} : enable'`],
  ['float interpolateAtCentroid(float a) { return a; } | interpolateAtCentroid(1.);', ''],
]);

const link = (vertex, fragment, options) =>
  linkProgram(compile('vertex', extensions, vertex).shader, compile('fragment', extensions, fragment).shader, options);

test('noperspective must match, and sample need not', () => {
  const log = "ERROR: varying 'v' has a different interpolation in each shader\n";
  assert.is(link('noperspective out float v;', 'in float v; | v;').log, log);
  assert.is(link('out float v;', 'sample in float v; | v;').program.flags.shadesEachSample, true);
  assert.is(link('sample out float v;', 'in float v; | v;').program.flags.shadesEachSample, false);
});

test('an array of distances has one size in both shaders', () => {
  assert.is(link('| gl_ClipDistance[1] = 1.;', 'in float gl_ClipDistance[2]; | gl_ClipDistance[0];').log, '');
  assert.is(
    link('| gl_ClipDistance[1] = 1.;', '| gl_ClipDistance[0];').log,
    'ERROR: the size of gl_ClipDistance is 2 in the vertex shader and 1 in the fragment shader; redeclare it with one size in both\n',
  );
});

test('distances take room from the varyings', () => {
  const logOf = (body) => link(`out vec4 v[14]; | ${body}`, 'in vec4 v[14]; | v;').log;
  assert.is(logOf('gl_ClipDistance[3] = 1.;'), '');
  assert.is(logOf('gl_ClipDistance[4] = 1.;'), 'ERROR: the varyings do not fit in 13 vectors\n');
});

test.run();
