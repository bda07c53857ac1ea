import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileShader, linkProgram } from '../index.ts';

/** Each shader is its declarations, then after `|` the body of main. */
function link(vertex, fragment, options?) {
  const [v, f] = Object.entries({ vertex, fragment }).map(([stage, text]) => {
    const [declarations, body = ''] = text.split('|');
    const source = `#version 300 es\nprecision highp float; ${declarations} void main() { ${body} }`;
    const { shader, log } = compileShader(stage, source, { webgl: 2 });
    assert.is(log, '');
    return shader;
  });
  return linkProgram(v, f, options);
}

const pick = (list, ...keys) => list.map((item) => keys.map((key) => item[key]));
const named = (map) => Object.fromEntries([...map].map(([variable, value]) => [variable.name, value]));

test('a layout outranks a binding, and other attributes take the first gap that fits', () => {
  const attributeBindings = new Map([
    ['a', 7],
    ['b', 4],
  ]);
  const { program } = link('layout(location = 1) in vec4 a; in vec4 b; in mat2 m; in int c, idle; | a; b; m; c;', '', {
    attributeBindings,
  });
  assert.equal(pick(program.attributes, 'name', 'location'), [
    ['a', 1],
    ['b', 4],
    ['m', 2],
    ['c', 0],
  ]);
});

test('varyings pack as smooth, then flat, with captured ones and without unread ones', () => {
  const shared = 'flat IO int i; centroid IO vec2 c; IO vec3 s; IO vec4 idle;';
  const { program } = link(
    `${shared.replaceAll('IO', 'out')} out vec2 t[2];`,
    `${shared.replaceAll('IO', 'in')} | i; c; s;`,
    {
      transformFeedback: { varyings: ['gl_Position', 't[1]'], mode: 'interleaved' },
    },
  );
  const { offsets, smooth, flat, sampling } = program.varyings;
  assert.equal([smooth, flat], [9, 1]);
  assert.equal(sampling, ['centroid', 'centroid', ...Array(7).fill('centre')]);
  assert.equal(named(offsets), { c: 0, s: 2, t: 5, i: 9 });
  assert.equal(pick(program.transformFeedback.varyings, 'offset', 'components', 'bufferOffset'), [
    [0, 4, 0],
    [7, 2, 4],
  ]);
  assert.equal(program.transformFeedback.strides, [6]);
});

test('uniforms flatten into words and sampler slots that both stages share', () => {
  const { program } = link(
    'uniform mat3 m; uniform float idle; | m;',
    'struct S { bool b; sampler2D t[2]; }; uniform mat3 m; uniform S s[2]; | m; s[0].b;',
  );
  const { words, active, samplers } = program.uniforms;
  assert.is(words, 15);
  assert.equal(pick(active, 'name', 'size', 'offset'), [
    ['m', 1, 0],
    ['s[0].b', 1, 9],
    ['s[0].t[0]', 2, 10],
    ['s[1].b', 1, 12],
    ['s[1].t[0]', 2, 13],
  ]);
  assert.equal(
    samplers.map(({ offset }) => offset),
    [10, 11, 13, 14],
  );
});

test('blocks follow std140', () => {
  const { program } = link(
    `struct S { int d; bvec2 e; };
     uniform B { float a; vec2 b; vec3 c; float g; S f; float h[2]; layout(row_major) mat2x3 i; mat2x3 j; } x[2];`,
    '',
  );
  const { blocks, uniforms } = program.uniformBlocks;
  assert.equal(pick(blocks, 'name', 'byteSize'), [
    ['B[0]', 160],
    ['B[1]', 160],
  ]);
  // prettier-ignore
  assert.equal(pick(uniforms, 'name', 'offset', 'arrayStride', 'matrixStride', 'rowMajor'), [
    ['B.a', 0, 0, 0, false], ['B.b', 8, 0, 0, false], ['B.c', 16, 0, 0, false], ['B.g', 28, 0, 0, false],
    ['B.f.d', 32, 0, 0, false], ['B.f.e', 40, 0, 0, false], ['B.h[0]', 48, 16, 0, false],
    ['B.i', 80, 0, 16, true], ['B.j', 128, 0, 16, false],
  ]);
});

test('flags count only code that main can reach', () => {
  const { program } = link('| gl_PointSize = float(gl_InstanceID);', 'void idle() { discard; } | gl_FragDepth = 0.0;');
  const set = Object.keys(program.flags).filter((flag) => program.flags[flag]);
  assert.equal(set, ['writesFragDepth', 'readsInstanceID']);
});

// prettier-ignore
const REFUSED = [
  ['', 'in float v; | v;', "varying 'v' is not declared in the vertex shader"],
  ['out vec2 v;', 'in float v;', "varying 'v' has a different type in each shader"],
  ['flat out float v;', 'in float v;', "varying 'v' has a different interpolation in each shader"],
  ['out float v[16];', 'in float v[16]; | v[0];', 'the varyings do not fit in 15 vectors'],
  ['uniform float u; | u;', 'uniform lowp float u; | u;', "uniform 'u' has a different precision in each shader"],
  ['uniform vec3 a[200], b[57]; | a; b;', '', "the vertex shader's uniforms do not fit in 256 vectors"],
  ['', 'uniform sampler2D s[17]; | s[0];', 'too many samplers in the fragment shader: 17, and the limit is 16'],
  ['uniform B { float a; };', 'uniform B { float b; };', "uniform block 'B' is declared differently in each shader"],
  ['layout(location = 0) in mat2 m; layout(location = 1) in float a;', '', "attributes 'm' and 'a' share location 1"],
];

for (const [vertex, fragment, message] of REFUSED) {
  test(message, () => assert.equal(link(vertex, fragment), { program: undefined, log: `ERROR: ${message}\n` }));
}

test('a link reports each of its independent errors, and none that follows from another', () => {
  const { program, log } = link(
    `out vec2 a; uniform int u; uniform B { float x; };
     layout(location = 0) in float p; layout(location = 0) in float q; | p; q;`,
    'in vec3 a; in float b; uniform float u; uniform B { int x; }; uniform sampler2D s[33]; | b; s[0];',
    { transformFeedback: { varyings: ['c', 'a'], mode: 'interleaved' } },
  );
  assert.is(program, undefined);
  assert.equal(log.trimEnd().split('\n'), [
    "ERROR: transform feedback varying 'c' is not an output of the vertex shader",
    "ERROR: varying 'a' has a different type in each shader",
    "ERROR: varying 'b' is not declared in the vertex shader",
    "ERROR: attributes 'p' and 'q' share location 0",
    'ERROR: too many samplers in the fragment shader: 33, and the limit is 16',
    "ERROR: uniform 'u' has a different type in each shader",
    "ERROR: uniform block 'B' is declared differently in each shader",
  ]);
});

test.run();
