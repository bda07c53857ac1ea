// Runs in the browser: keeps the state of a scene's extensions apart from the measurements.
import type { Method } from '../../scene/recording/methods.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { asksFor } from '../measure/measuring-context.ts';
import type { GL } from '../measure/state.ts';

/** For each extension that changes how a plain rectangle is drawn, the call that undoes that. */
const RESETS: Record<string, (gl: GL, extension: Record<string, Method & number>) => unknown> = {
  EXT_clip_control: (_, it) => it.clipControlEXT(it.LOWER_LEFT_EXT, it.NEGATIVE_ONE_TO_ONE_EXT),
  EXT_depth_clamp: (gl, it) => gl.disable(it.DEPTH_CLAMP_EXT),
  WEBGL_clip_cull_distance: (gl, it) => {
    for (let i = gl.getParameter(it.MAX_CLIP_DISTANCES_WEBGL) - 1; i >= 0; i--) gl.disable(it.CLIP_DISTANCE0_WEBGL + i);
  },
  WEBGL_polygon_mode: (gl, it) => it.polygonModeWEBGL(gl.FRONT_AND_BACK, it.FILL_WEBGL),
};

export function resetExtensions(gl: GL, recording: Recording): void {
  for (const [name, reset] of Object.entries(RESETS)) if (asksFor(recording, name)) reset(gl, gl.getExtension(name));
}

/**
 * The context as the counter should see it. Counting changes the blending and the mask of draw buffer 0, and puts them
 * back. WebGL's own calls would overwrite what the scene has set for the other buffers.
 */
export function sparingLaterBuffers(gl: GL, recording: Recording): GL {
  const indexed = asksFor(recording, 'OES_draw_buffers_indexed') ? gl.getExtension('OES_draw_buffers_indexed') : null;
  if (indexed === null) return gl;
  const own: Partial<GL> = {
    enable: (capability) => (capability === gl.BLEND ? indexed.enableiOES(capability, 0) : gl.enable(capability)),
    disable: (capability) => (capability === gl.BLEND ? indexed.disableiOES(capability, 0) : gl.disable(capability)),
    blendEquation: (...args) => indexed.blendEquationiOES(0, ...args),
    blendEquationSeparate: (...args) => indexed.blendEquationSeparateiOES(0, ...args),
    blendFunc: (...args) => indexed.blendFunciOES(0, ...args),
    blendFuncSeparate: (...args) => indexed.blendFuncSeparateiOES(0, ...args),
    colorMask: (...args) => indexed.colorMaskiOES(0, ...args),
  };
  return new Proxy(gl, {
    get(_, name) {
      const member: unknown = Reflect.get(own, name) ?? Reflect.get(gl, name);
      return typeof member === 'function' ? member.bind(gl) : member;
    },
  });
}

/** Whether the draw framebuffer has several views. */
export function viewsQuery(gl: GL, recording: Recording): () => boolean {
  const multiview = asksFor(recording, 'OVR_multiview2') ? gl.getExtension('OVR_multiview2') : null;
  return () =>
    multiview !== null &&
    gl.getParameter(gl.FRAMEBUFFER_BINDING) !== null &&
    [gl.COLOR_ATTACHMENT0, gl.DEPTH_ATTACHMENT].some((point) => {
      const ask = (name: number): number => gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, point, name);
      return (
        ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) === gl.TEXTURE &&
        ask(multiview.FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR) > 1
      );
    });
}
