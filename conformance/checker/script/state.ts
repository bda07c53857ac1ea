// The state that decides what a draw or a clear does, followed through a recording's calls. It is never asked of an
// implementation, which might be wrong about it.
import type { Value } from '../../../scene/recording/recording.ts';
import type { Size } from '../../../scene/scene.ts';
import type { Box } from '../samples/exact.ts';
import { flag, float, fraction, integer, word } from './arguments.ts';

/** Each setting has the name and the arguments of the call that sets it. */
interface Settings {
  viewport: Box;
  scissor: Box;
  depthRange: number[];
  cullFace: string[];
  frontFace: string[];
  polygonOffset: number[];
  lineWidth: number[];
  depthFunc: string[];
  depthMask: boolean[];
  colorMask: boolean[];
  blendFuncSeparate: string[];
  blendEquationSeparate: string[];
  blendColor: number[];
  clearColor: number[];
  clearDepth: number[];
  clearStencil: number[];
  sampleCoverage: [value: number, invert: boolean];
}

interface StencilFace {
  stencilFunc: [comparison: string, reference: number, mask: number];
  stencilOp: string[];
  stencilMask: number[];
}

export interface State extends Settings {
  enabled: ReadonlySet<string>;
  front: StencilFace;
  back: StencilFace;
  pixelStore: Readonly<Record<string, number | undefined>>;
}

export function initialState([width, height]: Size): State {
  const face: StencilFace = { stencilFunc: ['ALWAYS', 0, -1], stencilOp: ['KEEP', 'KEEP', 'KEEP'], stencilMask: [-1] };
  return {
    viewport: [0, 0, width, height],
    scissor: [0, 0, width, height],
    depthRange: [0, 1],
    cullFace: ['BACK'],
    frontFace: ['CCW'],
    polygonOffset: [0, 0],
    lineWidth: [1],
    depthFunc: ['LESS'],
    depthMask: [true],
    colorMask: [true, true, true, true],
    blendFuncSeparate: ['ONE', 'ZERO', 'ONE', 'ZERO'],
    blendEquationSeparate: ['FUNC_ADD', 'FUNC_ADD'],
    blendColor: [0, 0, 0, 0],
    clearColor: [0, 0, 0, 0],
    clearDepth: [1],
    clearStencil: [0],
    sampleCoverage: [1, false],
    enabled: new Set(['DITHER']),
    front: face,
    back: face,
    pixelStore: {},
  };
}

/** How WebGL converts each setting's arguments. */
const CONVERSIONS: Record<keyof Settings, (value: Value, at: number) => unknown> = {
  viewport: integer,
  scissor: integer,
  depthRange: fraction,
  cullFace: word,
  frontFace: word,
  polygonOffset: float,
  lineWidth: float,
  depthFunc: word,
  depthMask: flag,
  colorMask: flag,
  blendFuncSeparate: word,
  blendEquationSeparate: word,
  blendColor: float,
  clearColor: float,
  clearDepth: fraction,
  clearStencil: integer,
  sampleCoverage: (value, at) => (at === 0 ? fraction(value) : flag(value)),
};

/** The state after a call that raised no error, or nothing if the call sets none of it. */
export function stateAfter(state: State, method: string, args: Value[]): State | undefined {
  if (Object.hasOwn(CONVERSIONS, method)) {
    return { ...state, [method]: args.map(CONVERSIONS[method as keyof Settings]) };
  }
  if (method === 'blendFunc' || method === 'blendEquation') {
    return stateAfter(state, `${method}Separate`, [...args, ...args]);
  }
  if (method === 'enable' || method === 'disable') {
    const others = [...state.enabled].filter((name) => name !== args[0]);
    return { ...state, enabled: new Set(method === 'enable' ? [...others, word(args[0])] : others) };
  }
  if (method === 'pixelStorei' && !word(args[0]).includes('COLORSPACE')) {
    return { ...state, pixelStore: { ...state.pixelStore, [word(args[0])]: integer(args[1]) } };
  }
  const [, setting, separate] = /^(stencil(?:Func|Op|Mask))(Separate)?$/.exec(method) ?? [];
  if (setting === undefined) return undefined;
  const [faces, ...given] = separate ? args : ['FRONT_AND_BACK', ...args];
  const values = given.map((value) => (typeof value === 'string' && /^[A-Z_]+$/.test(value) ? value : integer(value)));
  return {
    ...state,
    front: faces === 'BACK' ? state.front : { ...state.front, [setting]: values },
    back: faces === 'FRONT' ? state.back : { ...state.back, [setting]: values },
  };
}
