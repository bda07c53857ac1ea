// The faults that must be caught in the scenes of examples/libraries/, on a driver that differs from exact-gl in many
// pixels that are allowed.
import { type Change, editingShaders } from './subjects.ts';

export interface RealFault {
  name: string;
  /** The scene that is tried first. */
  scene: string;
  /** Absent for one of the catalogue's faults, which has the same name. */
  changes?: Record<string, Change>;
}

/** Changes an enum wherever a method is given it. */
const swapping = (
  from: keyof WebGL2RenderingContext,
  to: keyof WebGL2RenderingContext,
  ...methods: string[]
): Record<string, Change> =>
  Object.fromEntries(
    methods.map((method): [string, Change] => [
      method,
      (args, gl) => args.map((value) => (value === gl[from] ? gl[to] : value)),
    ]),
  );

const OWN: [name: string, scene: string, changes: Record<string, Change>][] = [
  ['everything is a pixel to the right', 'three-minimal', { viewport: ([x, ...rest]) => [Number(x) + 1, ...rest] }],
  ['polygon offset is lost', 'three-decals', { polygonOffset: () => undefined }],
  [
    'ONE_MINUS_SRC_ALPHA acts as ONE',
    'pixi-landscape',
    swapping('ONE_MINUS_SRC_ALPHA', 'ONE', 'blendFunc', 'blendFuncSeparate'),
  ],
  [
    'the mip level is one too high',
    'twgl-materials',
    editingShaders(/\b(texture\(\w+, (?:[^()]|\([^()]*\))+)\)/g, '$1, 1.0)'),
  ],
  ['pow() adds 2% to its exponent', 'three-instancing', editingShaders(/\bpow\( ?([\w.]+),/g, 'pow($1, 1.02 *')],
  ['normalize() does nothing', 'three-decals', editingShaders(/\bnormalize\b/g, '')],
  ['sin() is cos()', 'luma-flower', editingShaders(/\bsin\(/g, 'cos(')],
  ['LINEAR acts as NEAREST', 'twgl-materials', swapping('LINEAR', 'NEAREST', 'texParameteri')],
  ['REPEAT acts as CLAMP_TO_EDGE', 'twgl-materials', swapping('REPEAT', 'CLAMP_TO_EDGE', 'texParameteri')],
  ['the depth test is off', 'three-minimal', { enable: (args, gl) => (args[0] === gl.DEPTH_TEST ? undefined : args) }],
  [
    'each draw loses its last triangle',
    'twgl-materials',
    { drawElements: ([mode, count, ...rest]) => [mode, Number(count) - 3, ...rest] },
  ],
  [
    'each draw loses its last instance',
    'three-instancing',
    { drawElementsInstanced: (args) => args.with(4, Number(args[4]) - 1) },
  ],
  [
    'colours are 3% too dark',
    'three-deferred',
    { uniform3f: ([place, ...values]) => [place, ...values.map((value) => 0.97 * Number(value))] },
  ],
];

const FROM_CATALOGUE: [name: string, scene: string][] = [
  ['interpolation is affine', 'twgl-materials'],
  ['linear filtering is half a texel off', 'regl-terrain'],
  ['two levels are never mixed', 'twgl-materials'],
  ['the level of detail goes by the shorter step', 'twgl-materials'],
  ['smoothstep() is linear', 'regl-terrain'],
  ["an attribute's offset is ignored", 'pixi-landscape'],
  ['clipping does not interpolate varyings', 'three-deferred'],
  ['a primitive misses its last column of tiles', 'three-minimal'],
  ['gl_FrontFacing is inverted', 'three-deferred'],
  ['point sizes are whole numbers', 'three-points'],
  ['depthMask is ignored', 'three-points'],
];

export const REAL_FAULTS: RealFault[] = [
  ...OWN.map(([name, scene, changes]) => ({ name, scene, changes })),
  ...FROM_CATALOGUE.map(([name, scene]) => ({ name, scene })),
];
