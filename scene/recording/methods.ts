// The methods that a recording can hold: all of WebGL 1 and 2 and their extensions, less the queries that change
// nothing and whose answers are already baked into the later calls.

/**
 * Methods by signature, one letter a parameter; trailing `-` are left out.
 *
 *   -  a number, a boolean, a string, an object or an array    e  an enum, or a list of them
 *   m  a primitive mode (0 is POINTS)                          f  a blend factor or a stencil operation (0 is ZERO)
 *   b  a mask of buffer bits                                   p  a parameter's value, which may be an enum
 *   k  the index of a uniform block                            d  an array, of which `o` and `l` select a range
 */
const METHODS_BY_SIGNATURE: Record<string, string> = {
  '': `
    attachShader bindAttribLocation bindSampler bindVertexArray blendColor clearColor clearDepth clearStencil
    colorMask compileShader createBuffer createFramebuffer createProgram createQuery createRenderbuffer
    createSampler createTexture createTransformFeedback createVertexArray deleteBuffer deleteFramebuffer
    deleteProgram deleteQuery deleteRenderbuffer deleteSampler deleteShader deleteSync deleteTexture
    deleteTransformFeedback deleteVertexArray depthMask depthRange detachShader disableVertexAttribArray
    enableVertexAttribArray endTransformFeedback finish flush getError getExtension getUniformLocation lineWidth
    linkProgram pauseTransformFeedback polygonOffset resumeTransformFeedback sampleCoverage scissor shaderSource
    stencilMask useProgram validateProgram vertexAttribDivisor viewport clientWaitSync waitSync
    vertexAttribI4i vertexAttribI4iv vertexAttribI4ui vertexAttribI4uiv
    ${sized('vertexAttrib#f vertexAttrib#fv uniform#f uniform#i uniform#ui')}
    colorMaski loseContext restoreContext polygonOffsetClamp resize drawingBufferColorSpace`,
  e: `
    activeTexture bindBuffer bindBufferBase bindBufferRange bindFramebuffer bindRenderbuffer bindTexture
    bindTransformFeedback beginQuery endQuery blendEquation checkFramebufferStatus clearBufferfi clearBufferfv
    clearBufferiv clearBufferuiv createShader cullFace depthFunc disable drawBuffers enable fenceSync frontFace
    generateMipmap getBufferSubData readBuffer stencilFunc stencilMaskSeparate copyTexSubImage2D
    copyTexSubImage3D enablei disablei drawingBufferStorage`,
  ee: `
    blendEquationSeparate copyBufferSubData framebufferTextureLayer hint invalidateFramebuffer
    invalidateSubFramebuffer renderbufferStorage stencilFuncSeparate clipControl polygonMode
    framebufferTextureMultiview`,
  eee: 'framebufferRenderbuffer framebufferTexture2D',
  '-e': 'getQueryParameter getQueryObject queryCounter blendEquationi',
  '-ee': 'blendEquationSeparatei',
  '--e': 'vertexAttribPointer vertexAttribIPointer transformFeedbackVaryings',
  'e-e': `
    compressedTexImage2D compressedTexImage3D copyTexImage2D renderbufferStorageMultisample texStorage2D
    texStorage3D`,
  'e-----e': 'compressedTexSubImage2D',
  'e-------e': 'compressedTexSubImage3D',
  'e-e---ee': 'texImage2D',
  'e-e----ee': 'texImage3D',
  'e-----ee': 'texSubImage2D',
  'e-------ee': 'texSubImage3D',
  '----ee': 'readPixels',
  ep: 'pixelStorei',
  eep: 'texParameterf texParameteri',
  '-ep': 'samplerParameterf samplerParameteri',
  b: 'clear',
  '--------be': 'blitFramebuffer',
  ff: 'blendFunc',
  fff: 'stencilOp',
  ffff: 'blendFuncSeparate',
  efff: 'stencilOpSeparate',
  '-ff': 'blendFunci',
  '-ffff': 'blendFuncSeparatei',
  m: `
    beginTransformFeedback drawArrays drawArraysInstanced drawArraysInstancedBaseInstance multiDrawArrays
    multiDrawArraysInstanced multiDrawArraysInstancedBaseInstance`,
  'm-e': 'drawElements drawElementsInstanced drawElementsInstancedBaseVertexBaseInstance',
  'm--e': 'multiDrawElements multiDrawElementsInstanced multiDrawElementsInstancedBaseVertexBaseInstance',
  'm---e': 'drawRangeElements',
  '-k': 'uniformBlockBinding',
  edeol: 'bufferData',
  'e-dol': 'bufferSubData',
  '-dol': sized('uniform#fv uniform#iv uniform#uiv'),
  '--dol': ['2', '3', '4', '2x3', '2x4', '3x2', '3x4', '4x2', '4x3'].map((size) => `uniformMatrix${size}fv`).join(' '),
};

/** The overloads that take an image and no size, by method and number of arguments. */
const IMAGE_OVERLOADS: Record<string, string> = { 'texImage2D/6': 'e-eee', 'texSubImage2D/7': 'e---ee' };

/** What the start of a captured frame has besides, for the state that no method of WebGL sets. */
const RESTORING_SIGNATURES = {
  writeColor: '---eee',
  writeDepth: '',
  writeStencil: '',
  addToQuery: 'e',
  advanceFeedback: '',
};

export type RestoringMethod = keyof typeof RESTORING_SIGNATURES;

export function isRestoring(method: string): method is RestoringMethod {
  return Object.hasOwn(RESTORING_SIGNATURES, method);
}

function sized(names: string): string {
  return ['1', '2', '3', '4'].map((size) => names.replaceAll('#', size)).join(' ');
}

const SIGNATURES = new Map(
  Object.entries(METHODS_BY_SIGNATURE).flatMap(([signature, names]) =>
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, signature] as const),
  ),
);

/** An extension's method behaves as the core method that has its name without the vendor's suffix. */
export function coreName(method: string): string {
  return method.replace(/(ANGLE|EXT|OES|OVR|WEBGL)$/, '');
}

export function isRecorded(method: string): boolean {
  return SIGNATURES.has(coreName(method));
}

export function signatureOf(method: string, argumentCount: number): string {
  if (isRestoring(method)) return RESTORING_SIGNATURES[method];
  return IMAGE_OVERLOADS[`${method}/${argumentCount}`] ?? SIGNATURES.get(coreName(method)) ?? '';
}

/** A replay needs none of these extensions. They only read, or lose the context, after which a new log begins. */
export const leavesNoCalls = (extension: string): boolean =>
  /^(EXACT_|WEBGL_debug_renderer_info$|WEBGL_lose_context$)/i.test(extension);

export function isDraw(method: string): boolean {
  return /^(draw|multiDraw)(Arrays|Elements|RangeElements)/.test(method);
}

/** How a method writes to the draw framebuffer; null if it does not. */
export function pixelWriteOf(method: string): 'draw' | 'clear' | 'blit' | null {
  if (isDraw(method)) return 'draw';
  if (/^clear(Buffer|$)/.test(method)) return 'clear';
  return method === 'blitFramebuffer' ? 'blit' : null;
}

/** Not a method of WebGL: in a recording it stands for any change of the drawing buffer's size. */
export const RESIZE = 'resize';

/** Nor is this: it stands for setting the property of that name to its one argument. */
export const COLOR_SPACE = 'drawingBufferColorSpace';

/** Whether a call chooses a format or a colour space for the drawing buffer, which clears it. */
export const respecifiesDrawingBuffer = (method: string): boolean =>
  method === COLOR_SPACE || method === 'drawingBufferStorage';

export type Method = (...args: unknown[]) => unknown;
