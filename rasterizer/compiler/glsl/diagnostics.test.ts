// Each source beside the exact message that it gets. The rules are those of GLSL ES 3.00, GLSL ES 1.00 and WebGL.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileShader } from './index.ts';

const main = (body) => `void main() { ${body} }`;
const repeat = (count, piece) => Array.from({ length: count }, (_, i) => piece(i)).join('');

/** An empty message means that the source compiles. Sources that do not define main get an empty one. */
function cases(title, stage, header, options, rows) {
  for (const [source, message, line = 1] of rows) {
    test(`${title}: ${source.slice(0, 70).replaceAll('\n', ' ')}`, () => {
      const whole = `${header}#line 1\n${source}\n${source.includes('main') ? '' : main('')}`;
      const { shader, log } = compileShader(stage, whole, options);
      assert.is(log, message === '' ? '' : `ERROR: 0:${line}: ${message}\n`);
      assert.is(shader !== undefined, message === '');
    });
  }
}

const ES3 = '#version 300 es\n';

// prettier-ignore
cases('preprocessor', 'vertex', ES3, { webgl: 2 }, [
  ['#error no (way)', "'#error' : no (way)"],
  ['\r\n\r\n#error\\\r\n x', "'#error' : x", 3],
  ['// a \\\n b\n/* \n */ $', "'$' : invalid character", 4],
  ['#line 40\n\n@', "'@' : invalid character", 41],
  ['#if 0\n"text" #odd\n#odd\n#endif // é', ''],
  ['#if 0\na / b /*\n#endif\n*/ c // /*\nd \\\n#endif\n/**/ #endif\n$', "'$' : invalid character", 8],
  ['#if 1 || NOTHING / 0\n#else\n#error\n#endif', ''],
  ['#if NOTHING\n#endif', "'NOTHING' : undefined macro in a preprocessor expression"],
  ['#if 1', "'#if' : no #endif closes this"],
  ['#define A 1\n#define A 2', "'A' : macro redefined differently", 2],
  ['#define F(a, b) a\nint x = F(1);', "'F' : the macro takes 2 arguments, not 1", 2],
  ['#define m(a)\n#define a m((a)\na)', ''],
  ['#define D defined(X)\n#if D\n#endif', "'defined' : WebGL does not allow this to come from a macro", 2],
  ['#undef __LINE__', "'__LINE__' : a predefined macro cannot be changed"],
  ['#version 300 es', "'#version' : must come before anything else in the shader"],
  ['#extension GL_X : require', "'GL_X' : extension is not supported, or getExtension has not enabled it"],
  ['/* open', "'/*' : this comment is never closed", 3],
]);

// prettier-ignore
cases('3.00', 'vertex', ES3, { webgl: 2 }, [
  [main('int a = 1'), "'}' : syntax error, expected ';'"],
  ['float sample;', "'sample' : reserved word"],
  ['float webgl_x;', "'webgl_x' : names that start with webgl_ are reserved"],
  ['int a = 4294967296;', "'4294967296' : integer does not fit in 32 bits"],
  ['int a = 09;', "'09' : invalid number"],
  ['out flat int a;', "'flat' : qualifier is repeated or out of order"],
  ['float a = 1;', "'=' : cannot convert from int to float"],
  [main('x = 1;'), "'x' : undeclared identifier"],
  [main('mat2x3 m; vec3 v; m * v;'), "'*' : wrong operand types: mat2x3 and vec3"],
  [main('mat2x3 m; vec3 v; vec2 w = v * m; v = m * w; mat3 n = m * transpose(m);'), ''],
  [main('vec2 v; v.xx = v;'), "'=' : a swizzle that repeats a component cannot be written to"],
  [main('vec2 v; v.z;'), "'z' : not a valid swizzle of vec2"],
  [main('float a[2]; a[2];'), "'[' : index 2 is out of range for float[2]"],
  [main('float a; +a = 1.0;'), "'=' : l-value required: only a variable can be written to"],
  [main('vec3(1.0, 2.0);'), "'vec3' : too few components for the constructor"],
  [main('vec2(1, 2, 3);'), "'vec2' : too many arguments for the constructor"],
  ['uniform float u; void f(out float x) {}' + main('f(u);'), "'f' : l-value required: u is read-only"],
  ['const int a = (1, 2);', "'a' : the initializer must be a constant expression"],
  ['float[] a = float[](1.0, 2.0), b = float[](1.0); float c[a.length()];', ''],
  ['void g(); void f() { g(); } void g() { f(); }', "'g' : recursion is not allowed"],
  ['void f();' + main('f();'), "'f' : the function is called but never defined"],
  ['float f() {}', "'f' : the function does not return a value"],
  ['int sin(int x) { return x; }', "'sin' : a built-in function cannot be redeclared"],
  [main('max(1, 2.0);'), "'max' : no matching function for the arguments (int, float)"],
  [main('dFdx(1.0);'), "'dFdx' : this form exists only in fragment shaders"],
  ['uniform sampler2D s;' + main('texture2D(s, vec2(0));'), "'texture2D' : this form exists only in GLSL ES 1.00"],
  ['uniform sampler2D s;' + main('textureOffset(s, vec2(0), ivec2(8));'), "'textureOffset' : the offset must be a constant from -8 to 7"],
  [main('switch (1) { case 1: case 1: break; }'), "'1' : duplicate label"],
  [main('switch (1) { case 1u: break; }'), "'case' : the label must be a constant int"],
  [main('for (int i = 0; ; ) { int i; }'), "'i' : redefinition"],
  [main('while (bool b = true) { continue; }'), ''],
  [main('break;'), "'break' : not in a loop or switch"],
  [main('discard;'), "'discard' : only allowed in a fragment shader"],
  ['out int a;', "'a' : an integer varying must be flat"],
  ['in bool a;', "'a' : an attribute cannot be of type bool"],
  ['layout(packed) uniform B { int a; };', "'packed' : WebGL allows only the std140 layout"],
]);

// prettier-ignore
cases('3.00 fragment', 'fragment', ES3, { webgl: 2 }, [
  ['vec2 a;', "'vec2' : no precision specified; declare one, as in 'precision highp float;'"],
  ['uniform sampler3D s;', "'sampler3D' : no precision specified; declare one, as in 'precision highp sampler3D;'"],
  ['out int a; out int b;', "'a' : with several outputs, each needs a location"],
  ['layout(location = 0) out int a[2]; layout(location = 1) out int b;', "'b' : another output has location 1"],
  [main('gl_FragColor;'), "'gl_FragColor' : undeclared identifier"],
]);

// prettier-ignore
cases('1.00', 'fragment', 'precision mediump float;\n', { webgl: 1, extensions: ['GL_OES_standard_derivatives'] }, [
  [main('1 % 2;'), "'%' : this operator needs GLSL ES 3.00"],
  [main('while (true) {}'), "'while' : in WebGL this loop needs GLSL ES 3.00"],
  ['uniform int n;' + main('for (int i = 0; i < n; i++) {}'), "'for' : in GLSL ES 1.00 a loop must compare its index with a constant"],
  [main('for (int i = 0; i < 2; i++) i = 1;'), "'i' : in GLSL ES 1.00 a loop's body cannot change its index"],
  [main('float a[4]; for (int i = 0; i < 2; i++) a[2 * i];'), ''],
  [main('float a[4]; int i; a[i];'), "'a' : in GLSL ES 1.00 this index may use only constants and loop indices"],
  [main('float a[2], b[2]; a = b;'), "'=' : float[2] cannot be assigned"],
  ['uniform float u; float uint = sin(u); int sin(int x) { return x; }', ''],
  [main('fwidth(1.0);'), "'fwidth' : needs '#extension GL_OES_standard_derivatives : enable'"],
  ['#extension GL_OES_standard_derivatives : enable\n' + main('fwidth(1.0);'), ''],
  [main('gl_FragColor = gl_FragData[0];'), "'gl_FragData' : cannot be used along with gl_FragColor"],
  [`float ${'a'.repeat(257)};`, `'${'a'.repeat(77)}...' : token is longer than 256 characters`],
]);

// prettier-ignore
cases('limits', 'vertex', ES3, { webgl: 2 }, [
  [' '.repeat(4 << 20), "'source' : longer than the limit of 4194304 characters"],
  [`int a = ${'('.repeat(256)}1${')'.repeat(256)};`, ''],
  [`int a = ${'('.repeat(257)}1${')'.repeat(257)};`, "'1' : nested deeper than the limit of 256"],
  [main('{'.repeat(257)), "'{' : nested deeper than the limit of 256"],
  [`#if ${'~'.repeat(300)}1`, "'~' : nested deeper than the limit of 256"],
  [main(`int a; ${'if (true) '.repeat(255)} a${'+a'.repeat(1023)};`), ''],
  [`uniform B { int a; } b[1];${main('b[0];')}`, "'b' : a uniform block is not a value; name one of its members"],
  [main(`int a; a${',a'.repeat(1024)};`), "'expression' : deeper than the limit of 1024; split it up"],
  [`#define F(x) x\n${'F('.repeat(257)}${')'.repeat(257)}`, "'F' : macros nest deeper than the limit of 256", 2],
  [`#define F(x) x x x x x x x x\n${'F('.repeat(8)};${')'.repeat(8)}`, "'F' : macro expansion passes the limit of 2097152 tokens", 2],
  [`void f0() {}${repeat(256, (i) => `void f${i + 1}() { f${i}(); }`)}`, "'f255' : calls nest deeper than the limit of 256"],
  ['vec4 a[65537];', "'vec4[65537]' : larger than the limit of 262144 components"],
  ['uniform vec4[65536] a, b, c, d, e;', "'e' : uniforms, inputs and outputs pass the limit of 1048576 components"],
  [`const mat4 m = mat4(1);${main('m * m;'.repeat(16384))}`, "'mat4' : constants pass the limit of 4194304 components"],
  [`struct S0 { int a; };${repeat(4, (i) => `struct S${i + 1} { S${i} a; };`)}`, "'S4' : structures nest deeper than WebGL's limit of 4"],
]);

test("gl_DepthRange's type can be named", () => {
  const source = main('gl_DepthRangeParameters range = gl_DepthRange; gl_Position = vec4(range.far);');
  assert.is(compileShader('vertex', source, { webgl: 1 }).log, '');
});

test('a byte-order mark may come before #version, and a blank line may not', () => {
  assert.is(compileShader('vertex', `\uFEFF${ES3}${main('')}`, { webgl: 2 }).log, '');
  assert.is(
    compileShader('vertex', `\n${ES3}${main('')}`, { webgl: 2 }).log,
    "ERROR: 0:2: '#version' : must be on the first line of the shader\n",
  );
});

test.run();
