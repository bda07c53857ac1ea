// Shaders with several mistakes, or with one that could pass for several. Each mistake gets one error.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileShader } from './index.ts';

const ES1 = 'precision mediump float;';
const ES3 = '#version 300 es\nprecision highp float;';

const logOf = (source) => compileShader('fragment', source, { webgl: 2 }).log;
const errorsOf = (source) => logOf(source).trimEnd().split('\n');

/** A comment such as `// 'a' 'b'` gives the subjects of the errors that its line must get. No other line gets any. */
function check(title, source) {
  test(title, () => {
    const expected = source
      .split('\n')
      .flatMap((text, at) => (text.split('// ')[1]?.split(' ') ?? []).map((subject) => `0:${at + 1}: ${subject}`));
    const { shader, log } = compileShader('fragment', source, { webgl: 2 });
    const found = [...log.matchAll(/^ERROR: (.*?) : /gm)].map(([, place]) => place);
    assert.equal([found, shader], [expected, undefined], log);
  });
}

test('three errors are three lines of the log', () => {
  assert.equal(errorsOf(`${ES1}\nvoid main() {\nfloat a = 1;\nvec3 b = c;\ngl_FragColor = vec3(a);\n}`), [
    "ERROR: 0:3: '=' : cannot convert from int to float",
    "ERROR: 0:4: 'c' : undeclared identifier",
    "ERROR: 0:5: '=' : cannot convert from vec3 to vec4",
  ]);
});

check(
  'errors come in the order of their lines, whichever pass finds them',
  `${ES1}
  void f();
  void main() {
    f(); // 'f'
    int a = 1.0; // '='
    float b = 1.0f; // '1.0f'
  }
  #error last // '#error'`,
);

check(
  'each operand of an expression is checked, and nothing is said of what holds a bad one',
  `${ES3} uniform float u;
  void main() {
    vec4 v = vec4(a, 1.0 + 1, -b.x[2], true ? c : 0.0) * 2.0; // 'a' '+' 'b' 'c'
    float w = d + 1.0 + v.k; // 'd' 'k'
    u = e; // 'e' '='
    nothing(sin(f)); // 'f' 'nothing'
  }`,
);

check(
  'an undeclared name is reported once in each function, and can still be declared',
  `${ES1}
  void f() {
    x = 1.0; // 'x'
    if (true) { x++; }
    float x = 2.0;
    x = 3; // '='
  }
  void main() { x; } // 'x'`,
);

check(
  'a variable keeps its type after a bad initializer, and any other bad declaration is passed over in silence',
  `${ES3}
  const int n = 1.5; // '='
  flaot t; // 'flaot'
  uniform color; // 'color'
  struct S {
    void a; // 'a'
    float b[0]; // '['
  };
  uniform B { sampler2D s; float m; }; // 'B'
  void main() {
    float a = 1, b = 2.0; // '='
    a.x; // 'x'
    float c[n], d[] = e; // 'e'
    S s = S(1); s.a = c[0] + d[1] + t + m + b + color;
    vec2 b; // 'b'
    b.x = 1.0;
    int a__b = 1; // 'a__b'
    a__b++;
  }`,
);

check(
  'a missing default precision is one mistake',
  `varying vec2 a; // 'vec2'
  varying vec3 b;
  void main() { float c = a.z; } // 'z'`,
);

check(
  "a function's body is checked after a bad header, and its calls are not",
  `${ES3}
  flaot f(void x, float y) { // 'flaot' 'x'
    y = 1; // '='
    return x;
  }
  float g() { return 1; } // 'return'
  int sin(int x) { return x; } // 'sin'
  void h() { h(); } // 'h'
  int main() { // 'main'
    f(1, 2.0) + g() + sin(1) + sin(1.0);
  }`,
);

check(
  'the bodies of bad loops and branches are checked, without faulting their indices',
  `${ES1} uniform int n;
  void main() {
    float a[4];
    for (int i = 0; i < n; i++) { // 'for'
      a[i] = 1; // '='
      continue;
    }
    for (int i = 0.0; i < 4; i++) a[i] = 1.0; // '='
    while (true) break; // 'while'
    if (1) // 'if'
      break; // 'break'
    a[n]; // 'a'
  }`,
);

check(
  'each label of a switch is checked',
  `${ES3}
  void main() {
    switch (1) {
      case x: // 'x'
      case 1.0: // 'case'
      case 2:
      case 2: // '2'
        continue; // 'continue'
    }
    switch (1.0) { case 1: break; } // 'switch'
  }`,
);

check(
  'parsing goes on after a syntax error, and what the skipped tokens declared is not missed',
  `${ES3}
  uniform vec2 a b; // 'b'
  struct S { float x } s; // '}'
  float f(float x,) { return x; } // ')'
  float g() { return 1.0 +; } // ';'
  void main() {
    float c = (1.0; // ';'
    float d[2] = {1.0, 2.0}; // '{'
    for (int i = 0, i < 2; i++) { c += 1.0; } // '<'
    fro (int i = 0; i < 2; i++) { c += 1.0; } // 'i'
    if (c > ) c = 1.0; else { c = 2.0; } // ')'
    do c = @; while (true); // '@'
    c = f(a.x) + b + d[0] + s.x + g();
    int e = 1.0; // '='
  }`,
);

check(
  'a statement without its semicolon still counts',
  `${ES1}
  void main() {
    float a = 1.0
    a = 2; // 'a' '='
  }`,
);

check(
  'a word of the language that is used as a name is reported once',
  `${ES3}
  void main() {
    float sample = 1.0; // 'sample'
    float in = 2.0; // 'in'
    float a = sample * 2.0;
    in = a;
    int b = true; // '='
  }`,
);

check(
  'after a missing brace nothing more is reported',
  `${ES1}
  int a = 1.0; // '='
  void g();
  void f() { g();
  void g() {} // '('
  void main() { f(); }`,
);

check(
  'nor after a brace too many, which has cut a function in two',
  `${ES1}
  int a = 1.0; // '='
  float f(float x) {
    if (x > 0.0) x = 0.0; }
    float y = x;
    return y; // 'return'
  }
  void main() { f(1.0); }`,
);

check(
  'the preprocessor goes on after each error that leaves the rest clear',
  `${ES1}
  #define F(a, a) a // 'a'
  #define G(a) a
  #define H NOTHING
  #if H // 'NOTHING'
  no code
  #else extra // 'extra'
  #endif
  #endif // '#endif'
  #undef GL_ES // 'GL_ES'
  #extension GL_OES_standard_derivatives : require // 'GL_OES_standard_derivatives'
  void main() {
    float x = F(1.0, 2.0) + dFdx(1.0);
    x = G(1.0, 2.0); // 'G'
    int NOTHING = 1;
    x = H; // '='
  }`,
);

check(
  'what follows an unknown directive is not judged, and what comes before it is',
  `${ES1}
  float f() {
    int a = 1.0; // '='
    #include <noise> // 'include'
    return noise(1.0);
  }`,
);

test('the log holds a hundred errors, and then says that there are more', () => {
  const source = (count) => `void main() {${'\nbreak;'.repeat(count)}}`;
  const hundred = Array.from({ length: 100 }, (_, i) => `ERROR: 0:${i + 2}: 'break' : not in a loop or switch`);
  const more = 'ERROR: too many errors; mend those above to see the rest';
  assert.equal(errorsOf(source(100)), hundred);
  assert.equal(errorsOf(source(101)), [...hundred, more]);
  assert.equal(errorsOf(`void main() {${'x;'.repeat(10_001)}}`), ["ERROR: 0:1: 'x' : undeclared identifier", more]);
});

test('so does skipping the same tokens again and again, once for each statement around them', () => {
  const source = `void main() {${'do {'.repeat(100)}${';'.repeat(50_000)}${'} @;'.repeat(100)}}`;
  assert.equal(errorsOf(source), [
    "ERROR: 0:1: '@' : invalid character",
    'ERROR: too many errors; mend those above to see the rest',
  ]);
});

test('a limit ends the compilation', () => {
  assert.equal(errorsOf(`int a = ${'('.repeat(300)}1${')'.repeat(300)};\nint b = 1.0;`), [
    "ERROR: 0:1: '(' : nested deeper than the limit of 256",
  ]);
});

test.run();
