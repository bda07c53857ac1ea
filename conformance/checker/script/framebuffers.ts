// Follows a scene's framebuffers and renderbuffers, to know which images a call draws into or reads.
import type { Call, Value } from '../../../scene/recording/recording.ts';
import type { Size } from '../../../scene/scene.ts';
import { SAMPLES, Unjudged } from '../tolerances.ts';
import { handleOf, integer, nameOf } from './arguments.ts';
import { formatOf } from './formats.ts';
import { faceOf, type Image, type Textures } from './textures.ts';

/** One slice, layer or face of an image. */
export interface Surface {
  image: Image;
  layer: number;
}

/** What a framebuffer draws into, at one time. */
export interface Target {
  size: Size;
  samples: number;
  /** By the location of the output that each one takes. */
  colors: (Surface | undefined)[];
  /** WebGL keeps depth and stencil in one image. */
  depthStencil?: Surface;
  hasDepth: boolean;
  hasStencil: boolean;
}

interface Attachment {
  handle: Value;
  /** A level or a renderbuffer may be given another size after it is attached. */
  image: () => Image | undefined;
  layer: number;
}

interface Framebuffer {
  attachments: Map<string, Attachment>;
  drawBuffers: Value[];
  readBuffer: Value;
}

const FIRST = 'COLOR_ATTACHMENT0';

const emptyFramebuffer = (): Framebuffer => ({ attachments: new Map(), drawBuffers: [FIRST], readBuffer: FIRST });

const pointOf = (name: Value): string => String(name).replace(/_WEBGL$/, '');

function surfaceAt({ attachments }: Framebuffer, point: Value): Surface | undefined {
  const attachment = attachments.get(point === 'BACK' ? FIRST : pointOf(point));
  const image = attachment?.image();
  return image && { image, layer: attachment!.layer };
}

export class Framebuffers {
  /** Handles; null is the drawing buffer. */
  drawing: Value = null;
  reading: Value = null;
  #renderbuffer: Value = null;
  readonly #framebuffers = new Map<Value, Framebuffer>([[null, emptyFramebuffer()]]);
  readonly #renderbuffers = new Map<Value, Image>();
  readonly #textures: Textures;

  constructor(textures: Textures) {
    this.#textures = textures;
  }

  /** Gives the drawing buffer new images. */
  resize(size: Size, { alpha = true, depth = true, stencil = false, antialias }: WebGLContextAttributes): void {
    const [color, depthStencil] = [alpha ? 'RGBA8' : 'RGB8', 'DEPTH24_STENCIL8'].map((name): Attachment => {
      const image = {
        name: 'the drawing buffer',
        format: formatOf(name),
        size: [...size, 1],
        samples: antialias ? SAMPLES : 1,
      };
      return { handle: FIRST, image: () => image, layer: 0 };
    });
    const { attachments } = this.#framebuffers.get(null)!;
    attachments.set(FIRST, color);
    if (depth) attachments.set('DEPTH_ATTACHMENT', depthStencil);
    if (stencil) attachments.set('STENCIL_ATTACHMENT', depthStencil);
  }

  follow({ call: method, args }: Call): void {
    const [first, second] = args;
    if (method === 'bindFramebuffer') {
      const handle = handleOf(second);
      if (!this.#framebuffers.has(handle)) this.#framebuffers.set(handle, emptyFramebuffer());
      if (first !== 'READ_FRAMEBUFFER') this.drawing = handle;
      if (first !== 'DRAW_FRAMEBUFFER') this.reading = handle;
    } else if (method === 'deleteFramebuffer') {
      if (this.drawing === first) this.drawing = null;
      if (this.reading === first) this.reading = null;
    } else if (method === 'deleteTexture' || method === 'deleteRenderbuffer') {
      for (const { attachments } of [this.drawing, this.reading].map((handle) => this.#framebuffers.get(handle)!)) {
        for (const [point, { handle }] of attachments) if (handle === first) attachments.delete(point);
      }
    } else if (method === 'bindRenderbuffer') this.#renderbuffer = second;
    else if (method === 'drawBuffers') this.#framebuffers.get(this.drawing)!.drawBuffers = [first].flat();
    else if (method === 'readBuffer') this.#framebuffers.get(this.reading)!.readBuffer = first;
    else if (method.startsWith('renderbufferStorage')) this.#allocate(args);
    else if (method.startsWith('framebuffer')) this.#attach(method, args);
  }

  #allocate(args: Value[]): void {
    const [name, width, height] = args.slice(-3);
    const samples = args.length === 5 ? integer(args[1]) : 0;
    if (samples > SAMPLES) throw new Unjudged(`a renderbuffer has more than ${SAMPLES} samples`);
    const size = [integer(width), integer(height), 1];
    this.#renderbuffers.set(this.#renderbuffer, {
      name: nameOf(this.#renderbuffer),
      format: formatOf(name),
      size,
      samples: samples > 0 ? SAMPLES : 1,
    });
  }

  #attach(method: string, [target, point, ...args]: Value[]): void {
    const { attachments } = this.#framebuffers.get(target === 'READ_FRAMEBUFFER' ? this.reading : this.drawing)!;
    const [handle, level, layer] = method === 'framebufferTextureLayer' ? args : [args[1], args[2], faceOf(args[0])];
    const texture = this.#textures.named(handle);
    const image = (): Image | undefined => texture?.levels[integer(level)] ?? this.#renderbuffers.get(handle);
    const points = point === 'DEPTH_STENCIL_ATTACHMENT' ? ['DEPTH_ATTACHMENT', 'STENCIL_ATTACHMENT'] : [pointOf(point)];
    for (const one of points) attachments.set(one, { handle, image, layer: integer(layer) });
  }

  #target(handle: Value, points: Value[]): Target {
    const framebuffer = this.#framebuffers.get(handle)!;
    const [depth, stencil] = ['DEPTH', 'STENCIL'].map((name) => surfaceAt(framebuffer, `${name}_ATTACHMENT`));
    const [any] = [...framebuffer.attachments.values()].flatMap(({ image }) => image() ?? []);
    if (any === undefined) throw new Unjudged('it cannot tell what a framebuffer has attached');
    return {
      size: [any.size[0], any.size[1]],
      samples: any.samples,
      colors: points.map((point) => surfaceAt(framebuffer, point)),
      depthStencil: depth ?? stencil,
      hasDepth: depth !== undefined,
      hasStencil: stencil !== undefined,
    };
  }

  get drawTarget(): Target {
    return this.#target(this.drawing, this.#framebuffers.get(this.drawing)!.drawBuffers);
  }

  /** Its one colour is the read buffer. */
  get readTarget(): Target {
    return this.#target(this.reading, [this.#framebuffers.get(this.reading)!.readBuffer]);
  }

  get drawingBuffer(): Target {
    return this.#target(null, [FIRST]);
  }
}

export const surfacesOf = ({ colors, depthStencil }: Target): Surface[] =>
  [...colors, depthStencil].filter((surface) => surface !== undefined);
