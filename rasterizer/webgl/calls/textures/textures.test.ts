import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext, { createCanvas } from '../../../index.ts';
import { coverViewport, link, pixels, raises, upload } from '../../fixtures/helpers.mjs';
import { evaluate, framebuffer, openForImages, sampleBytes, texture } from '../../fixtures/images.mjs';

const CENTRE = 'texture(image, vec2(0.5))';
const INCOMPLETE = [0, 0, 0, 255];
const fetch = (x, y) => `texelFetch(image, ivec2(${x}, ${y}), 0)`;

function uploadPixel(gl, names, data) {
  const [internal, format, type] = names.split(' ').map((name) => gl[name]);
  texture(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, internal, 1, 1, 0, format, type, data);
}

test('each layout of a pixel samples as the specification says', () => {
  const gl = openForImages();
  for (const [names, data, expected] of [
    ['LUMINANCE LUMINANCE UNSIGNED_BYTE', Uint8Array.of(7), [7, 7, 7, 255]],
    ['ALPHA ALPHA UNSIGNED_BYTE', Uint8Array.of(7), [0, 0, 0, 7]],
    ['LUMINANCE_ALPHA LUMINANCE_ALPHA UNSIGNED_BYTE', Uint8Array.of(7, 9), [7, 7, 7, 9]],
    ['RG8 RG UNSIGNED_BYTE', Uint8Array.of(7, 9), [7, 9, 0, 255]],
    ['RGBA RGBA UNSIGNED_SHORT_4_4_4_4', Uint16Array.of(0x1234), [17, 34, 51, 68]],
    ['RGB RGB UNSIGNED_SHORT_5_6_5', Uint16Array.of(0xf800), [255, 0, 0, 255]],
    ['RGBA4 RGBA UNSIGNED_BYTE', Uint8Array.of(9, 100, 135, 200), [17, 102, 136, 204]],
    ['RGB10_A2 RGBA UNSIGNED_INT_2_10_10_10_REV', Uint32Array.of(0x400003ff), [255, 0, 0, 85]],
    ['SRGB8 RGB UNSIGNED_BYTE', Uint8Array.of(188, 0, 255), [128, 0, 255, 255]],
    ['RGB9_E5 RGB FLOAT', Float32Array.of(2, 1, 0), [510, 255, 0, 255]],
    ['DEPTH_COMPONENT32F DEPTH_COMPONENT FLOAT', Float32Array.of(3), [255, 0, 0, 255]],
    ['DEPTH24_STENCIL8 DEPTH_STENCIL UNSIGNED_INT_24_8', Uint32Array.of(0x333333ff), [51, 0, 0, 255]],
  ]) {
    uploadPixel(gl, names, data);
    assert.equal(sampleBytes(gl, CENTRE), expected, names);
  }
  uploadPixel(gl, 'RGB16I RGB_INTEGER SHORT', Int16Array.of(-5, 300, 1));
  assert.equal(evaluate(gl, CENTRE, 'isampler2D'), [-5, 300, 1, 1]);
});

test('floats are cut short into RGBA16F and rounded into other half floats, as on llvmpipe', () => {
  const gl = openForImages();
  const justUnderTwo = 2 - 2 ** -13;
  uploadPixel(gl, 'RGBA16F RGBA FLOAT', Float32Array.of(justUnderTwo, -1e6, 1.9 * 2 ** -24, Infinity));
  assert.equal(evaluate(gl, fetch(0, 0)), [2 - 2 ** -10, -65504, 2 ** -24, Infinity]);
  uploadPixel(gl, 'R16F RED FLOAT', Float32Array.of(justUnderTwo));
  assert.is(evaluate(gl, fetch(0, 0))[0], 2);
});

test('the pixel store picks a box from a pixel buffer', () => {
  const gl = openForImages();
  upload(
    gl,
    gl.PIXEL_UNPACK_BUFFER,
    Uint8Array.from({ length: 60 }, (_, index) => index),
  );
  const store = { ALIGNMENT: 4, ROW_LENGTH: 3, IMAGE_HEIGHT: 4, SKIP_PIXELS: 1, SKIP_ROWS: 2, SKIP_IMAGES: 1 };
  for (const [name, value] of Object.entries(store)) gl.pixelStorei(gl[`UNPACK_${name}`], value);
  texture(gl, gl.TEXTURE_3D);
  const from = (offset) => () =>
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8UI, 2, 2, 2, 0, gl.RED_INTEGER, gl.UNSIGNED_BYTE, offset);
  raises(gl, 'INVALID_OPERATION', from(14));
  from(13)();
  assert.is(evaluate(gl, 'texelFetch(image, ivec3(0), 0)', 'usampler3D')[0], 13 + 16 + 2 * 4 + 1);
  assert.is(evaluate(gl, 'texelFetch(image, ivec3(1), 0)', 'usampler3D')[0], 59);
});

test('a picture is converted from its colour space to unpackColorSpace', () => {
  const gl = openForImages();
  const uploaded = (colorSpace, ...color) => {
    const picture = { width: 1, height: 1, data: Uint8Array.of(...color, 0), colorSpace };
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    assert.equal([...picture.data], [...color, 0]);
    return sampleBytes(gl, fetch(0, 0)).slice(0, 3);
  };
  texture(gl);
  // The colours are Chromium's.
  assert.equal(uploaded('display-p3', 200, 100, 50), [215, 93, 31]);
  for (const name of ['display-p3', 'no such space']) gl.unpackColorSpace = name;
  assert.is(gl.unpackColorSpace, 'display-p3');
  assert.equal(uploaded(undefined, 255, 0, 0), [234, 51, 35]);
  assert.equal(uploaded('display-p3', 200, 100, 50), [200, 100, 50]);
});

test('a picture of floats keeps them where the texture can', () => {
  const gl = openForImages();
  const picture = { width: 1, height: 1, data: Float32Array.of(1.5, 0.2, 1 / 1024, 0.5) };
  texture(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8UI, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, picture);
  assert.equal([...evaluate(gl, fetch(0, 0), 'usampler2D')], [255, 51, 0, 128]);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, gl.RGBA, gl.FLOAT, picture);
  assert.equal([...evaluate(gl, fetch(0, 0))], [0.75, Math.fround(0.1), 1 / 2048, 0.5]);
});

test("a format that takes no picture raises Chromium's error", () => {
  const gl = openForImages();
  const picture = { width: 1, height: 1, data: new Uint8Array(4) };
  uploadPixel(gl, 'RGBA16UI RGBA_INTEGER UNSIGNED_SHORT', null);
  const tail = [gl.RGBA_INTEGER, gl.UNSIGNED_SHORT, picture];
  raises(gl, 'INVALID_VALUE', () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16UI, ...tail));
  raises(gl, 'INVALID_ENUM', () => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ...tail));
});

test('a picture is flipped and premultiplied on request, and is left as it was', () => {
  const gl = openForImages();
  const picture = { width: 1, height: 2, data: Uint8ClampedArray.of(200, 100, 0, 51, 1, 2, 3, 255) };
  texture(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  assert.equal(sampleBytes(gl, fetch(0, 0)), [200, 100, 0, 51]);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  for (const source of [picture, { ...picture, data: Buffer.from(picture.data.buffer) }]) {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
    assert.equal(sampleBytes(gl, fetch(0, 1)), [40, 20, 0, 51]);
    assert.is(picture.data[0], 200);
  }
  raises(gl, 'INVALID_VALUE', () =>
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, { ...picture, width: 2 }),
  );
  assert.throws(
    () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, 'a.png'),
    /Expected a canvas/,
  );
});

test('a canvas uploads top row first, and not premultiplied', () => {
  const canvas = createCanvas(1, 2);
  const other = canvas.getContext('webgl');
  other.enable(other.SCISSOR_TEST);
  other.scissor(0, 1, 1, 1);
  other.clearColor(0.2, 0, 0, 0.2);
  other.clear(other.COLOR_BUFFER_BIT);
  const gl = openForImages();
  texture(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
  assert.equal(sampleBytes(gl, fetch(0, 0)), [255, 0, 0, 51]);
  assert.equal(sampleBytes(gl, fetch(0, 1)), [0, 0, 0, 0]);
});

test('a cube map needs all its faces, and mipmaps when the filter does', () => {
  const gl = openForImages();
  texture(gl, gl.TEXTURE_CUBE_MAP);
  const look = (level) => sampleBytes(gl, `textureLod(image, vec3(0, -1, 0), ${level}.0)`, 'samplerCube');
  for (let face = 0; face < 6; face++) {
    assert.equal(look(0), INCOMPLETE);
    raises(gl, 'INVALID_OPERATION', () => gl.generateMipmap(gl.TEXTURE_CUBE_MAP));
    const data = Uint8Array.of(0, 0, 20 * face, 20 * face);
    gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.R8, 2, 2, 0, gl.RED, gl.UNSIGNED_BYTE, data);
  }
  gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  assert.equal(look(1), INCOMPLETE);
  gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
  assert.equal(look(1), [30, 0, 0, 255]);
});

test("a sampler object's filter decides completeness, and an extension can change it", () => {
  const gl = openForImages();
  uploadPixel(gl, 'R32F RED FLOAT', Float32Array.of(5));
  const sampler = gl.createSampler();
  gl.bindSampler(0, sampler);
  assert.is(evaluate(gl, CENTRE)[0], 0);
  gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  assert.is(evaluate(gl, CENTRE)[0], 5);
  gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl.LINEAR);
  assert.is(evaluate(gl, CENTRE)[0], 0);
  gl.getExtension('OES_texture_float_linear');
  assert.is(evaluate(gl, CENTRE)[0], 5);
  raises(gl, 'INVALID_ENUM', () => gl.samplerParameteri(sampler, gl.TEXTURE_BASE_LEVEL, 0));
});

test('WebGL 1 samples a texture of odd size only when it is clamped, and has floats only by extension', () => {
  const gl = createContext(1, 1);
  coverViewport(gl);
  link(
    gl,
    'attribute vec4 position; void main() { gl_Position = position; }',
    'uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }',
  );
  const drawn = () => (gl.drawArrays(gl.TRIANGLES, 0, 3), pixels(gl));
  const fill = () =>
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, 3, 1, 0, gl.LUMINANCE, gl.FLOAT, Float32Array.of(0, 0.2, 0));
  texture(gl);
  raises(gl, 'INVALID_ENUM', fill);
  gl.getExtension('OES_texture_float');
  fill();
  assert.equal(drawn(), INCOMPLETE);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
  assert.equal(drawn(), [51, 51, 51, 255]);
});

test("compressed blocks decode with llvmpipe's weights", () => {
  const gl = openForImages();
  const s3tc = gl.getExtension('WEBGL_compressed_texture_s3tc');
  const rgtc = gl.getExtension('EXT_texture_compression_rgtc');
  const block = (format, ...bytes) => {
    texture(gl);
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 4, 4, 0, Uint8Array.from(bytes));
    return [0, 1, 2, 3].map((x) => sampleBytes(gl, fetch(x, 0)));
  };
  const codes = [0b11100100, 0, 0, 0];
  const redToBlack = [0, 0xf8, 0, 0, ...codes];
  const blackToRed = [0, 0, 0, 0xf8, ...codes];
  const channel = (texels, index) => texels.map((texel) => texel[index]);
  assert.equal(channel(block(s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT, ...redToBlack), 0), [255, 0, 170, 85]);
  assert.equal(channel(block(s3tc.COMPRESSED_RGBA_S3TC_DXT1_EXT, ...blackToRed), 3), [255, 255, 255, 0]);
  const dxt3 = block(s3tc.COMPRESSED_RGBA_S3TC_DXT3_EXT, 0x21, 0xf0, 0, 0, 0, 0, 0, 0, ...blackToRed);
  assert.equal(
    [channel(dxt3, 0), channel(dxt3, 3)],
    [
      [0, 255, 84, 169],
      [17, 34, 0, 255],
    ],
  );
  // The codes of the first row are 1, 2, 6 and 7.
  const ramp = [0, 100, 0b10010001, 0b1111, 0, 0, 0, 0];
  assert.equal(channel(block(s3tc.COMPRESSED_RGBA_S3TC_DXT5_EXT, ...ramp, ...redToBlack), 3), [100, 19, 0, 255]);
  assert.equal(channel(block(rgtc.COMPRESSED_SIGNED_RED_RGTC1_EXT, ...ramp), 0).slice(2), [-255, 255]);
  texture(gl);
  gl.texStorage2D(gl.TEXTURE_2D, 1, s3tc.COMPRESSED_RGBA_S3TC_DXT1_EXT, 4, 4);
  assert.equal(sampleBytes(gl, CENTRE), block(s3tc.COMPRESSED_RGBA_S3TC_DXT1_EXT, ...new Uint8Array(8))[0]);
  block(rgtc.COMPRESSED_SIGNED_RED_RGTC1_EXT, ...ramp);
  const format = rgtc.COMPRESSED_SIGNED_RED_RGTC1_EXT;
  raises(gl, 'INVALID_VALUE', () => gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 8, 4, 0, new Uint8Array(8)));
  raises(gl, 'INVALID_OPERATION', () =>
    gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 1, 0, 3, 4, format, new Uint8Array(8)),
  );
});

test('the kind of sampler must fit a texture that has a base level, complete or not', () => {
  const gl = openForImages();
  const { DEPTH_STENCIL_TEXTURE_MODE_WEBGL: MODE, STENCIL_INDEX_WEBGL } = gl.getExtension('WEBGL_stencil_texturing');
  const lookUp = (sampler) => () => evaluate(gl, 'texture(image, vec2(0))', sampler);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  raises(gl, 'NO_ERROR', lookUp('usampler2D'));
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH24_STENCIL8, 2, 2);
  raises(gl, 'INVALID_OPERATION', lookUp('usampler2D'));
  gl.texParameteri(gl.TEXTURE_2D, MODE, STENCIL_INDEX_WEBGL);
  raises(gl, 'NO_ERROR', lookUp('usampler2D'));
  raises(gl, 'INVALID_OPERATION', lookUp('sampler2D'));
  raises(gl, 'INVALID_ENUM', () => gl.samplerParameteri(gl.createSampler(), MODE, STENCIL_INDEX_WEBGL));
});

test('a copy takes red as luminance, and leaves alone what lies outside the source', () => {
  const gl = openForImages(1, 1);
  gl.clearColor(0.2, 0.4, 0.6, 0.8);
  gl.clear(gl.COLOR_BUFFER_BIT);
  const copied = texture(gl);
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE_ALPHA, -1, 0, 2, 1, 0);
  assert.equal(
    [0, 1].map((x) => sampleBytes(gl, fetch(x, 0))),
    [
      [0, 0, 0, 0],
      [51, 51, 51, 204],
    ],
  );
  raises(gl, 'INVALID_OPERATION', () => gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8UI, 0, 0, 1, 1, 0));
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 0, 0, 1, 1, 0);
  framebuffer(gl);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, copied, 0);
  raises(gl, 'INVALID_OPERATION', () => gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1));
});

test('storage that does not fit leaves the texture as it was', () => {
  const gl = openForImages();
  texture(gl, gl.TEXTURE_2D_ARRAY);
  gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.R8, 1, 1, 1, 0, gl.RED, gl.UNSIGNED_BYTE, Uint8Array.of(9));
  raises(gl, 'OUT_OF_MEMORY', () => gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA32F, 16384, 16384, 2048));
  assert.is(sampleBytes(gl, 'texture(image, vec3(0))', 'sampler2DArray')[0], 9);
  assert.is(gl.getTexParameter(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_IMMUTABLE_FORMAT), false);
});

test.run();
