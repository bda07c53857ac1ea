import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileShader, linkProgram } from '../../compiler/glsl/index.ts';
import { outlineOf, programFrom } from './program-outline.ts';

const VERTEX = `#version 300 es
  layout(location = 2) in mat2x3 frame; in uint id;
  struct Light { vec3 color[2]; sampler2D map; }; uniform Light lights[2];
  layout(row_major) uniform Block { mat3 turn; float type; } blocks[2];
  centroid out vec3 shade; flat out uint variable;
  void main() {
    shade = blocks[1].turn * lights[1].color[1] + frame[1] + texture(lights[0].map, vec2(gl_DepthRange.far)).rgb;
    variable = id;
  }`;
const FRAGMENT = `#version 300 es
  precision highp float; centroid in vec3 shade; uniform highp sampler2DShadow shadow;
  layout(location = 1) out vec4 colors[2]; layout(location = 0) out vec4 unnamed;
  void main() { colors[0] = vec4(shade, texture(shadow, shade)); }`;

test('a restored program has every part of the original, and asks for that only for the trees', () => {
  const shaders = Object.entries({ vertex: VERTEX, fragment: FRAGMENT }).map(
    ([stage, source]) => compileShader(stage, source, { webgl: 2 }).shader,
  );
  const { program, log } = linkProgram(...shaders, {
    transformFeedback: { varyings: ['variable'], mode: 'separate' },
  });
  assert.ok(program, log);
  let asked = 0;
  const restored = programFrom(outlineOf(program), () => (asked++, program));

  const fromTrees = new Set();
  (function compare(ours, original, name) {
    if (name === 'type' || typeof original !== 'object') return assert.is(ours, original, name);
    assert.is(Array.isArray(ours), Array.isArray(original));
    for (const field of Object.keys(original)) {
      const before = asked;
      const value = ours[field];
      if (asked === before) compare(value, original[field], field);
      else {
        fromTrees.add(field);
        assert.is(value, original[field]);
      }
    }
  })(restored, program);
  assert.equal([...fromTrees].sort(), ['firstSlots', 'fragment', 'indices', 'offsets', 'variable', 'vertex']);
});

test.run();
