// Runs in the browser: keeps track of what counting needs to know, and WebGL has no call for.
import type { Method } from '../../scene/recording/methods.ts';
import type { Size } from '../../scene/scene.ts';
import { attachmentSize, type Host } from '../measure/count.ts';
import { raisesNothing, type GL } from '../measure/state.ts';

/** For each call that gives an image its size: where its width is among the arguments, and its level if it has one. */
const SIZING_CALLS: Record<string, [width: number, level?: number]> = {
  texImage2D: [3, 1],
  texImage3D: [3, 1],
  copyTexImage2D: [5, 1],
  texStorage2D: [3],
  texStorage3D: [3],
  renderbufferStorage: [2],
  renderbufferStorageMultisample: [3],
};

function bindingOf(gl: GL, target: unknown): number {
  if (target === gl.RENDERBUFFER) return gl.RENDERBUFFER_BINDING;
  if (target === gl.TEXTURE_2D) return gl.TEXTURE_BINDING_2D;
  if (target === gl.TEXTURE_3D) return gl.TEXTURE_BINDING_3D;
  return target === gl.TEXTURE_2D_ARRAY ? gl.TEXTURE_BINDING_2D_ARRAY : gl.TEXTURE_BINDING_CUBE_MAP;
}

/** Patches the context. */
export function hostOf(gl: GL): Host {
  const flags: number[] = [];
  const getError = gl.getError.bind(gl);
  gl.getError = () => flags.shift() ?? getError();
  const succeeds = (action: () => unknown): boolean => raisesNothing(gl, action, (error) => flags.push(error));

  const sizes = new Map<unknown, Size[]>();
  const methods = gl as unknown as Record<string, Method>;
  for (const [name, [width, level]] of Object.entries(SIZING_CALLS)) {
    const method = methods[name].bind(gl);
    methods[name] = (...args) => {
      if (!succeeds(() => method(...args))) return;
      const object: unknown = gl.getParameter(bindingOf(gl, args[0]));
      const levels = sizes.get(object) ?? [];
      // The short form of texImage2D takes its size from the image.
      const image = name === 'texImage2D' && args.length === 6 ? (args[5] as ImageData) : undefined;
      const size = image === undefined ? args.slice(width, width + 2) : [image.width, image.height];
      levels[level === undefined ? 0 : (args[level] as number)] = size as unknown as Size;
      sizes.set(object, levels);
    };
  }

  const drawsToCanvas = (): boolean => gl.getParameter(gl.FRAMEBUFFER_BINDING) === null;
  const { depth, stencil } = gl.getContextAttributes()!;
  return {
    succeeds,
    framebufferSize: () =>
      drawsToCanvas()
        ? [gl.drawingBufferWidth, gl.drawingBufferHeight]
        : attachmentSize(gl, (_, object) => sizes.get(object)),
    // Asked for either, Chromium allocates both.
    storedBits: () => (drawsToCanvas() && (depth || stencil) ? '24/8' : undefined),
  };
}
