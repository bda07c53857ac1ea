// A triangle over the viewport that a shader cuts or masks must not make the deferring device skip the draw beneath it.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { bindTarget, CLIP_DISTANCE0, draw, resolve, shade } from '../../webgl/fixtures/shading.mjs';
import { deferring, destroy } from './fixtures/contexts.mjs';

const OVER = 'color = vec4(4);';

for (const [name, shaders, expected] of [
  ['a clip distance', { vertex: 'gl_ClipDistance[0] = a.x - .5;', fragment: OVER }, [2, 4]],
  ['a clip distance across a corner', { vertex: 'gl_ClipDistance[0] = a.x + a.y - .5;', fragment: OVER }, [2, 4]],
  ['a cull distance', { vertex: 'gl_CullDistance[0] = -1.;', fragment: OVER }, [2, 2]],
  ['gl_SampleMask', { fragment: `${OVER} gl_SampleMask[0] = 5;` }, [3, 3]],
]) {
  test(`what ${name} leaves uncovered keeps its colour`, () => {
    const gl = deferring(8, 8, { antialias: false });
    bindTarget(gl, 4);
    shade(gl, { fragment: 'color = vec4(2);' });
    draw(gl);
    shade(gl, shaders);
    gl.enable(CLIP_DISTANCE0);
    draw(gl);
    const at = resolve(gl);
    assert.equal([at(0, 0)[0], at(7, 7)[0]], expected);
    destroy(gl);
  });
}

test.run();
