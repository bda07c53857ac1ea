// Draws a plan of the second family. Nothing here is random.

import { attachRenderbuffer, bindImage, bindTarget, prefixOf, showing } from '../../kit/images.ts';
import { createPainter, type Painter } from '../../kit/painter.ts';
import type { GL } from '../../kit/program.ts';
import { clear } from '../../kit/state.ts';
import type { ImageDraw, ImagePlan } from './plan.ts';

function paint({ gl, draw }: Painter, step: ImageDraw, format: string): void {
  const { mode, vertices, style, texture, alphaToCoverage, sampleCoverage } = step;
  const prefix = prefixOf(format);
  // The integers fit every channel.
  const store = (shown: string): string =>
    prefix === '' ? shown : `${prefix}vec4(abs(${shown}) * vec4(99, 99, 99, 3))`;
  if (texture !== undefined) bindImage(gl, texture.image);
  if (alphaToCoverage) gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE);
  if (sampleCoverage !== undefined) {
    gl.enable(gl.SAMPLE_COVERAGE);
    gl.sampleCoverage(...sampleCoverage);
  }
  const shader = texture ? showing(texture.image, texture.lookup, store) : { fragment: `color = ${store('vColor')};` };
  draw(mode, vertices, { ...style, ...shader });
  gl.disable(gl.SAMPLE_ALPHA_TO_COVERAGE);
  gl.disable(gl.SAMPLE_COVERAGE);
}

export function drawImagePlan(gl: GL, { size, target, clear: values, draws, blit }: ImagePlan): void {
  const { format, depth, samples } = target;
  const painter = createPainter(gl);
  const image = { format, size: [...size] };
  const texture = bindImage(gl, image);
  gl.bindTexture(gl.TEXTURE_2D, null);
  const framebuffer = bindTarget(gl, texture, format);
  if (samples > 0) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    attachRenderbuffer(gl, format, size, samples);
  }
  attachRenderbuffer(gl, depth, size, samples);
  // Integers cannot be cleared to a colour, and keep their noise.
  clear(gl, prefixOf(format) === '' ? values : { ...values, color: undefined });
  for (const step of draws) paint(painter, step, format);

  if (samples > 0) {
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
    gl.blitFramebuffer(0, 0, ...size, 0, 0, ...size, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  if (blit === undefined) {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    return painter.fill(showing(image, 'texelFetch(image, ivec2(gl_FragCoord.xy), 0)'));
  }
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  gl.blitFramebuffer(...blit.from, ...blit.to, gl.COLOR_BUFFER_BIT, gl[blit.filter]);
}
