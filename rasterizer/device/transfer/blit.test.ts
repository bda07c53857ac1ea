import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { DEFAULT_RULES } from '../../core/descriptions/rules.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { readTexel, writeTexel } from '../../core/formats/texels.ts';
import { Device } from '../index.ts';

const device = new Device({ rules: DEFAULT_RULES, threads: 1 });

function forEachTexel(image, visit) {
  for (let z = 0; z < image.depth; z++) {
    for (let y = 0; y < image.height; y++) {
      for (let x = 0; x < image.width; x++)
        visit(z * image.slicePitch + y * image.rowPitch + x * image.format.bytes, x, y, z);
    }
  }
}

function filled(format, size, colorAt) {
  const image = device.createImage(FORMATS[format], size[0], size[1], { depth: size[2], samples: size[3] });
  forEachTexel(image, (at, ...place) => {
    for (let sample = 0; sample < image.samples; sample++) {
      writeTexel(image.format, device.write(image), at + sample * image.samplePitch, colorAt(...place, sample));
    }
  });
  return image;
}

function texelsOf(image, channels = 1) {
  const values = [];
  forEachTexel(image, (at) => values.push(...readTexel(image.format, device.read(image), at).slice(0, channels)));
  return values;
}

function blit(source, destination, [x0, y0, x1, y1], to = [x0, y0, x1, y1], more = {}) {
  device.blit({
    source: { image: source, layer: 0 },
    destination: { image: destination, layer: 0 },
    from: { x0, y0, x1, y1 },
    to: { x0: to[0], y0: to[1], x1: to[2], y1: to[3] },
    ...{ scissor: null, linear: false, aspect: 'color', ...more },
  });
}

test('each pixel takes the texel under its centre, or stays if there is none', () => {
  const source = filled('R16UI', [7, 5], (x, y) => [1 + x + 10 * y]);
  // With odd lengths in the destination and in the source, no centre lies between two texels.
  const span = fc.tuple(fc.integer({ min: -4, max: 9 }), fc.constantFrom(-9, -3, 1, 3, 5, 9));
  const agrees = (spans) => {
    const [from, to] = [0, 2].map((i) => [
      spans[i][0],
      spans[i + 1][0],
      spans[i][0] + spans[i][1],
      spans[i + 1][0] + spans[i + 1][1],
    ]);
    const destination = filled('R16UI', [9, 8], () => [0]);
    blit(source, destination, from, to);
    const expected = [];
    forEachTexel(destination, (_, ...pixel) => {
      const shares = [0, 1].map((axis) => (pixel[axis] + 0.5 - to[axis]) / (to[axis + 2] - to[axis]));
      const [u, v] = shares.map((share, axis) => Math.floor(from[axis] + share * (from[axis + 2] - from[axis])));
      const isWritten = shares.every((share) => share > 0 && share < 1) && u >= 0 && u < 7 && v >= 0 && v < 5;
      expected.push(isWritten ? 1 + u + 10 * v : 0);
    });
    assert.equal(texelsOf(destination), expected);
  };
  fc.assert(fc.property(fc.tuple(span, span, span, span), agrees), { seed: 1, numRuns: 400 });
  assert.is(device.statistics().samplesPassed, 0);
});

test('a rectangle as large as integers allow still maps pixel to pixel', () => {
  const [source, destination] = [filled('R8UI', [4, 1], (x) => [x + 1]), filled('R32UI', [4, 1], () => [0])];
  blit(source, destination, [0, 0, 2 ** 31 - 2, 1], [1, 0, 2 ** 31 - 1, 1]);
  assert.equal(texelsOf(destination), [0, 1, 2, 3]);
});

test('depth and stencil are copied apart', () => {
  for (const format of ['DEPTH24_STENCIL8', 'DEPTH32F_STENCIL8']) {
    for (const [aspect, expected] of Object.entries({ depth: [1, 9], stencil: [0, 200], 'depth-stencil': [1, 200] })) {
      const destination = filled(format, [1, 1], () => [0, 9]);
      blit(
        filled(format, [1, 1], () => [1, 200]),
        destination,
        [0, 0, 1, 1],
        undefined,
        { aspect },
      );
      assert.equal(texelsOf(destination, 2), expected);
    }
  }
});

test('a resolve averages floats inside its rectangle, and takes the first of integers', () => {
  for (const [format, offset] of [
    ['R32F', 3],
    ['R16F', 3],
    ['R8I', 0],
  ]) {
    const destination = filled(format, [4, 2], () => [-1]);
    blit(
      filled(format, [4, 2, 1, 4], (x, y, z, sample) => [10 * x + 2 * sample]),
      destination,
      [1, 1, 3, 2],
    );
    assert.equal(texelsOf(destination), [-1, -1, -1, -1, -1, 10 + offset, 20 + offset, -1]);
  }
});

test('a mip level averages slices, and keeps layers apart', () => {
  const source = filled('R32F', [4, 2, 2], (x, y, z) => [x + 10 * y + 100 * z]);
  for (const [depth, expected] of [
    [1, [55.5, 57.5]],
    [2, [5.5, 7.5, 105.5, 107.5]],
  ]) {
    const level = device.createImage(FORMATS.R32F, 2, 1, { depth });
    device.generateLevel(source, level);
    assert.equal(texelsOf(level), expected);
  }
});

test.run();
