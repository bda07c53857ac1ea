// OVR_multiview2: attaches a run of an array texture's layers. Each draw and clear is then made once for each of them.
import { GL } from '../../core/formats/enums.ts';
import { int, uint } from '../bindings/idl.ts';
import { command, type Extension } from '../bindings/module.ts';
import { attach, textureOrNull } from '../calls/framebuffers/framebuffers.ts';
import { invalidOperation, invalidValue } from '../context/errors.ts';
import { MAX_LAYERS, SHADER_LIMITS } from '../context/limits.ts';
import { MULTIVIEW } from '../images/enums.ts';
import { checkLevel } from '../images/targets.ts';

const { maxViews } = SHADER_LIMITS;

export const multiview: Extension = {
  name: 'OVR_multiview2',
  versions: [2],
  enums: MULTIVIEW,
  glslName: 'GL_OVR_multiview2',
  calls: {
    framebufferTextureMultiviewOVR: command(
      [uint, uint, textureOrNull, int, int, int],
      (context, target, point, texture, level, layer, views) =>
        attach(context, target, point, texture, ({ target: own }) => {
          if (views < 1 || views > maxViews) throw invalidValue(`there can be from 1 to ${maxViews} views`);
          if (own !== GL.TEXTURE_2D_ARRAY) throw invalidOperation('views are the layers of a TEXTURE_2D_ARRAY');
          if (layer < 0 || layer + views > MAX_LAYERS) throw invalidValue(`layers go from 0 to ${MAX_LAYERS - 1}`);
          checkLevel(own, level);
          return { level, layer, views };
        }),
    ),
  },
  parameters: { [MULTIVIEW.MAX_VIEWS_OVR]: () => maxViews },
};
