// Blurs that pass a picture through several targets, of bytes and of half floats.
import type { Workload } from '../../workload.ts';
import { TONE_MAP } from '../kit/glsl.ts';
import { screenPass, screenRectangle } from '../kit/screen.ts';
import { bindCanvas, landscape, pictureTexture, renderTarget } from '../kit/textures.ts';

export const blur: Workload = {
  name: 'blur',
  description: 'a Gaussian blur of 17 bilinear taps across and 17 down, through an RGBA8 target',
  size: 640,
  setUp(gl) {
    const side = gl.drawingBufferWidth;
    const { uniform } = screenPass(
      gl,
      `uniform sampler2D source;
      uniform vec2 stride;
      uniform float sigma;
      uniform int radius;
      void main() {
        vec4 sum = texture(source, uv);
        float total = 1.0;
        for (int i = 1; i <= radius; i++) {
          float weight = exp(-float(i * i) / (2.0 * sigma * sigma));
          sum += weight * (texture(source, uv + stride * float(i)) + texture(source, uv - stride * float(i)));
          total += 2.0 * weight;
        }
        result = sum / total;
      }`,
    );
    gl.uniform1f(uniform('sigma'), 3.5);
    gl.uniform1i(uniform('radius'), 8);
    const [stride, draw] = [uniform('stride'), screenRectangle(gl)];
    const [picture, halfway] = [pictureTexture(gl, side, landscape(0.2)), renderTarget(gl, side, gl.RGBA8)];
    return () => {
      halfway.bind();
      gl.bindTexture(gl.TEXTURE_2D, picture);
      gl.uniform2f(stride, 1.3 / side, 0);
      draw();
      bindCanvas(gl);
      gl.bindTexture(gl.TEXTURE_2D, halfway.texture);
      gl.uniform2f(stride, 0, 1.3 / side);
      draw();
    };
  },
};

const SPARKS = `void main() {
  vec2 cell = floor(uv * 7.0), offset = fract(uv * 7.0) - 0.5 - 0.25 * sin(cell.yx * 2.7 + cell);
  vec3 color = 1.1 + cos(cell.x + 2.0 * cell.y + vec3(0.0, 2.0, 4.0));
  result = vec4(color * 6.0 * (1.0 - smoothstep(0.04, 0.07, length(offset))), 1.0);
}`;

const SHRINK = `uniform sampler2D source;
void main() {
  vec4 d = vec4(1.0, 1.0, -1.0, -1.0) / vec2(textureSize(source, 0)).xyxy;
  result = (4.0 * texture(source, uv) + texture(source, uv + d.xy) + texture(source, uv + d.zy) +
    texture(source, uv + d.xw) + texture(source, uv + d.zw)) / 8.0;
}`;

const ENLARGE = `uniform sampler2D source;
void main() {
  vec2 texel = 1.0 / vec2(textureSize(source, 0));
  result = vec4(0.0);
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      result += texture(source, uv + vec2(x, y) * texel) * float((2 - abs(x)) * (2 - abs(y))) / 16.0;
    }
  }
}`;

const COMBINE = `${TONE_MAP}
uniform sampler2D glow, sharp;
void main() { result = toneMapped(texture(sharp, uv).rgb + 0.2 * texture(glow, uv).rgb); }`;

export const halfFloatBlur: Workload = {
  name: 'half-float-blur',
  description: 'a glow, made by halving an RGBA16F picture five times and adding the levels back up',
  size: 768,
  setUp(gl) {
    gl.getExtension('EXT_color_buffer_float');
    const [sparks, shrink, enlarge, combine] = [SPARKS, SHRINK, ENLARGE, COMBINE].map((one) => screenPass(gl, one));
    gl.uniform1i(combine.uniform('sharp'), 1);
    const draw = screenRectangle(gl);
    const levels = Array.from({ length: 6 }, (_, level) =>
      renderTarget(gl, gl.drawingBufferWidth >> level, gl.RGBA16F),
    );
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, levels[0].texture);
    gl.activeTexture(gl.TEXTURE0);
    gl.blendFunc(gl.ONE, gl.ONE);
    function filter(from: number, to: number): void {
      levels[to].bind();
      gl.bindTexture(gl.TEXTURE_2D, levels[from].texture);
      draw();
    }
    return () => {
      levels[0].bind();
      sparks.use();
      draw();
      shrink.use();
      for (let level = 1; level < levels.length; level++) filter(level - 1, level);
      enlarge.use();
      gl.enable(gl.BLEND);
      for (let level = levels.length - 1; level > 1; level--) filter(level, level - 1);
      gl.disable(gl.BLEND);
      bindCanvas(gl);
      combine.use();
      gl.bindTexture(gl.TEXTURE_2D, levels[1].texture);
      draw();
    };
  },
};
