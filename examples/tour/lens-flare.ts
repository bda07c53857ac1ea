// A sun goes behind a wall. Its flare is as bright as the share of its samples that pass the depth test.
import type { EXACT_pipeline_statistics } from '../../rasterizer/index.ts';
import { attribute, type GL, panels, plainShaders, rectangle, shaders, shape, tint } from './kit.ts';

export const size = [576, 192];

const SUN = [0.4, 0.45];
/** Each glow's place on the line from the middle of the picture to the sun, and its size in pixels. */
const GLOWS = [
  [1, 150],
  [0.2, 22],
  [-0.4, 40],
  [-1.1, 64],
];

const SPRITE = `in vec4 position;
in float size;
in vec4 tint;
out vec4 vTint;
void main() {
  gl_Position = position;
  gl_PointSize = size;
  vTint = tint;
}`;

/** The tint's alpha says how soft the disc's edge is. */
const DISC = `in vec4 vTint;
void main() {
  float radius = 2.0 * distance(gl_PointCoord, vec2(0.5));
  if (radius > 1.0) discard;
  color = vec4(vTint.rgb * (1.0 - vTint.a * sqrt(radius)), 1);
}`;

export default function draw(gl: GL): void {
  const statistics = gl.getExtension('EXACT_pipeline_statistics') as EXACT_pipeline_statistics;
  const samplesOfSun = (): number => {
    const before = statistics.getStatistics()!.samplesPassed;
    gl.drawArrays(gl.POINTS, 0, 1);
    return statistics.getStatistics()!.samplesPassed - before;
  };

  gl.blendFunc(gl.ONE, gl.ONE);
  panels(gl, 3, (panel) => {
    gl.disable(gl.BLEND);
    gl.enable(gl.DEPTH_TEST);
    plainShaders(gl);
    shape(gl, gl.TRIANGLE_FAN, rectangle([0.7, 0.4, 0.15][panel], -1, 0.98, 0.8), [0.2, 0.24, 0.33]);

    shaders(gl, SPRITE, DISC);
    attribute(gl, 'position', [[...SUN, 0.9]]);
    attribute(gl, 'size', [[32]]);
    tint(gl, [1, 0.95, 0.75, 0]);
    const visible = samplesOfSun();
    // Once more with nothing in its way and nothing written, to count all of its samples.
    gl.disable(gl.DEPTH_TEST);
    gl.colorMask(false, false, false, false);
    const share = visible / samplesOfSun();
    gl.colorMask(true, true, true, true);

    gl.enable(gl.BLEND);
    attribute(
      gl,
      'position',
      GLOWS.map(([along]) => SUN.map((coordinate) => along * coordinate)),
    );
    attribute(
      gl,
      'size',
      GLOWS.map(([, side]) => [side]),
    );
    tint(gl, [1.4 * share, 0.9 * share, 0.4 * share, 1]);
    gl.drawArrays(gl.POINTS, 0, GLOWS.length);
  });
}
