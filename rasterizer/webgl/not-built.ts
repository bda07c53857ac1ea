// The parts of WebGL that exact-gl does not have yet. Using one throws, so that no picture is silently wrong.
import { command, evenWhenLost, type Feature, type Module } from './module.ts';

export function notBuilt(what: string): Error {
  return new Error(`${what} is not built yet in exact-gl.`);
}

function missing(names: string): Feature {
  const entries = names
    .trim()
    .split(/\s+/)
    .map((name) => {
      const refuse = command([], () => {
        throw notBuilt(`The WebGL call ${name}`);
      });
      return [name, evenWhenLost(refuse)] as const;
    });
  return { calls: Object.fromEntries(entries) };
}

export const missingCalls: Module = {
  webgl1: missing(`
    createFramebuffer deleteFramebuffer isFramebuffer framebufferRenderbuffer framebufferTexture2D
    getFramebufferAttachmentParameter
    createRenderbuffer deleteRenderbuffer isRenderbuffer renderbufferStorage getRenderbufferParameter
    compressedTexImage2D compressedTexSubImage2D copyTexImage2D copyTexSubImage2D generateMipmap
  `),
  webgl2: missing(`
    blitFramebuffer framebufferTextureLayer invalidateFramebuffer invalidateSubFramebuffer readBuffer drawBuffers
    getInternalformatParameter renderbufferStorageMultisample
    texStorage3D texImage3D texSubImage3D copyTexSubImage3D compressedTexImage3D compressedTexSubImage3D
    createSampler deleteSampler isSampler bindSampler samplerParameteri samplerParameterf getSamplerParameter
  `),
};
