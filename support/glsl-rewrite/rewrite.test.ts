import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { findDeclarations, findMain, markDeclarations } from './declarations.ts';
import { isEs300, toEs300 } from './es300.ts';
import { rename, spell, tokenize } from './tokens.ts';

/** The lines that are not empty, with no space at their ends. */
const linesOf = (tokens) =>
  spell(tokens)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

const namesIn = (source, storage) =>
  findDeclarations(tokenize(source), storage).flatMap(({ variables }) => variables.map(({ name }) => name));

test('a word is renamed whole, across a line continuation, and not in a comment', () => {
  const source = 'ma\\\r\nin(domain, 1main); // main \\\n main\r\n/* main\r*/ a/**/b +/**/+ main';
  assert.equal(linesOf(rename(tokenize(source), { main: 'x' })), ['x(domain, 1main);', 'a b + + x']);
  assert.equal(linesOf(rename(tokenize('constructor toString'), {})), ['constructor toString']);
});

test('a line keeps its number, and a directive stays on one line', () => {
  const source = '#define A 1 /* one\n*/ + \\\n 2\r\n\r\n#define B(x) x\r#define C (x)';
  assert.is(spell(tokenize(source)), '#define A 1 + 2\n\n\n\n#define B(x) x\n#define C (x)\n');
});

test('a source with a comment that is never closed is left for the compiler to refuse', () => {
  assert.is(spell(rename(tokenize('void main() { /* open'), { main: 'x' })), 'void main() { /* open\n');
});

test('the version is read from the first directive', () => {
  const versions = ['# /**/ version 300 es', '// #version 300 es', '#version 100', '#version 3000'];
  assert.equal(versions.map(tokenize).map(isEs300), [true, false, false, false]);
});

test('GLSL ES 1.00 becomes 3.00', () => {
  const source = `#version 100
    /**/ #extension GL_EXT_draw_buffers : \\
      require
    varying vec2 v; uniform sampler2D texture; // gl_FragData[7]
    #ifdef GL_EXT_shader_texture_lod
    void main() { gl_FragData[0x2] = texture2DProjLodEXT(texture, v) + textureCubeGradEXT(c); }
    #endif`;
  assert.equal(linesOf(toEs300(tokenize(source), true)), [
    '#version 300 es',
    'out highp vec4 exact_color[3];',
    'in vec2 v; uniform sampler2D exact_texture;',
    '#ifdef GL_ES',
    'void main() { exact_color[0x2] = textureProjLod(exact_texture, v) + textureGrad(c); }',
    '#endif',
  ]);
  assert.equal(linesOf(toEs300(tokenize('attribute float a; varying float v;'), false)), [
    '#version 300 es',
    'in float a; out float v;',
  ]);
});

test('a declaration is read with its qualifiers, lengths and names', () => {
  const source =
    'layout(location = 0x2) out mediump vec4[2] a, b[3u]; flat centroid out int c[N + 1]; layout(location = L) out T d;';
  const found = findDeclarations(tokenize(source), 'out').map(({ variables, location }) =>
    [location, ...variables.flatMap(Object.values)].join(),
  );
  assert.equal(found, ['2,a,vec4,2,b,vec4,3', '0,c,int,NaN', 'NaN,d,T,']);
});

test('parameters, comments, macros and blocks declare no outputs', () => {
  const source = `void f(out vec4 p, float q[(2)], out vec4 r); // out vec4 s;
    #define OUTPUT \\
      out vec4 t;
    layout(std140) uniform Block { vec4 u; };
    invariant gl_Position;
    o\\\nut vec4 v;`;
  assert.equal(namesIn(source, 'out'), ['v']);
});

test('the branches of an #if may each open a brace, or only one may', () => {
  const each = '#if A\nvoid f() {\n#elif B\nvoid f(int b) {\n#else\nvoid f(bool c) {\n#endif\n}\nout vec4 a;';
  const one = 'void f() {\n#if A\n#else\n{\n#endif\n#if !A\n}\n#endif\n}\nout vec4 b;';
  assert.equal([namesIn(each, 'out'), namesIn(one, 'out')], [['a'], ['b']]);
});

test('a declaration becomes a global, and keeps the directives inside it', () => {
  const tokens = tokenize('#if A\nflat\n#endif\nin vec2 a; float b;');
  const marked = markDeclarations(tokens, findDeclarations(tokens, 'in'), () => ['M']);
  assert.equal(linesOf(marked), ['#if A', '#endif', 'vec2 a;', '#define M', 'float b;']);
});

test('the prototype of main is not its definition', () => {
  assert.equal(findMain(tokenize('void main(); void /* { */ main(void) {}')), [{ start: 5, body: 10 }]);
});

test.run();
