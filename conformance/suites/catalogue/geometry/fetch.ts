// Vertex fetch: formats, layouts, constants, divisors and vertex array objects.

import {
  INTEGER_TYPES,
  isFloat,
  isPacked,
  randomComponents,
  setAttribute,
  TYPE_NAMES,
  COMPONENT_TYPES,
  type AttributeArray,
  type ComponentType,
} from '../../kit/attributes.ts';
import { paletteColor, parsePoints, type Style } from '../../kit/painter.ts';
import { LOCATIONS } from '../../kit/program.ts';
import { Random, times } from '../../kit/random.ts';
import { each, group, rows, type Paint } from '../case.ts';
import { cells, FIGURE, TRIANGLE } from '../shapes.ts';

const SWATCHES = cells(8, 8, (x, y) => [[x, y]]);

/** One point for each value of the attribute `extra`, in the colour that `shown` makes of it. */
function swatches(
  type: ComponentType,
  size: number,
  layout: Partial<AttributeArray>,
  input: string,
  ...shown: string[]
): Paint {
  return ({ draw }) => {
    const random = new Random(size);
    const values = SWATCHES.map(() => randomComponents(random, type, size));
    const attributes = { [LOCATIONS.extra]: { values, type, ...layout } };
    // Each further expression is drawn smaller, inside the one before.
    shown.forEach((color, n) =>
      draw('POINTS', SWATCHES, {
        attributes,
        size: 8 - 4 * n,
        flat: true,
        inputs: `in ${input} extra;`,
        vertex: `color = ${color};`,
      }),
    );
  };
}

/** Folds [-1, 1] into the range of colours, and keeps 0 and 1 apart from ties. */
const SIGNED = 'extra * 0.4 + 0.6';
/** Fine enough to tell c / 32767 from (2c + 1) / 65535. */
const MAGNIFIED = 'fract(extra * 256.0 + 0.3)';

/** Components that reach the shader with the values they are stored with. */
function asStored(type: ComponentType): Paint {
  if (isFloat(type)) return swatches(type, 4, {}, 'vec4', SIGNED, MAGNIFIED);
  const limit = `${COMPONENT_TYPES[type].range[1] + 1}.0`;
  const limits = `vec4(vec3(${limit}), ${isPacked(type) ? '4.0' : limit})`;
  return swatches(type, 4, {}, 'vec4', `extra / ${limits} * 0.4 + 0.6`, 'fract(extra / 256.0)');
}

const LAYOUTS: Record<string, [ComponentType, size: number, Partial<AttributeArray>]> = {
  'one-component': ['FLOAT', 1, {}],
  'two-components': ['SHORT', 2, { normalized: true }],
  'three-components': ['UNSIGNED_BYTE', 3, { normalized: true }],
  'three-half-floats': ['HALF_FLOAT', 3, {}],
  'stride-and-offset': ['FLOAT', 3, { gap: 2, skip: 5 }],
  'odd-stride-and-offset': ['BYTE', 4, { normalized: true, gap: 3, skip: 1 }],
  'largest-stride': ['UNSIGNED_BYTE', 2, { normalized: true, gap: 253 }],
  'floats-ignore-normalized': ['FLOAT', 4, { normalized: true }],
};

const SMALL_TRIANGLE = '2,2 15,4 6,15';
const SHOW_IDS = 'color.rgb = vec3(gl_VertexID % 4, gl_VertexID / 4, gl_InstanceID) / 3.0;';

/** Sixteen instances on a grid, whose colours advance once in `divisor` instances. */
function instanceGrid(divisor: number, style: Style = {}): Paint {
  const attributes = {
    [LOCATIONS.tint]: { values: times(Math.ceil(16 / divisor), paletteColor), divisor },
    [LOCATIONS.extra]: { values: cells(4, 0.5, (x, y) => [[x - 0.25, y - 0.25]]), divisor: 1 },
  };
  return ({ draw }) =>
    draw('TRIANGLES', `0,0 ${SMALL_TRIANGLE}`, {
      first: 1,
      instances: 16,
      attributes,
      inputs: 'in vec2 extra;',
      vertex: 'gl_Position.xy += extra;',
      ...style,
    });
}

/** One point for each instance, coloured by an attribute that has a divisor. */
function instanceSwatches(type: ComponentType): Paint {
  return ({ draw }) => {
    const random = new Random(4);
    const values = times(64, () => randomComponents(random, type, 4));
    const normalized = type !== 'UNSIGNED_INT';
    draw('POINTS', '4,4', {
      instances: values.length,
      attributes: { [LOCATIONS.extra]: { values, type, normalized, divisor: 1 } },
      size: 8,
      flat: true,
      inputs: 'in vec4 extra;',
      vertex: `gl_Position.xy += vec2(gl_InstanceID % 8, gl_InstanceID / 8) / 4.0;
        color = ${normalized ? 'fract(extra * 100.0 + 0.3)' : 'extra / 4294967296.0'};`,
    });
  };
}

export const fetch = group(
  'fetch',
  each('*', TYPE_NAMES, asStored),
  each(
    'normalized-*',
    TYPE_NAMES.filter((type) => !isFloat(type)),
    (type) => swatches(type, 4, { normalized: true }, 'vec4', SIGNED, MAGNIFIED),
  ),
  each('integer-*', INTEGER_TYPES, (type) =>
    swatches(
      type,
      3,
      { integer: true },
      type.startsWith('UNSIGNED') ? 'uvec4' : 'ivec4',
      'vec4(ivec4(extra) & 255) / vec4(255, 255, 255, 1)',
      'vec4(ivec4(extra >> ivec4(8, 16, 24, 0)) & 255) / vec4(255, 255, 255, 1)',
    ),
  ),
  rows('*', LAYOUTS, ([type, size, layout]) => swatches(type, size, layout, 'vec4', SIGNED)),
  each('per-instance-*', TYPE_NAMES, instanceSwatches),
  each('divisor-*', [1, 3, 100], instanceGrid),
  {
    'divisor-with-indices': instanceGrid(2, { indices: [0, 3, 1, 2] }),
    'divisor-without-instancing': instanceGrid(1, { instances: undefined }),
    'vertex-id-counts-from-first': ({ draw }) => draw('POINTS', FIGURE, { first: 2, size: 7, vertex: SHOW_IDS }),
    'vertex-id-is-the-index': ({ draw }) =>
      draw('POINTS', FIGURE, {
        indices: [8, 1, 5, 3],
        instances: 3,
        vertex: `${SHOW_IDS} gl_PointSize = float(12 - 4 * gl_InstanceID);`,
      }),
    'no-arrays': ({ draw }) =>
      draw('TRIANGLE_STRIP', FIGURE, {
        color: paletteColor(1),
        attributes: { [LOCATIONS.position]: { constant: [-0.8, -0.5] } },
        vertex: 'gl_Position.xy += vec2(float(gl_VertexID) * 0.2, gl_VertexID % 2);',
      }),
    constants: ({ gl, draw }) => {
      draw('POINTS', '32,32', { size: 60, color: paletteColor(3) });
      const setters = [
        (): void => gl.vertexAttrib3f(LOCATIONS.tint, 0.2, 0.4, 0.8),
        (): void => gl.vertexAttrib2f(LOCATIONS.tint, 0.2, 0.8),
        (): void => gl.vertexAttrib1f(LOCATIONS.tint, 0.8),
        (): void => gl.vertexAttrib4fv(LOCATIONS.tint, [0.6, 0.2, 1, 0.8]),
      ];
      setters.forEach((setColor, n) => {
        setColor();
        gl.vertexAttrib1f(LOCATIONS.size, 48 - 12 * n);
        gl.drawArrays(gl.POINTS, 0, 1);
      });
    },
    'integer-constants': ({ gl, draw }) => {
      gl.vertexAttribI4i(4, -51, 0x7fffff33, 7, 0);
      gl.vertexAttribI4ui(5, 0xcc000000, 1, 2, 255);
      draw('TRIANGLES', TRIANGLE, {
        inputs: 'layout(location = 4) in ivec4 a; layout(location = 5) in uvec4 b;',
        vertex: 'color = vec4(-a.x, a.y & 255, b.x >> 24, b.w) / 255.0;',
      });
    },
    'matrix-for-each-instance': ({ draw }) => {
      const columns = ['0.5,0,0 0,0.5,0 -0.25,0.1,0', '0,0.5,0 -0.5,0,0 0.1,0.4,0', '-0.5,-0.5,1 0.5,-0.4,1 0,0.5,1'];
      const attributes = columns.map((column, n) => [4 + n, { values: parsePoints(column), divisor: 1 }]);
      draw('TRIANGLES', TRIANGLE, {
        instances: 3,
        attributes: Object.fromEntries(attributes),
        inputs: 'layout(location = 4) in mat3 place;',
        vertex: 'gl_Position.xyw = place * position.xyw;',
      });
    },
    interleaved: ({ gl, draw }) => {
      draw('POINTS', '58,58', { size: 4 });
      const vertices = new Int16Array([
        -28000, -26000, 0x20ff, -256, 29000, -20000, -224, -256, -9000, 30000, 0x4000, -1,
      ]);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
      gl.vertexAttribPointer(LOCATIONS.position, 2, gl.SHORT, true, 8, 0);
      gl.vertexAttribPointer(LOCATIONS.tint, 4, gl.UNSIGNED_BYTE, true, 8, 4);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    },
    'buffer-rewritten-between-draws': ({ gl, draw }) => {
      draw('TRIANGLES', SMALL_TRIANGLE);
      setAttribute(gl, LOCATIONS.position, { values: parsePoints('-0.9,0 0,0.1 -0.5,0.9') });
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Float32Array([0.9, -0.8]));
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    },
    'vertex-array-objects': ({ gl, draw }) => {
      const arrays = [
        [0, 1, 2],
        [0, 5, 6],
      ].map((indices, n) => {
        const array = gl.createVertexArray();
        gl.bindVertexArray(array);
        draw('TRIANGLES', n === 0 ? FIGURE : '36,28 0,0 0,0 0,0 0,0 61,35 44,60', {
          indices,
          count: 0,
        });
        return array;
      });
      for (const array of arrays) {
        gl.bindVertexArray(array);
        gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0);
      }
    },
  },
);
