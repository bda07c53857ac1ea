// The state that belongs to no object, as the calls that set it. A test holds this table to every parameter that a
// context has, so state that an extension adds needs a row here.
import type { DrawBufferState } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { parameterReader } from '../bindings/rendering-context.ts';
import type { Context } from '../context/context.ts';

type Scalar = number | boolean;

export interface Setting {
  /** Without a vendor's suffix. */
  readonly method: string;
  /** The arguments that say which setting is meant. The values of the parameters follow them. */
  readonly selectors: readonly number[];
  readonly parameters: readonly number[];
  /** The values in a new context, or null if they depend on its size. A null among them is another row's concern. */
  readonly initial: readonly (Scalar | null)[] | null;
}

// The enums of extensions.
const [POLYGON_OFFSET_CLAMP, POLYGON_MODE, FILL] = [0x8e1b, 0x0b40, 0x1b02];
const [CLIP_ORIGIN, CLIP_DEPTH_MODE, LOWER_LEFT, NEGATIVE_ONE_TO_ONE] = [0x935c, 0x935d, 0x8ca1, 0x935e];

type Name = keyof typeof GL;
const enumOf = (name: Name | number): number => (typeof name === 'number' ? name : GL[name]);

function setting(method: string, names: (Name | number)[], initial: Setting['initial'], selector?: number): Setting {
  return { method, selectors: selector === undefined ? [] : [selector], parameters: names.map(enumOf), initial };
}

/** For a method that takes the parameter's own name. */
function named(method: string, initial: Scalar, names: (Name | number)[]): Setting[] {
  return names.map((name) => setting(method, [name], [initial], enumOf(name)));
}

function stencilFace(face: number, prefix: 'STENCIL' | 'STENCIL_BACK'): Setting[] {
  const all = 0xffffffff;
  const operations: Name[] = [`${prefix}_FAIL`, `${prefix}_PASS_DEPTH_FAIL`, `${prefix}_PASS_DEPTH_PASS`];
  return [
    setting(
      'stencilFuncSeparate',
      [`${prefix}_FUNC`, `${prefix}_REF`, `${prefix}_VALUE_MASK`],
      [GL.ALWAYS, 0, all],
      face,
    ),
    setting('stencilOpSeparate', operations, [GL.KEEP, GL.KEEP, GL.KEEP], face),
    setting('stencilMaskSeparate', [`${prefix}_WRITEMASK`], [all], face),
  ];
}

/** `enable` stands for `disable` too. */
export const SETTINGS: readonly Setting[] = [
  setting('viewport', ['VIEWPORT'], null),
  setting('scissor', ['SCISSOR_BOX'], null),
  setting('depthRange', ['DEPTH_RANGE'], [0, 1]),
  setting('cullFace', ['CULL_FACE_MODE'], [GL.BACK]),
  setting('frontFace', ['FRONT_FACE'], [GL.CCW]),
  setting('polygonOffset', ['POLYGON_OFFSET_FACTOR', 'POLYGON_OFFSET_UNITS'], [0, 0]),
  setting(
    'polygonOffsetClamp',
    ['POLYGON_OFFSET_FACTOR', 'POLYGON_OFFSET_UNITS', POLYGON_OFFSET_CLAMP],
    [null, null, 0],
  ),
  setting('polygonMode', [POLYGON_MODE], [FILL], GL.FRONT_AND_BACK),
  setting('clipControl', [CLIP_ORIGIN, CLIP_DEPTH_MODE], [LOWER_LEFT, NEGATIVE_ONE_TO_ONE]),
  setting('lineWidth', ['LINE_WIDTH'], [1]),
  setting('sampleCoverage', ['SAMPLE_COVERAGE_VALUE', 'SAMPLE_COVERAGE_INVERT'], [1, false]),
  ...stencilFace(GL.FRONT, 'STENCIL'),
  ...stencilFace(GL.BACK, 'STENCIL_BACK'),
  setting('depthFunc', ['DEPTH_FUNC'], [GL.LESS]),
  setting('depthMask', ['DEPTH_WRITEMASK'], [true]),
  setting('blendEquationSeparate', ['BLEND_EQUATION_RGB', 'BLEND_EQUATION_ALPHA'], [GL.FUNC_ADD, GL.FUNC_ADD]),
  setting(
    'blendFuncSeparate',
    ['BLEND_SRC_RGB', 'BLEND_DST_RGB', 'BLEND_SRC_ALPHA', 'BLEND_DST_ALPHA'],
    [GL.ONE, GL.ZERO, GL.ONE, GL.ZERO],
  ),
  setting('blendColor', ['BLEND_COLOR'], [0, 0, 0, 0]),
  setting('colorMask', ['COLOR_WRITEMASK'], [true, true, true, true]),
  setting('clearColor', ['COLOR_CLEAR_VALUE'], [0, 0, 0, 0]),
  setting('clearDepth', ['DEPTH_CLEAR_VALUE'], [1]),
  setting('clearStencil', ['STENCIL_CLEAR_VALUE'], [0]),
  ...named('enable', true, ['DITHER']),
  ...named('enable', false, ['BLEND', 'CULL_FACE', 'DEPTH_TEST', 'POLYGON_OFFSET_FILL', 'RASTERIZER_DISCARD']),
  ...named('enable', false, ['SAMPLE_ALPHA_TO_COVERAGE', 'SAMPLE_COVERAGE', 'SCISSOR_TEST', 'STENCIL_TEST']),
  ...named('hint', GL.DONT_CARE, ['GENERATE_MIPMAP_HINT', 'FRAGMENT_SHADER_DERIVATIVE_HINT']),
  ...named('pixelStorei', 4, ['PACK_ALIGNMENT', 'UNPACK_ALIGNMENT']),
  ...named('pixelStorei', 0, ['PACK_ROW_LENGTH', 'PACK_SKIP_PIXELS', 'PACK_SKIP_ROWS', 'UNPACK_ROW_LENGTH']),
  ...named('pixelStorei', 0, ['UNPACK_IMAGE_HEIGHT', 'UNPACK_SKIP_PIXELS', 'UNPACK_SKIP_ROWS', 'UNPACK_SKIP_IMAGES']),
  ...named('pixelStorei', false, ['UNPACK_FLIP_Y_WEBGL', 'UNPACK_PREMULTIPLY_ALPHA_WEBGL']),
  ...named('pixelStorei', GL.BROWSER_DEFAULT_WEBGL, ['UNPACK_COLORSPACE_CONVERSION_WEBGL']),
  setting('activeTexture', ['ACTIVE_TEXTURE'], [GL.TEXTURE0]),
];

export type SettingCall = [method: string, ...args: Scalar[]];

/** OES_draw_buffers_indexed: where a draw buffer differs from the first, whose state the calls above give to all. */
function drawBufferSettings(first: DrawBufferState, state: DrawBufferState, index: number): SettingCall[] {
  const callsFor = ({ blend, colorMask }: DrawBufferState): SettingCall[] => [
    [blend.enabled ? 'enablei' : 'disablei', GL.BLEND, index],
    ['blendEquationSeparatei', index, blend.equationRgb, blend.equationAlpha],
    ['blendFuncSeparatei', index, blend.sourceRgb, blend.destinationRgb, blend.sourceAlpha, blend.destinationAlpha],
    ['colorMaski', index, ...[1, 2, 4, 8].map((bit) => (colorMask & bit) !== 0)],
  ];
  const shared = callsFor(first);
  return callsFor(state).filter((call, at) => String(call) !== String(shared[at]));
}

/** The calls that give a new context these settings. */
export function changedSettings(context: Context): SettingCall[] {
  const calls: SettingCall[] = [];
  for (const { method, selectors, parameters, initial } of SETTINGS) {
    const values: Scalar[] = [];
    for (const name of parameters) {
      const value = parameterReader(context, name)?.(context) as Scalar | Iterable<Scalar> | undefined;
      if (typeof value === 'object') values.push(...value);
      else if (value !== undefined) values.push(value);
    }
    // A context that lacks the extension has fewer values.
    if (
      initial !== null &&
      (values.length < initial.length || initial.every((it, at) => it === null || Object.is(it, values[at])))
    ) {
      continue;
    }
    if (method === 'enable') calls.push([values[0] === true ? 'enable' : 'disable', ...selectors]);
    else calls.push([method, ...selectors, ...values]);
  }
  // The switches that extensions add all start off.
  for (const [name, capability] of Object.entries(context.extensionCapabilities)) {
    if (capability!.get(context)) calls.push(['enable', Number(name)]);
  }
  context.fragment.laterBuffers?.forEach((state, at) =>
    calls.push(...drawBufferSettings(context.fragment, state, at + 1)),
  );
  return calls;
}
