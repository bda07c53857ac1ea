// Uploads from a canvas of @napi-rs/canvas, drawn directly, recorded and replayed.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { render } from '../render.ts';
import { defineScene } from '../scene.ts';
import { formatRecording, parseRecording } from './format.ts';
import { record } from './record.ts';
import { sceneOf } from './replay.ts';

const RGBA = [255, 0, 0, 128, 0, 255, 0, 255];

/** As in version 1.2.1: `data` is a method, which gives premultiplied bytes. */
class CanvasElement {
  width = 2;
  height = 1;

  data() {
    return Buffer.from([128, 0, 0, 128, 0, 255, 0, 255]);
  }

  getContext(type) {
    if (type !== '2d') throw new Error(`${type} is not supported`);
    return { getImageData: (x, y, width, height) => ({ width, height, data: Uint8ClampedArray.from(RGBA) }) };
  }
}

const UPLOADS = {
  texImage2D: (gl, canvas) => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas),
  texSubImage2D(gl, canvas) {
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 2, 1);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
  },
  texImage3D: (gl, canvas) => gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA, 2, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, canvas),
};

for (const [name, upload] of Object.entries(UPLOADS)) {
  test(`${name} takes a canvas whose data is a method`, async () => {
    const draw = (gl) => {
      const [texture, is3d] = [gl.createTexture(), name.endsWith('3D')];
      gl.bindTexture(is3d ? gl.TEXTURE_3D : gl.TEXTURE_2D, texture);
      upload(gl, new CanvasElement());
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
      if (is3d) gl.framebufferTextureLayer(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 0);
      else gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      gl.blitFramebuffer(0, 0, 2, 1, 0, 0, 2, 1, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    };
    const scene = defineScene({ name, size: [2, 1], draw });
    const { recording, frame } = await record(scene, createContext);
    const replay = sceneOf(parseRecording(formatRecording(recording), name));
    for (const { color } of [frame, await render(scene, createContext), await render(replay, createContext)])
      assert.equal([...color], RGBA);
  });
}

test.run();
