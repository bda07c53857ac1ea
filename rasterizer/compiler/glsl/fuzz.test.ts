// Damaged shaders compile or get a diagnostic; nothing is thrown. GLSL_FUZZ_RUNS sets how many are tried.
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileShader, linkProgram } from './index.ts';

const SEEDS = [
  `#version 300 es
  #define SCALE(x, y) ((x) * (y))
  #if defined(GL_ES) && __VERSION__ >= 300
  precision highp float;
  #endif
  struct S { vec3 v; float a[2]; };
  layout(std140, row_major) uniform B { S s; mat2x3 m; } b[2];
  uniform sampler2D t[2];
  const int n[] = int[](1, 2 << 1);
  float f(inout S s, const in int i) { return s.a[i]++; }
  void main() {
    S s = b[1].s;
    for (int i = 0; i < n.length(); ++i) switch (i) { case 0: continue; default: s.v.xy += f(s, i); break; }
    do { s.v = SCALE(b[0].m, textureOffset(t[1], s.v.xy, ivec2(n[1])).zw); } while (s != b[0].s ? true : !false);
  }`,
  `precision mediump float;
  varying vec4 v[2];
  uniform sampler2D t;
  const mat2 m = mat2(cos(1.0)) * 2.0;
  float f(float x);
  void main() { for (int i = 0; i < 2; i += 1) if (v[i].x > f(m[0][1])) return; else texture2D(t, v[0].st); }
  float f(float x) { return pow(x, 2e0), -x; }`,
].map((source) => source.match(/\w+\.\d+|\w+|\s+|[-+<>=!&]+|./g));

const edit = fc.record({ at: fc.noBias(fc.nat()), from: fc.noBias(fc.nat()), removed: fc.nat(2), added: fc.nat(2) });

function log(source) {
  const [vertex, fragment] = ['vertex', 'fragment'].map((stage) => compileShader(stage, source, { webgl: 2 }));
  const linked = vertex.shader && fragment.shader ? linkProgram(vertex.shader, fragment.shader).log : '';
  return vertex.log + fragment.log + linked;
}

test('the undamaged shaders link', () => {
  for (const seed of SEEDS) assert.is(log(seed.join('')), '');
});

test('mutated shaders never throw', () => {
  const property = fc.property(
    fc.constantFrom(...SEEDS),
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    (seed, edits) => {
      const tokens = [...seed];
      for (const { at, from, removed, added } of edits) {
        tokens.splice(at % tokens.length, removed, ...seed.slice(from % seed.length).slice(0, added));
      }
      assert.match(log(tokens.join('')), /^((ERROR|WARNING): .+\n)*$/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.GLSL_FUZZ_RUNS ?? 2000) });
});

test.run();
