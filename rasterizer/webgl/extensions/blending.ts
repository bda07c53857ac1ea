// The extensions of blending: its state and a colour mask for each draw buffer, and a second source colour.
import { GL, SECONDARY_FACTORS } from '../../core/formats/enums.ts';
import { boolean, uint } from '../bindings/idl.ts';
import { type Call, command, type Extension } from '../bindings/module.ts';
import { blendEquation, blendFunc, colorMask, setBlend } from '../calls/state/blend-state.ts';
import { checkEnum } from '../context/errors.ts';
import { SHADER_LIMITS } from '../context/limits.ts';

function switchBlending(enabled: boolean): Call {
  return command([uint, uint], (context, capability, index) => {
    checkEnum('capability of one draw buffer', capability, [GL.BLEND]);
    setBlend(context, index, { enabled });
  });
}

export const drawBuffersIndexed: Extension = {
  name: 'OES_draw_buffers_indexed',
  versions: [2],
  calls: {
    enableiOES: switchBlending(true),
    disableiOES: switchBlending(false),
    blendEquationiOES: command([uint, uint], blendEquation),
    blendEquationSeparateiOES: command([uint, uint, uint], blendEquation),
    blendFunciOES: command([uint, uint, uint], blendFunc),
    blendFuncSeparateiOES: command([uint, uint, uint, uint, uint], blendFunc),
    colorMaskiOES: command([uint, boolean, boolean, boolean, boolean], colorMask),
  },
};

const MAX_DUAL_SOURCE_DRAW_BUFFERS_WEBGL = 0x88fc;

export const blendFuncExtended: Extension = {
  name: 'WEBGL_blend_func_extended',
  versions: [1, 2],
  glslName: 'GL_EXT_blend_func_extended',
  enums: { ...SECONDARY_FACTORS, MAX_DUAL_SOURCE_DRAW_BUFFERS_WEBGL },
  parameters: { [MAX_DUAL_SOURCE_DRAW_BUFFERS_WEBGL]: () => SHADER_LIMITS.maxDualSourceDrawBuffers },
};
