// Vertex formats: each type of component and way to fetch it, alignment, and matrices.

import {
  VertexBuffer,
  VertexFormat,
  type AttributeDefinition,
  type ComponentType,
  type Values,
} from '../../../../rasterizer/batch/index.ts';
import { COLORS, corners, POSITION, run, triangles, ZIGZAG, zigzag, type BatchCase, type BatchCases } from './kit.ts';

const INTEGERS = {
  i8: { array: Int8Array, type: 0x1400, bits: 8, signed: true },
  u8: { array: Uint8Array, type: 0x1401, bits: 8, signed: false },
  i16: { array: Int16Array, type: 0x1402, bits: 16, signed: true },
  u16: { array: Uint16Array, type: 0x1403, bits: 16, signed: false },
  i32: { array: Int32Array, type: 0x1404, bits: 32, signed: true },
  u32: { array: Uint32Array, type: 0x1405, bits: 32, signed: false },
};

const PACKED = { i10_10_10_2: { type: 0x8d9f, signed: true }, u10_10_10_2: { type: 0x8368, signed: false } };

/** Draws the zigzag with one more attribute, which lies after an odd byte so that it has to be aligned. */
function drawWith(name: string, definition: AttributeDefinition, values: Values): BatchCase['draw'] {
  const format = new VertexFormat({ odd: { type: 'u8' }, [name]: definition, position: { type: 'f32', size: 2 } });
  return (shader) =>
    triangles({ vertices: VertexBuffer.from(format, { position: ZIGZAG, [name]: values }) }).draw(shader);
}

/** Stores each colour as sixteenths, from -8 if the type is signed. */
function sixteenths(type: ComponentType, signed: boolean, fetch: 'float' | 'integer', size: number): BatchCase {
  const bias = signed ? 8 : 0;
  const values = COLORS.map((color) => [...color.slice(0, 3).map((level) => level * 16 - bias), 1].slice(0, size));
  return {
    declare: `in ${fetch === 'float' ? '' : signed ? 'i' : 'u'}vec4 level;`,
    main: `color = vec4((vec3(level.rgb) + ${bias}.0) / 16.0, level.a);`,
    draw: drawWith('level', { type, size, fetch }, values),
    raw: [corners()],
    uploads: 1,
    needsFullWebGL2: fetch === 'float' && !/8|16/.test(type),
  };
}

const cases: BatchCases = {};

for (const [type, { array, type: glType, bits, signed }] of Object.entries(INTEGERS) as [
  ComponentType,
  typeof INTEGERS.u8,
][]) {
  const one = 0xffffffff >>> (32 - bits + Number(signed));
  const data = new array(COLORS.flat().map((level) => Math.round(level * one)));
  cases[`format-${type}-as-float`] = sixteenths(type, signed, 'float', 3);
  cases[`format-${type}-as-integer`] = sixteenths(type, signed, 'integer', 3);
  cases[`format-${type}-normalized`] = {
    draw: drawWith('tint', { type, size: 4, fetch: 'normalized' }, COLORS),
    raw: [corners(undefined, { tint: { data, size: 4, type: glType, normalized: true } })],
    uploads: 1,
    needsFullWebGL2: bits === 32,
  };
}

for (const [type, { type: glType, signed }] of Object.entries(PACKED) as [ComponentType, typeof PACKED.u10_10_10_2][]) {
  const [one, alpha] = signed ? [511, 1] : [1023, 3];
  const data = Uint32Array.from(COLORS, (color) => {
    const [r, g, b] = color.map((level) => Math.round(level * one));
    return r | (g << 10) | (b << 20) | (alpha << 30);
  });
  const name = `format-${type.replaceAll('_', '-')}`;
  cases[`${name}-as-float`] = sixteenths(type, signed, 'float', 4);
  cases[`${name}-normalized`] = {
    draw: drawWith('tint', { type, fetch: 'normalized' }, COLORS),
    raw: [corners(undefined, { tint: { data, size: 4, type: glType, normalized: true } })],
    uploads: 1,
    needsFullWebGL2: true,
  };
}

export const formats: BatchCases = {
  ...cases,
  'format-f32': { draw: (shader) => triangles().draw(shader), raw: [corners()], uploads: 1 },
  'format-matrix-of-floats': {
    declare: 'in mat4 model;',
    main: 'place = (model * vec4(place, 0.0, 1.0)).xy;',
    draw(shader) {
      const format = new VertexFormat({ model: { type: 'f32', size: 4, columns: 4 } });
      const model = [-0.5, 0.5].map((y) => [0.5, 0, 0, 0, 0.25, 1, 0, 0, 0, 0, 1, 0, 0.125, y, 0, 1]);
      triangles({ vertices: zigzag(), instances: VertexBuffer.from(format, { model }) }).draw(shader);
    },
    raw: [-0.5, 0.5].map((up) =>
      corners(undefined, { position: ZIGZAG.map(([x, y]) => [x / 2 + y / 4 + 0.125, y + up]) }),
    ),
    uploads: 2,
  },
  'format-matrix-with-padded-columns': {
    declare: 'in mat2x3 halves;',
    main: 'color = vec4(halves * vec2(0.25, 0.0625), 1.0);',
    draw(shader) {
      const format = new VertexFormat({ halves: { type: 'u8', size: 3, columns: 2 } });
      const halves = run(0, 12).map((at) => {
        const levels = COLORS[at].slice(0, 3).map((level) => level * 16);
        return [...levels.map((level) => level >> 2), ...levels.map((level) => level & 3)];
      });
      const vertices = [VertexBuffer.from(POSITION, { position: ZIGZAG }), VertexBuffer.from(format, { halves })];
      triangles({ vertices }).draw(shader);
    },
    raw: [corners()],
    uploads: 2,
  },
};
