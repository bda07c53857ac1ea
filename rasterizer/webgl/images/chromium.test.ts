// Compressed formats, mirroring once and stencil lookups, against Chromium on llvmpipe and on SwiftShader.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { GL } from '../../core/formats/enums.ts';
import { createCanvas } from '../../index.ts';
import { capturingWarnings } from '../fixtures/helpers.mjs';
import { openDriver } from '../fixtures/in-chromium.mjs';
import { lookUp } from '../fixtures/lookups.mjs';
import { randomBlocks, randomBytes } from '../fixtures/random-blocks.mjs';
import { compressedLength } from './compression/blocks.ts';
import { COMPRESSIONS } from './compression/formats.ts';

const FORMATS = COMPRESSIONS.flatMap(({ formats, rules }) =>
  formats.map(([name, id, kind]) => ({ name, id, kind, rules })),
);

let llvmpipe, swiftShader;
test.after(() => Promise.all([llvmpipe?.close(), swiftShader?.close()]));
const onLlvmpipe = async (...args) => (llvmpipe ??= await openDriver('llvmpipe')).run(...args);
const onSwiftShader = async (...args) => (swiftShader ??= await openDriver('SwiftShader')).run(...args);
function onExactGl(action, given) {
  let result;
  capturingWarnings(() => (result = action(createCanvas(1, 1), given)));
  return result;
}

const filters = (min, mag = min) => ({ TEXTURE_MIN_FILTER: min, TEXTURE_MAG_FILTER: mag });
const differences = (ours, theirs) => [...ours.keys()].filter((at) => !Object.is(ours[at], theirs[at]));

/** The names of the cases, and the lookups, whose pictures differ from llvmpipe's in any bit. */
async function unequalPictures(cases) {
  const [ours, theirs] = [onExactGl(lookUp, cases), await onLlvmpipe(lookUp, cases)];
  return cases.flatMap(({ texture, lookups }, at) =>
    lookups.flatMap(({ expression, parameters }, index) => {
      assert.ok(new Set(theirs[at][index]).size > 4, `${texture.format}: ${expression} gives a flat picture`);
      const { length } = differences(ours[at][index], theirs[at][index]);
      return length === 0 ? [] : [`${texture.format} ${expression} ${Object.values(parameters)}: ${length} values`];
    }),
  );
}

function fetchEach(format, { width, height }, blocks, side, cell) {
  const size = [side * width, side * height];
  const lookup = { parameters: filters('NEAREST'), sampler: 'sampler2D', expression: 'texelFetch(image, at, 0)' };
  return [
    {
      texture: { target: 'TEXTURE_2D', format, size, levels: blocks === null ? [] : [blocks] },
      lookups: [{ ...lookup, size, cell }],
    },
  ];
}

/** The specification makes such a block illegal, and llvmpipe does not look at those bits. */
const lacksReservedBits = (block) => block[0] === 0xfc && (block[1] & 3) === 1 && (block[1] & 12) !== 12;

for (const { name, id, kind } of FORMATS) {
  test(`4,096 random blocks of ${name} decode as on llvmpipe`, async () => {
    const blocks = randomBlocks(name, kind, 64 * 64, id);
    const cases = fetchEach(name, kind, blocks, 64, [kind.width, kind.height]);
    const [[[ours]], [[theirs]]] = [onExactGl(lookUp, cases), await onLlvmpipe(lookUp, cases)];
    assert.ok(new Set(theirs).size > 1500, 'too few blocks are legal');
    const blockAt = (index) => blocks.subarray(index * kind.bytes, (index + 1) * kind.bytes);
    const isExcused = (index) => name.includes('ASTC') && lacksReservedBits(blockAt(index));
    assert.equal(
      differences(ours, theirs).filter((index) => !isExcused(index)),
      [],
    );
  });
}

test('a void-extent block without its reserved bits has the error colour, as on SwiftShader', async () => {
  const { name, kind } = FORMATS.find((format) => format.name.includes('ASTC'));
  for (const reserved of [0, 1, 2]) {
    const block = Uint8Array.of(0xfc, 0xf1 | (reserved << 2), ...Array(6).fill(255), ...Array(8).fill(64));
    const cases = fetchEach(name, kind, block, 1);
    const ours = onExactGl(lookUp, cases);
    assert.equal([...ours[0][0].subarray(0, 4)], [1, 0, 1, 1]);
    assert.equal(ours, await onSwiftShader(lookUp, cases));
  }
});

const TARGETS = {
  TEXTURE_2D: { size: [40, 24], sampler: 'sampler2D', place: 'place * 1.75 - 0.25' },
  // Over two edges and no corner, where the last bit of llvmpipe's result depends on the width of its vectors.
  TEXTURE_CUBE_MAP: { size: [16, 16], sampler: 'samplerCube', place: 'vec3(place.x * 4.0 - 2.0, place.y - 0.5, 1)' },
  TEXTURE_2D_ARRAY: { size: [24, 16, 3], sampler: 'sampler2DArray', place: 'vec3(place * 1.5, at.x / 8)' },
  TEXTURE_3D: { size: [16, 24, 4], sampler: 'sampler3D', place: 'vec3(place * 1.5, place.x)' },
};

function mipmapped({ name, id, kind }, target) {
  const { size } = TARGETS[target];
  const levels = [0, 1, 2].map((level) => {
    const layers = target === 'TEXTURE_CUBE_MAP' ? 6 : (size[2] ?? 1) >> (target === 'TEXTURE_3D' ? level : 0);
    const length = compressedLength(kind, { width: size[0] >> level, height: size[1] >> level, depth: layers });
    // The last six of every 16 ASTC blocks are legal.
    const blocks = randomBlocks(name, kind, (16 * length) / kind.bytes, id + level);
    return blocks.filter((_, at) => Math.floor(at / kind.bytes) % 16 === 15);
  });
  return { target, format: name, size, levels };
}

for (const [target, { sampler, place }] of Object.entries(TARGETS)) {
  test(`every compressed format of a ${target} is filtered as on llvmpipe`, async () => {
    const isVolume = TARGETS[target].size.length === 3;
    const formats = FORMATS.filter(({ rules }) => !isVolume || rules.volumeTargets.includes(GL[target]));
    const lookups = [
      { parameters: filters('LINEAR'), size: [64, 64] },
      { parameters: filters('LINEAR_MIPMAP_LINEAR', 'LINEAR'), size: [24, 16] },
    ].map((lookup) => ({ ...lookup, sampler, expression: `texture(image, ${place})` }));
    assert.equal(await unequalPictures(formats.map((format) => ({ texture: mipmapped(format, target), lookups }))), []);
  });
}

function plainTexture(target, format, pixels, size, toArray = (bytes) => bytes) {
  const levels = [0, 1, 2].map((level) => {
    const texels = size.reduce((count, side) => count * Math.max(side >> level, 1), 1);
    return toArray(randomBytes(4 * texels, level));
  });
  return { target, format, size, pixels, levels };
}

test('MIRROR_CLAMP_TO_EDGE_EXT wraps as on llvmpipe, with every filter', async () => {
  const MIRROR = 'MIRROR_CLAMP_TO_EDGE_EXT';
  const lookupsOf = (sampler, place, offset) =>
    [
      filters('NEAREST'),
      filters('LINEAR'),
      filters('NEAREST_MIPMAP_LINEAR', 'LINEAR'),
      filters('LINEAR_MIPMAP_NEAREST', 'NEAREST'),
      { ...filters('LINEAR_MIPMAP_LINEAR', 'LINEAR'), TEXTURE_WRAP_T: 'REPEAT' },
      { ...filters('LINEAR_MIPMAP_LINEAR', 'LINEAR'), TEXTURE_MAX_ANISOTROPY_EXT: 4 },
    ].flatMap((own) =>
      [`texture(image, ${place})`, `textureOffset(image, ${place}, ${offset})`].map((expression) => ({
        parameters: { TEXTURE_WRAP_S: MIRROR, TEXTURE_WRAP_T: MIRROR, TEXTURE_WRAP_R: MIRROR, ...own },
        sampler,
        expression,
        size: [32, 32],
      })),
    );
  const flat = lookupsOf('sampler2D', '(place * 3.0 - 1.5) * (0.5 + place.yx)', 'ivec2(-3, 2)');
  const toFloats = (bytes) => Float32Array.from(bytes, (byte) => byte / 7);
  const cases = [
    { texture: plainTexture('TEXTURE_2D', 'RGBA8', ['RGBA', 'UNSIGNED_BYTE'], [16, 11]), lookups: flat },
    { texture: plainTexture('TEXTURE_2D', 'RGBA32F', ['RGBA', 'FLOAT'], [13, 8], toFloats), lookups: flat },
    {
      texture: plainTexture('TEXTURE_3D', 'RGBA8', ['RGBA', 'UNSIGNED_BYTE'], [8, 5, 6]),
      lookups: lookupsOf('sampler3D', 'vec3(place * 3.0 - 1.5, place.x - place.y)', 'ivec3(1, -2, 3)').slice(0, -2),
    },
  ];
  assert.equal(await unequalPictures(cases), []);
});

test('the stencil of a texture is looked up as on llvmpipe', async () => {
  const toWords = (bytes) => new Uint32Array(bytes.buffer);
  const lookups = ['texelFetch(image, at / 4, 1)', 'texture(image, place * 5.0)'].map((expression) => ({
    parameters: {
      ...filters('NEAREST_MIPMAP_NEAREST', 'NEAREST'),
      DEPTH_STENCIL_TEXTURE_MODE_WEBGL: 'STENCIL_INDEX_WEBGL',
    },
    sampler: 'usampler2D',
    expression,
    size: [32, 24],
  }));
  const cases = [
    plainTexture('TEXTURE_2D', 'DEPTH24_STENCIL8', ['DEPTH_STENCIL', 'UNSIGNED_INT_24_8'], [16, 12], toWords),
  ].map((texture) => ({ texture, lookups }));
  assert.equal(await unequalPictures(cases), []);
});

test('new storage holds what it holds in Chromium', async () => {
  const cases = FORMATS.map(({ name, kind }) => fetchEach(name, kind, null, 4)[0]);
  const [ours, theirs] = [onExactGl(lookUp, cases), await onLlvmpipe(lookUp, cases)];
  const corners = (pictures) => pictures.map(([picture], at) => `${FORMATS[at].name} ${picture.subarray(0, 4)}`);
  assert.equal(corners(ours), corners(theirs));
});

/** The error of each of many calls. */
function tryCalls(canvas, { version, formats }) {
  const gl = canvas.getContext(version === 1 ? 'webgl' : 'webgl2');
  for (const name of gl.getSupportedExtensions()) if (name.includes('compress')) gl.getExtension(name);
  const errors = {};
  for (const { name, id, width, height, bytes } of formats) {
    const blocks = (across, up, layers = 1) =>
      new Uint8Array(Math.ceil(across / width) * Math.ceil(up / height) * layers * bytes);
    const note = (what, action) => {
      action();
      errors[`${name}: ${what}`] = gl.getError();
    };
    const fresh = (target) => (gl.bindTexture(target, gl.createTexture()), target);
    for (const [level, across, up] of [
      [0, 8, 8],
      [0, 7, 4],
      [0, 0, 0],
      [1, 2, 2],
      [1, 6, 2],
      [1, 3, 4],
      [2, 1, 1],
    ]) {
      note(`level ${level} of ${across}x${up}`, () =>
        gl.compressedTexImage2D(fresh(gl.TEXTURE_2D), level, id, across, up, 0, blocks(across, up)),
      );
    }
    note('too few bytes', () => gl.compressedTexImage2D(gl.TEXTURE_2D, 0, id, 16, 16, 0, blocks(4, 4)));
    note('a border', () => gl.compressedTexImage2D(gl.TEXTURE_2D, 0, id, 4, 4, 1, blocks(4, 4)));
    gl.compressedTexImage2D(fresh(gl.TEXTURE_2D), 0, id, 28, 28, 0, blocks(28, 28));
    const boxes = [
      [0, 0, 28, 28],
      [width, height, width, height],
      [1, 0, width, height],
      [0, 0, width - 1, height],
    ];
    for (const box of [
      ...boxes,
      [width, height, 28 - width, 28 - height],
      [0, 0, 0, 0],
      [width, 0, 7 * width, height],
    ]) {
      note(`the box ${box}`, () => gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, ...box, id, blocks(box[2], box[3])));
    }
    note('mipmaps', () => gl.generateMipmap(gl.TEXTURE_2D));
    note('a copy', () => gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1));
    note('pixels', () => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(64)));
    if (version === 1) continue;
    for (const side of [8, 7])
      note(`storage of ${side}`, () => gl.texStorage2D(fresh(gl.TEXTURE_2D), 3, id, side, side));
    for (const target of ['TEXTURE_2D_ARRAY', 'TEXTURE_3D']) {
      note(`storage of a ${target}`, () => gl.texStorage3D(fresh(gl[target]), 2, id, 8, 8, 3));
      note(target, () => gl.compressedTexImage3D(fresh(gl[target]), 0, id, 8, 8, 3, 0, blocks(8, 8, 3)));
      note(`part of a ${target}`, () =>
        gl.compressedTexSubImage3D(gl[target], 0, 0, 0, 1, 8, 8, 2, id, blocks(8, 8, 2)),
      );
    }
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
    gl.bufferData(gl.PIXEL_UNPACK_BUFFER, bytes + 4, gl.STATIC_DRAW);
    for (const [size, offset] of [
      [bytes, 4],
      [bytes, 8],
      [bytes + 4, 0],
    ]) {
      note(`${size} bytes of a buffer at ${offset}`, () =>
        gl.compressedTexImage2D(fresh(gl.TEXTURE_2D), 0, id, 4, 4, 0, size, offset),
      );
    }
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  }
  return errors;
}

for (const version of [1, 2]) {
  test(`WebGL ${version} refuses the calls that Chromium refuses on SwiftShader`, async () => {
    const formats = FORMATS.map(({ name, id, kind: { width, height, bytes } }) => ({ name, id, width, height, bytes }));
    const [ours, theirs] = [
      onExactGl(tryCalls, { version, formats }),
      await onSwiftShader(tryCalls, { version, formats }),
    ];
    const unequal = Object.keys(theirs).filter((call) => ours[call] !== theirs[call]);
    assert.equal(
      unequal.map((call) => `${call}: ${ours[call]} for ${theirs[call]}`),
      [],
    );
  });
}

test.run();
