// Fixed-function state and clears as plain data. State holds for one draw or clear, and is then set back.

import type { GL } from './program.ts';

export const COMPARISONS = ['NEVER', 'LESS', 'EQUAL', 'LEQUAL', 'GREATER', 'NOTEQUAL', 'GEQUAL', 'ALWAYS'] as const;
export const STENCIL_OPS = ['KEEP', 'ZERO', 'REPLACE', 'INCR', 'DECR', 'INVERT', 'INCR_WRAP', 'DECR_WRAP'] as const;
export const FACES = ['FRONT', 'BACK', 'FRONT_AND_BACK'] as const;
export const WINDINGS = ['CCW', 'CW'] as const;
export const BLEND_EQUATIONS = ['FUNC_ADD', 'FUNC_SUBTRACT', 'FUNC_REVERSE_SUBTRACT', 'MIN', 'MAX'] as const;
export const BLEND_FACTORS = [
  'ZERO',
  'ONE',
  'SRC_COLOR',
  'ONE_MINUS_SRC_COLOR',
  'DST_COLOR',
  'ONE_MINUS_DST_COLOR',
  'SRC_ALPHA',
  'ONE_MINUS_SRC_ALPHA',
  'DST_ALPHA',
  'ONE_MINUS_DST_ALPHA',
  'CONSTANT_COLOR',
  'ONE_MINUS_CONSTANT_COLOR',
  'CONSTANT_ALPHA',
  'ONE_MINUS_CONSTANT_ALPHA',
  'SRC_ALPHA_SATURATE',
] as const;

export type Comparison = (typeof COMPARISONS)[number];
type StencilOp = (typeof STENCIL_OPS)[number];
export type BlendFactor = (typeof BLEND_FACTORS)[number];
export type Color = [red: number, green: number, blue: number, alpha: number];
export type Rectangle = [x: number, y: number, width: number, height: number];

export interface StencilFace {
  test?: Comparison;
  fail?: StencilOp;
  depthFail?: StencilOp;
  pass?: StencilOp;
}

/** WebGL wants one reference and one mask for both faces. Without `back`, both faces are treated alike. */
export interface Stencil extends StencilFace {
  reference?: number;
  mask?: number;
  back?: StencilFace;
}

export type BlendFunction = [source: BlendFactor, destination: BlendFactor, (typeof BLEND_EQUATIONS)[number]?];

interface Settings {
  viewport: Rectangle;
  depthRange: [near: number, far: number];
  scissor: Rectangle;
  cull: (typeof FACES)[number];
  frontFace: (typeof WINDINGS)[number];
  polygonOffset: [factor: number, units: number];
  lineWidth: number;
  depth: Comparison;
  depthMask: boolean;
  stencil: Stencil;
  stencilMask: number;
  blend: { color: BlendFunction; alpha?: BlendFunction };
  blendColor: Color;
  colorMask: [red: boolean, green: boolean, blue: boolean, alpha: boolean];
}

export type State = Partial<Settings>;

/** A setting is undone either by disabling its capability or by setting its initial value. */
type Setting<Value> = { set(gl: GL, value: Value): void } & (
  | { capability: 'SCISSOR_TEST' | 'CULL_FACE' | 'POLYGON_OFFSET_FILL' | 'DEPTH_TEST' | 'STENCIL_TEST' | 'BLEND' }
  | { initial(gl: GL): Value }
);

const SETTINGS: { [Name in keyof Settings]: Setting<Settings[Name]> } = {
  viewport: {
    set: (gl, box) => gl.viewport(...box),
    initial: (gl) => [0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight],
  },
  depthRange: { set: (gl, range) => gl.depthRange(...range), initial: () => [0, 1] },
  scissor: { set: (gl, box) => gl.scissor(...box), capability: 'SCISSOR_TEST' },
  cull: { set: (gl, face) => gl.cullFace(gl[face]), capability: 'CULL_FACE' },
  frontFace: { set: (gl, winding) => gl.frontFace(gl[winding]), initial: () => 'CCW' },
  polygonOffset: { set: (gl, terms) => gl.polygonOffset(...terms), capability: 'POLYGON_OFFSET_FILL' },
  lineWidth: { set: (gl, width) => gl.lineWidth(width), initial: () => 1 },
  depth: { set: (gl, test) => gl.depthFunc(gl[test]), capability: 'DEPTH_TEST' },
  depthMask: { set: (gl, write) => gl.depthMask(write), initial: () => true },
  stencil: { set: setStencil, capability: 'STENCIL_TEST' },
  stencilMask: { set: (gl, mask) => gl.stencilMask(mask), initial: () => 255 },
  blend: { set: setBlend, capability: 'BLEND' },
  blendColor: { set: (gl, color) => gl.blendColor(...color), initial: () => [0, 0, 0, 0] },
  colorMask: { set: (gl, mask) => gl.colorMask(...mask), initial: () => [true, true, true, true] },
};

export const SETTING_NAMES = Object.keys(SETTINGS) as (keyof Settings)[];

function setStencil(gl: GL, { reference = 0, mask = 255, back, ...front }: Stencil): void {
  for (const face of back === undefined ? [gl.FRONT_AND_BACK] : [gl.FRONT, gl.BACK]) {
    const { test = 'ALWAYS', fail = 'KEEP', depthFail = 'KEEP', pass = 'KEEP' } = face === gl.BACK ? back! : front;
    gl.stencilFuncSeparate(face, gl[test], reference, mask);
    gl.stencilOpSeparate(face, gl[fail], gl[depthFail], gl[pass]);
  }
}

function setBlend(gl: GL, { color, alpha = color }: Settings['blend']): void {
  gl.blendFuncSeparate(gl[color[0]], gl[color[1]], gl[alpha[0]], gl[alpha[1]]);
  gl.blendEquationSeparate(gl[color[2] ?? 'FUNC_ADD'], gl[alpha[2] ?? 'FUNC_ADD']);
}

export function withState(gl: GL, state: State, action: () => void): void {
  const changed = SETTING_NAMES.filter((name) => state[name] !== undefined).map((name) => ({
    setting: SETTINGS[name] as Setting<unknown>,
    value: state[name],
  }));
  for (const { setting, value } of changed) {
    if ('capability' in setting) gl.enable(gl[setting.capability]);
    setting.set(gl, value);
  }
  action();
  for (const { setting } of changed) {
    if ('capability' in setting) gl.disable(gl[setting.capability]);
    else setting.set(gl, setting.initial(gl));
  }
}

/** The buffers to clear, each with its value. */
export interface ClearValues {
  color?: Color;
  depth?: number;
  stencil?: number;
}

export function clear(gl: GL, { color, depth, stencil }: ClearValues, state: State = {}): void {
  if (color !== undefined) gl.clearColor(...color);
  if (depth !== undefined) gl.clearDepth(depth);
  if (stencil !== undefined) gl.clearStencil(stencil);
  const buffers =
    (color === undefined ? 0 : gl.COLOR_BUFFER_BIT) |
    (depth === undefined ? 0 : gl.DEPTH_BUFFER_BIT) |
    (stencil === undefined ? 0 : gl.STENCIL_BUFFER_BIT);
  withState(gl, state, () => gl.clear(buffers));
}
