// Special floats on their way into every format: drawn, blended, cleared, uploaded, resolved, copied and read back.
import { attachRenderbuffer, bindImage, bindTarget, prefixOf, RENDERABLE_FORMATS } from '../../kit/images.ts';
import type { GL } from '../../kit/program.ts';
import { BLEND_EQUATIONS } from '../../kit/state.ts';
import { asHalves, bindEmptyTarget, drawValues, type Experiments, showBits, shuffled, SIDE } from './values.ts';

const isFloat = (format: string): boolean => format.endsWith('F');

/** Reads the colour buffer as it is stored and, if it holds floats, as 32-bit ones too. */
function readBack(gl: GL, format: string): void {
  const [layout, type] = [gl.IMPLEMENTATION_COLOR_READ_FORMAT, gl.IMPLEMENTATION_COLOR_READ_TYPE].map(
    (name) => gl.getParameter(name) as GLenum,
  );
  const size = 16 * SIDE * SIDE;
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer());
  gl.bufferData(gl.PIXEL_PACK_BUFFER, size, gl.STREAM_READ);
  gl.readPixels(0, 0, SIDE, SIDE, layout, type, 0);
  gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, new Uint8Array(size));
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  if (isFloat(format)) gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.FLOAT, new Float32Array(size / 4));
}

function drawColor(gl: GL, values: Float32Array, format: string, color: string): void {
  const type = `${prefixOf(format)}vec4`;
  drawValues(gl, values, `out ${type} color;`, `color = ${type}(${color});`);
}

/** Copies the bound framebuffer's colours to a new one, and reads that. */
function blit(gl: GL, format: string, side: number, filter: GLenum): void {
  const source = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) as WebGLFramebuffer;
  bindEmptyTarget(gl, format);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
  gl.blitFramebuffer(0, 0, SIDE, SIDE, 0, 0, side, side, gl.COLOR_BUFFER_BIT, filter);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING));
  readBack(gl, format);
}

export const outputs: Experiments = {};

for (const format of RENDERABLE_FORMATS) {
  outputs[`draw-${format}`] = (gl, values) => {
    bindEmptyTarget(gl, format);
    drawColor(gl, values, format, 'a');
    readBack(gl, format);
    if (prefixOf(format) !== '') return;
    gl.clearBufferfv(gl.COLOR, 0, values, 12);
    readBack(gl, format);
  };
}

for (const format of ['RGBA8', 'SRGB8_ALPHA8', 'RGB10_A2', 'R11F_G11F_B10F', 'RGBA16F', 'RGBA32F']) {
  outputs[`blend-${format}`] = (gl, values) => {
    bindEmptyTarget(gl, format);
    gl.blendColor(values[14], 0.5, values[2], values[15]);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.CONSTANT_COLOR, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    for (const equation of BLEND_EQUATIONS) {
      gl.disable(gl.BLEND);
      drawColor(gl, values, format, 'a');
      gl.enable(gl.BLEND);
      gl.blendEquation(gl[equation]);
      drawColor(gl, values, format, 'b');
      readBack(gl, format);
    }
  };
  outputs[`resolve-${format}`] = (gl, values) => {
    gl.getExtension('EXT_color_buffer_float');
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    attachRenderbuffer(gl, format, [SIDE, SIDE], 4);
    drawColor(gl, values, format, 'a');
    gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE);
    drawColor(gl, values, format, 'b');
    blit(gl, format, SIDE, gl.NEAREST);
  };
}

const UPLOADS = [
  ['RGBA32F', 'RGBA', 'FLOAT'],
  ['RG32F', 'RG', 'FLOAT'],
  ['RGBA16F', 'RGBA', 'FLOAT'],
  ['RGBA16F', 'RGBA', 'HALF_FLOAT'],
  ['R16F', 'RED', 'FLOAT'],
  ['R16F', 'RED', 'HALF_FLOAT'],
  ['R11F_G11F_B10F', 'RGB', 'FLOAT'],
  ['R11F_G11F_B10F', 'RGB', 'HALF_FLOAT'],
  ['RGB9_E5', 'RGB', 'FLOAT'],
  ['DEPTH_COMPONENT32F', 'DEPTH_COMPONENT', 'FLOAT'],
] as const;

for (const [format, layout, type] of UPLOADS) {
  outputs[`upload-${format}-${type}`] = (gl, values) => {
    const texels = shuffled(values, 4 * SIDE * SIDE);
    const filter = format.startsWith('DEPTH') ? 'NEAREST' : 'LINEAR';
    const texture = bindImage(gl, { format, size: [1, 1], set: { MAG_FILTER: filter } });
    const data = type === 'FLOAT' ? texels : asHalves(texels);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl[format], SIDE, SIDE, 0, gl[layout], gl[type], data);
    for (const lookup of ['texelFetch(image, ivec2(gl_FragCoord), 0)', 'texture(image, gl_FragCoord.xy / 150.0)']) {
      const body = `bits = floatBitsToUint(${lookup});`;
      showBits(gl, () => drawValues(gl, values, 'uniform highp sampler2D image; out uvec4 bits;', body));
    }
    if (!RENDERABLE_FORMATS.includes(format)) return;

    gl.generateMipmap(gl.TEXTURE_2D);
    bindTarget(gl, texture);
    for (const level of [1, 0]) {
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, level);
      readBack(gl, format);
    }
    blit(gl, format, SIDE, gl.NEAREST);
    blit(gl, format, SIDE - 9, gl.LINEAR);
    bindTarget(gl, texture);
    const copy = bindImage(gl, { format, size: [SIDE, SIDE] });
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, SIDE, SIDE);
    bindTarget(gl, copy);
    readBack(gl, format);
  };
}

for (const format of ['DEPTH_COMPONENT16', 'DEPTH24_STENCIL8', 'DEPTH_COMPONENT32F']) {
  outputs[`depth-${format}`] = (gl, values) => {
    const depths = bindEmptyTarget(gl, format);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.NOTEQUAL);
    gl.clearBufferfv(gl.DEPTH, 0, values, 14);
    drawValues(gl, values, '', 'gl_FragDepth = a.x * a.y;');
    gl.bindTexture(gl.TEXTURE_2D, depths);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
    const body = 'bits = floatBitsToUint(texelFetch(image, ivec2(gl_FragCoord), 0));';
    showBits(gl, () => drawValues(gl, values, 'uniform highp sampler2D image; out uvec4 bits;', body));
  };
}
