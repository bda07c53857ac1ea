// The switches of `enable` and `disable`, and hints.
import { GL } from '../../../core/formats/enums.ts';
import { uint } from '../../bindings/idl.ts';
import { command, getter, type Feature, type Module } from '../../bindings/module.ts';
import type { Capability, Context } from '../../context/context.ts';
import { checkEnum, invalidEnum } from '../../context/errors.ts';
import { ALL_BUFFERS, setBlend } from './blend-state.ts';

export function flag<Field extends string>(
  holder: (context: Context) => Record<NoInfer<Field>, boolean>,
  field: Field,
): Capability {
  return {
    get: (context) => holder(context)[field],
    set(context, enabled) {
      holder(context)[field] = enabled;
    },
  };
}

const WEBGL1_CAPABILITIES: Record<number, Capability> = {
  [GL.BLEND]: {
    get: ({ fragment }) => fragment.blend.enabled,
    set: (context, enabled) => setBlend(context, ALL_BUFFERS, { enabled }),
  },
  [GL.CULL_FACE]: flag((context) => context.raster, 'cullEnabled'),
  [GL.DEPTH_TEST]: flag((context) => context.fragment, 'depthTest'),
  [GL.DITHER]: flag((context) => context, 'dither'),
  [GL.POLYGON_OFFSET_FILL]: flag((context) => context.raster, 'polygonOffsetFill'),
  [GL.SAMPLE_ALPHA_TO_COVERAGE]: flag((context) => context.fragment, 'alphaToCoverage'),
  [GL.SAMPLE_COVERAGE]: flag((context) => context.fragment, 'sampleCoverage'),
  [GL.SCISSOR_TEST]: flag((context) => context.raster, 'scissorTest'),
  [GL.STENCIL_TEST]: flag((context) => context.fragment, 'stencilTest'),
};

const WEBGL2_CAPABILITIES = {
  ...WEBGL1_CAPABILITIES,
  [GL.RASTERIZER_DISCARD]: flag((context) => context.raster, 'rasterizerDiscard'),
};

const WEBGL1_HINTS = [GL.GENERATE_MIPMAP_HINT];
const WEBGL2_HINTS = [...WEBGL1_HINTS, GL.FRAGMENT_SHADER_DERIVATIVE_HINT];

function feature(capabilities: Record<number, Capability>, hints: number[]): Feature {
  function capability(context: Context, name: number): Capability {
    const found = name in capabilities ? capabilities[name] : context.extensionCapabilities[name];
    if (found === undefined) throw invalidEnum('capability', name);
    return found;
  }
  return {
    calls: {
      enable: command([uint], (context, name) => capability(context, name).set(context, true)),
      disable: command([uint], (context, name) => capability(context, name).set(context, false)),
      isEnabled: getter([uint], (context, name) => capability(context, name).get(context), false),
      hint: command([uint, uint], (context, target, mode) => {
        checkEnum('hint', target, context.hasPromoted('OES_standard_derivatives') ? WEBGL2_HINTS : WEBGL1_HINTS);
        checkEnum('hint mode', mode, [GL.DONT_CARE, GL.FASTEST, GL.NICEST]);
        context.hints.set(target, mode);
      }),
    },
    parameters: Object.fromEntries([
      ...Object.entries(capabilities).map(([name, { get }]) => [name, get]),
      ...hints.map((target) => [target, (context: Context) => context.hints.get(target) ?? GL.DONT_CARE]),
    ]),
  };
}

export const capabilities: Module = {
  webgl1: feature(WEBGL1_CAPABILITIES, WEBGL1_HINTS),
  webgl2: feature(WEBGL2_CAPABILITIES, WEBGL2_HINTS),
};
