import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { defineScene } from '../scene.ts';
import { record } from './record.ts';

/** The data that is recorded when `call` gets four floats, of which the second has the bits `nan`. */
async function recordedWords(nan, call) {
  const floats = new Float32Array(Uint32Array.of(0x80000000, nan, 0x7f800000, 1).buffer);
  const { recording } = await record(defineScene({ name: 'nan', draw: (gl) => call(gl, floats) }), createContext);
  return [...recording.data.values()].flatMap((bytes) => [...new Uint32Array(bytes.buffer)]);
}

const CALLS = {
  uniform4fv: (gl, floats) => gl.uniform4fv(null, floats),
  vertexAttrib4fv: (gl, floats) => gl.vertexAttrib4fv(0, floats),
  clearBufferfv: (gl, floats) => gl.clearBufferfv(gl.COLOR, 0, floats),
  texImage2D(gl, floats) {
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 1, 1, 0, gl.RGBA, gl.FLOAT, floats);
  },
};

for (const [name, call] of Object.entries(CALLS)) {
  test(`${name} is recorded alike, whichever NaN the processor made`, async () => {
    for (const nan of [0x7fc00000, 0xffc00000]) {
      assert.equal(await recordedWords(nan, call), [0x80000000, 0x7fc00000, 0x7f800000, 1]);
    }
  });
}

test.run();
