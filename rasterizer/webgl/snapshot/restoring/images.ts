// Restores textures, renderbuffers, samplers and the drawing buffer.
//
// Colour textures are uploaded. WebGL has no call that fills the other images, so they are attached to a framebuffer
// and given to `writeColor`, `writeDepth` and `writeStencil`, which a replay carries out as best it can.
import type { Attachment } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import type { Image } from '../../../core/layouts/resources.ts';
import { TEXTURE_PARAMETERS } from '../../calls/textures/textures.ts';
import { compressedLength } from '../../images/compression/blocks.ts';
import { formatStoredAs, type InternalFormat, isColor } from '../../images/internal-formats.ts';
import type { Attached } from '../../objects/framebuffer.ts';
import { WebGLRenderbuffer } from '../../objects/renderbuffer.ts';
import { INITIAL_SAMPLER } from '../../objects/sampler.ts';
import { type TextureParameters, WebGLTexture } from '../../objects/texture.ts';
import type { SavedLevel, SavedRenderbuffer, SavedTexture } from '../saved-objects.ts';
import type { Script } from './script.ts';
import { bitsOf, colorsOf } from './texels.ts';

const hasLayers = (target: number): boolean => target === GL.TEXTURE_3D || target === GL.TEXTURE_2D_ARRAY;

const targetOfFace = (target: number, face: number): number =>
  target === GL.TEXTURE_CUBE_MAP ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + face : target;

/** To the bound framebuffer. */
export function attach(script: Script, point: number, { object, level, face, layer, views }: Attached): void {
  if (object instanceof WebGLRenderbuffer) {
    script.call('framebufferRenderbuffer', GL.FRAMEBUFFER, point, GL.RENDERBUFFER, object);
  } else if (views !== undefined) {
    script.call('framebufferTextureMultiview', GL.FRAMEBUFFER, point, object, level, layer, views);
  } else if (hasLayers(object.target))
    script.call('framebufferTextureLayer', GL.FRAMEBUFFER, point, object, level, layer);
  else script.call('framebufferTexture2D', GL.FRAMEBUFFER, point, targetOfFace(object.target, face), object, level);
}

type Write = [method: string, ...args: unknown[]];

/** The calls that fill the layers of an image, by layer. None where it is as in a new image. */
function writesOf(script: Script, image: Image, format: InternalFormat): Write[][] {
  const contents = script.checkpoint.objects.contents.of(image);
  if (contents === null) return [];
  const shape = [image.width, image.height, image.samples];
  if (isColor(format)) {
    const colors = colorsOf(image, format, contents);
    return colors === null ? [] : [[['writeColor', ...shape, format.id, format.format, format.types[0], colors]]];
  }
  return Array.from({ length: image.depth }, (_, layer) => {
    const [depth, stencil] = (['depth', 'stencil'] as const).map((aspect) => bitsOf(image, layer, aspect, contents));
    const writes: Write[] = [];
    if (depth !== null) writes.push(['writeDepth', ...shape, image.format.depth!.bits, depth]);
    if (stencil !== null) writes.push(['writeStencil', ...shape, Uint8Array.from(stencil)]);
    return writes;
  });
}

function write(script: Script, image: Image, writes: Write[]): void {
  for (const call of writes) script.call(...call).isChanging = script.options.isChanging(image);
}

function fillAttached(script: Script, image: Image, format: InternalFormat, place: Omit<Attached, 'layer'>): void {
  const { depth, stencil } = image.format;
  const both = stencil ? GL.DEPTH_STENCIL_ATTACHMENT : GL.DEPTH_ATTACHMENT;
  const point = depth ? both : stencil ? GL.STENCIL_ATTACHMENT : GL.COLOR_ATTACHMENT0;
  writesOf(script, image, format).forEach((writes, layer) => {
    if (writes.length === 0) return;
    const framebuffer = script.makeScratch('createFramebuffer');
    script.call('bindFramebuffer', GL.FRAMEBUFFER, framebuffer);
    attach(script, point, { ...place, layer });
    write(script, image, writes);
    script.call('bindFramebuffer', GL.FRAMEBUFFER, null);
    script.call('deleteFramebuffer', framebuffer);
  });
}

function restoreParameters(script: Script, kind: 'tex' | 'sampler', subject: unknown, given: object): void {
  const initial: Partial<TextureParameters> = kind === 'tex' ? new WebGLTexture(Symbol()).parameters : INITIAL_SAMPLER;
  for (const [name, parameter] of Object.entries(TEXTURE_PARAMETERS)) {
    const { field, values } = parameter!;
    const value = (given as Partial<TextureParameters>)[field];
    const suffix = values === 'float' || values === 'ratio' ? 'f' : 'i';
    if (!Object.is(value, initial[field])) script.call(`${kind}Parameter${suffix}`, subject, Number(name), value);
  }
}

function restoreLevel(script: Script, texture: SavedTexture, { level, face, store, blocks }: SavedLevel): void {
  const { format, image, width, height, depth } = store;
  const size = hasLayers(texture.target) ? [width, height, depth] : [width, height];
  const suffix = `Image${size.length}D`;
  const address = [targetOfFace(texture.target, face), level];
  const box = [...size.map(() => 0), ...size];
  const isImmutable = texture.immutableLevels > 0;
  if (format.blocks !== undefined) {
    const data = blocks ?? new Uint8Array(compressedLength(format.blocks, store));
    if (!isImmutable) script.call(`compressedTex${suffix}`, ...address, format.id, ...size, 0, data);
    else if (blocks !== undefined) script.call(`compressedTexSub${suffix}`, ...address, ...box, format.id, data);
    return;
  }
  const contents = image !== null && isColor(format) ? script.checkpoint.objects.contents.of(image) : null;
  const colors = contents && colorsOf(image!, format, contents);
  if (isImmutable && colors === null) return;
  const pixels = [format.format, format.types[0], colors];
  const call = isImmutable
    ? script.call(`texSub${suffix}`, ...address, ...box, ...pixels)
    : script.call(`tex${suffix}`, ...address, format.id, ...size, 0, ...pixels);
  call.isChanging = colors !== null && script.options.isChanging(image!);
}

function restoreTexture(script: Script, texture: SavedTexture): void {
  const { object, target, immutableLevels, levels } = texture;
  script.make(object, 'createTexture');
  if (target === 0) return;
  script.call('bindTexture', target, object);
  if (immutableLevels > 0) {
    const { format, width, height, depth } = levels[0].store;
    const size = hasLayers(target) ? [width, height, depth] : [width, height];
    script.call(`texStorage${size.length}D`, target, immutableLevels, format.id, ...size);
  }
  for (const level of levels) restoreLevel(script, texture, level);
  restoreParameters(script, 'tex', target, texture.parameters);
  script.call('bindTexture', target, null);
  for (const { level, face, store } of levels) {
    if (store.image !== null && !isColor(store.format))
      fillAttached(script, store.image, store.format, { object, level, face });
  }
}

function restoreRenderbuffer(script: Script, { object, everBound, store }: SavedRenderbuffer): void {
  script.make(object, 'createRenderbuffer');
  if (everBound) script.call('bindRenderbuffer', GL.RENDERBUFFER, object);
  if (store === undefined) return;
  const { format, width, height, samples, image } = store;
  if (samples === 1) script.call('renderbufferStorage', GL.RENDERBUFFER, format.id, width, height);
  else script.call('renderbufferStorageMultisample', GL.RENDERBUFFER, samples, format.id, width, height);
  if (image !== null) fillAttached(script, image, format, { object, level: 0, face: 0 });
}

function restoreDrawingBuffer(script: Script): void {
  const { drawingBuffer, colorSpace } = script.checkpoint;
  const { color, depthStencil, depth, stencil, width, height } = drawingBuffer;
  const { id } = formatStoredAs(color.format);
  if (id !== GL.RGBA8 && id !== GL.RGB8) script.call('drawingBufferStorage', id, width, height);
  if (colorSpace !== 'srgb') script.call('drawingBufferColorSpace', colorSpace);
  const attachments: Record<string, Attachment | null> = { writeDepth: depth, writeStencil: stencil };
  for (const image of depthStencil === null ? [color] : [color, depthStencil]) {
    const [writes = []] = writesOf(script, image, formatStoredAs(image.format));
    write(
      script,
      image,
      writes.filter(([method]) => attachments[method] !== null),
    );
  }
}

/** All state must be as in a new context, and is left so, but for the renderbuffer's binding. */
export function restoreImages(script: Script): void {
  const { textures, renderbuffers, samplers } = script.checkpoint.objects;
  script.call('pixelStorei', GL.UNPACK_ALIGNMENT, 1);
  for (const texture of textures) restoreTexture(script, texture);
  for (const renderbuffer of renderbuffers) restoreRenderbuffer(script, renderbuffer);
  restoreDrawingBuffer(script);
  script.call('pixelStorei', GL.UNPACK_ALIGNMENT, 4);
  for (const { object, parameters } of samplers) {
    restoreParameters(script, 'sampler', script.make(object, 'createSampler'), parameters);
  }
}
