import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Unjudged } from '../tolerances.ts';
import { readProgram } from './shaders.ts';

const read = (directive) =>
  readProgram('#version 300 es\nvoid main() {}', `#version 300 es\n${directive}\nvoid main() {}`, {});

test('a program is not judged if it enables an extension whose effect the checker cannot follow', () => {
  for (const [directive, name] of [
    ['#extension GL_OES_sample_variables : require', 'GL_OES_sample_variables'],
    ['# extension /* ! */ GL_ANGLE_clip_cull_distance : enable', 'GL_ANGLE_clip_cull_distance'],
    ['#extension all : warn', 'every extension'],
  ]) {
    assert.throws(
      () => read(directive),
      (error) => error instanceof Unjudged && error.message.includes(name),
    );
  }
  for (const directive of ['#extension all : disable', '// #extension GL_OES_sample_variables : require']) {
    assert.not.throws(() => read(directive));
  }
});

test.run();
