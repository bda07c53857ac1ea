// Each batch case against the same picture drawn with raw GL calls, on our context and on headless-gl's own binding.
import createBinding from 'gl';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { spyOn } from '../../../../rasterizer/batch/fixtures/spy.mjs';
import { Shader } from '../../../../rasterizer/batch/index.ts';
import createContext from '../../../../rasterizer/index.ts';
import { ensureDisplay } from '../../../../reference/display.ts';
import { closeContext } from '../../../../scene/scene.ts';
import { useProgram } from '../../kit/program.ts';
import { BATCH_CASES } from './index.ts';
import { sources } from './kit.ts';

await ensureDisplay();

function drawRaw(gl, draws) {
  const { vertex, fragment } = sources();
  const program = useProgram(gl, vertex, fragment);
  for (const { mode = 'TRIANGLES', position, tint, shift = [0, 0], clockwise } of draws) {
    for (const [name, values] of Object.entries({ position, tint })) {
      const { data, size, type, normalized } = Array.isArray(values)
        ? { data: new Float32Array(values.flat()), size: values[0].length, type: gl.FLOAT, normalized: false }
        : values;
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
      gl.vertexAttribPointer(gl.getAttribLocation(program, name), size, type, normalized, 0, 0);
      gl.enableVertexAttribArray(gl.getAttribLocation(program, name));
    }
    gl.vertexAttrib2f(gl.getAttribLocation(program, 'shift'), ...shift);
    gl.frontFace(clockwise ? gl.CW : gl.CCW);
    gl.drawArrays(gl[mode], 0, position.length);
  }
}

async function picture(create, draw) {
  const gl = create(64, 64, { createWebGL2Context: true });
  await draw(gl);
  const pixels = new Uint8Array(64 * 64 * 4);
  gl.readPixels(0, 0, 64, 64, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  assert.is(gl.getError(), gl.NO_ERROR);
  closeContext(gl);
  return new Uint32Array(pixels.buffer);
}

for (const [side, create] of Object.entries({ 'exact-gl': createContext, 'headless-gl': createBinding })) {
  for (const [name, row] of Object.entries(BATCH_CASES)) {
    test(`${name} on ${side}`, async () => {
      let calls;
      const drawing = picture(create, (gl) => {
        calls = spyOn(gl);
        return row.draw(new Shader(gl, sources(row)), gl);
      });
      if (row.needsFullWebGL2 && create === createBinding) {
        return assert.match(await drawing.catch(String), /^BatchError: .*(buffer ".*").*headless-gl/);
      }
      const actual = await drawing;
      const expected = await picture(create, (gl) => drawRaw(gl, row.raw));
      assert.ok(expected.filter((pixel) => pixel !== 0).length >= 30, 'the picture is not blank');
      assert.is(actual.filter((pixel, at) => pixel !== expected[at]).length, 0, 'differing pixels');
      assert.is(calls.uploads.length, row.uploads, 'uploads');
      assert.is(calls.count('createVertexArray'), row.vertexArrays ?? 1, 'vertex arrays');
    });
  }
}

test.run();
