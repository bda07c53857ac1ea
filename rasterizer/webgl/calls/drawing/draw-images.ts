// The checks of a draw that concern images: the buffers that it writes and the textures that it samples.
import { type Attachment, drawBufferState, type TextureBinding } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import type { Context } from '../../context/context.ts';
import { invalidOperation } from '../../context/errors.ts';
import { baseTypeOf } from '../../images/internal-formats.ts';
import type { WebGLFramebuffer } from '../../objects/framebuffer.ts';
import type { Executable } from '../../objects/program.ts';
import { usesMipmaps, type WebGLTexture } from '../../objects/texture.ts';
import { SAMPLER_CONFLICT, samplersConflict } from '../programs/programs.ts';

export const SAMPLER_TARGETS = {
  '2D': GL.TEXTURE_2D,
  '3D': GL.TEXTURE_3D,
  Cube: GL.TEXTURE_CUBE_MAP,
  '2DArray': GL.TEXTURE_2D_ARRAY,
};

/** WEBGL_render_shared_exponent: channels that share their exponent are written together or not at all. */
export function checkColorMask({ image }: Attachment, colorMask: number): void {
  if (image.format.encoding === 'shared-exponent' && colorMask !== 0 && colorMask !== 0b1111) {
    throw invalidOperation(`the colour mask of a ${image.format.name} buffer must be all on or all off`);
  }
}

export function checkOutputs({ fragment, raster, drawTarget }: Context, { outputBases }: Executable): void {
  if (raster.rasterizerDiscard) return;
  for (let location = 0; location < drawTarget.colors.length; location++) {
    const attachment = drawTarget.colors[location];
    const { colorMask } = drawBufferState(fragment, location);
    if (attachment === null || colorMask === 0) continue;
    checkColorMask(attachment, colorMask);
    if (outputBases[location] !== baseTypeOf(attachment.image.format)) {
      throw invalidOperation(`the fragment shader has no output that fits draw buffer ${location}`);
    }
  }
}

/** OVR_multiview2. A shader that declares no number of views has one, and so has any other framebuffer. */
export function checkViews({ framebuffers, transformFeedback }: Context, { linked }: Executable): void {
  const views = framebuffers.draw?.viewCount ?? 1;
  if (linked.views !== views) {
    throw invalidOperation(`the vertex shader's num_views is ${linked.views}, but the framebuffer's is ${views}`);
  }
  if (views > 1 && transformFeedback.capturing)
    throw invalidOperation('transform feedback cannot capture several views');
}

/** Whether a level that the filter can reach is attached, whatever is masked (OpenGL ES 3.0, section 4.4.3.1). */
function formsFeedbackLoop(framebuffer: WebGLFramebuffer, texture: WebGLTexture, binding: TextureBinding): boolean {
  if (!framebuffer.has(texture)) return false;
  const first = texture.baseLevel;
  const end = first + (usesMipmaps(binding.sampler) ? binding.levels.length : 1);
  return [...framebuffer.attachments.values()].some(
    ({ object, level }) => object === texture && level >= first && level < end,
  );
}

export function resolveTextures(context: Context, executable: Executable): void {
  if (samplersConflict(executable)) throw invalidOperation(SAMPLER_CONFLICT);
  const { samplers } = executable.linked.uniforms;
  const framebuffer = context.framebuffers.draw;
  for (let slot = 0; slot < samplers.length; slot++) {
    const { type, offset } = samplers[slot];
    const unit = executable.values.int[offset];
    const texture = context.textureUnits[unit].get(SAMPLER_TARGETS[type.dimension]);
    const sampler = context.samplers[unit]?.parameters;
    const binding = texture?.binding(context, sampler) ?? null;
    // As in ANGLE, the kind of sampler must fit even a texture that is incomplete.
    const format = texture?.formatForSamplers();
    if (texture && format) {
      const compares = format.depth !== undefined && (sampler ?? texture.parameters).compareMode !== GL.NONE;
      if (baseTypeOf(format) !== type.base || compares !== type.shadow) {
        throw invalidOperation(`a ${type.name} cannot sample the ${format.name} texture of unit ${unit}`);
      }
      if (framebuffer !== null && binding !== null && formsFeedbackLoop(framebuffer, texture, binding)) {
        throw invalidOperation(`the texture of unit ${unit} is sampled while it is attached to the framebuffer`);
      }
    }
    executable.textures[slot] = binding;
  }
}
