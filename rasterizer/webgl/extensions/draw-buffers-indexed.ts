// OES_draw_buffers_indexed: blending and a colour mask for each draw buffer.
import { GL } from '../../core/formats/enums.ts';
import { boolean, uint } from '../bindings/idl.ts';
import { type Call, command, type Extension } from '../bindings/module.ts';
import { blendEquation, blendFunc, colorMask, setBlend } from '../calls/state/blend-state.ts';
import { checkEnum } from '../context/errors.ts';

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
