// Workloads for the two dearest ways to smooth a picture: between mip levels, and between samples.
import { attachRenderbuffer } from '../../../conformance/suites/kit/images.ts';
import {
  blendOver,
  clearAndDraw,
  seededRandom,
  setAttributes,
  SIZE,
  SQUARE,
  TEXTURE_SHADER,
  useShaders,
  type Workload,
} from '../../workload.ts';
import { instances } from './meshes.ts';

export const trilinear: Workload = {
  name: 'trilinear',
  description: '8 full-screen planes in perspective, with a trilinear 512x512 texture, alpha-blended',
  setUp(gl) {
    const [layers, side] = [8, 512];
    const random = seededRandom(3);
    const texels = Uint8Array.from({ length: side * side * 4 }, (_, at) =>
      at % 4 === 3 ? 110 : (((at >> 7) + (at >> 16)) % 2) * 150 + random() * 100,
    );
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);

    const vertices: number[] = [];
    for (let layer = 0; layer < layers; layer++) {
      const [tiltX, tiltY, scale] = [random() * 0.6 - 0.3, random() * 1.2 - 0.6, 1 + random() * 4];
      for (const [x, y] of SQUARE) {
        const w = 1 / (1 + x * tiltX + y * tiltY);
        vertices.push(x * w, y * w, w, x * w * scale, y * w * scale);
      }
    }
    useShaders(
      gl,
      `layout(location = 0) in vec3 position;
      layout(location = 1) in vec2 coordinate;
      out vec2 uv;
      void main() {
        uv = coordinate;
        gl_Position = vec4(position.xy, 0.0, position.z);
      }`,
      TEXTURE_SHADER,
    );
    setAttributes(gl, vertices, [3, 2]);
    blendOver(gl);
    return clearAndDraw(gl, gl.TRIANGLES, layers * SQUARE.length);
  },
};

export const multisample: Workload = {
  name: 'multisample',
  description: 'the instances again, with 4 samples a pixel and a resolve',
  async setUp(gl) {
    const drawInstances = await instances.setUp(gl);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    for (const format of ['RGBA8', 'DEPTH_COMPONENT24']) attachRenderbuffer(gl, format, [SIZE, SIZE], 4);
    return () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      drawInstances();
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
      gl.blitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    };
  },
};
