// What each image may hold. While one framebuffer is drawn to, its colours, depth and stencil are followed together,
// since they go the same way at a close comparison; when another takes over, each goes back to its image.
import type { Numbers } from '../measure/vertices.ts';
import { surfacesOf, type Surface, type Target } from '../script/framebuffers.ts';
import type { Image } from '../script/textures.ts';
import { hull, hullOf, type Interval } from '../tolerances.ts';
import { Framebuffer, type Content } from './framebuffer.ts';
import { stored } from './rounding.ts';

/** For each sample of a surface, each thing that it may hold. A colour image uses only `color`, and others the rest. */
export type Plane = Content[][];

const NO_COLOR = [0, 0, 0, 0].map((value) => hull(value));
const NOTHING: Content[] = [{ color: NO_COLOR, depth: hull(1), stencil: 0 }];

const isSame = (a?: Surface, b?: Surface): boolean => a?.image === b?.image && a?.layer === b?.layer;

export class Surfaces {
  readonly #planes = new Map<Image, Plane[]>();
  /** Measured texels that have yet to become planes. */
  readonly #given = new Map<Image, Numbers>();
  readonly #isOwn: boolean;
  #open: Framebuffer | undefined;

  constructor(isOwn: boolean) {
    this.#isOwn = isOwn;
  }

  /** From now on the image holds these. */
  fill(image: Image, texels: Numbers): void {
    this.#close(image);
    this.#planes.delete(image);
    this.#given.set(image, texels);
  }

  /** It may be changed in place, until the next framebuffer is opened. */
  plane({ image, layer }: Surface): Plane {
    this.#close(image);
    if (!this.#planes.has(image)) this.#planes.set(image, []);
    return (this.#planes.get(image)![layer] ??= this.#firstPlane(image, layer));
  }

  #firstPlane(image: Image, layer: number): Plane {
    const length = image.size[0] * image.size[1] * image.samples;
    const texels = this.#given.get(image);
    if (texels === undefined) {
      const color = NO_COLOR.map((zero, channel) =>
        image.format.kind === 'depth' || channel < image.format.bits.length
          ? zero
          : stored(image.format, channel, zero, true),
      );
      return Array<Content[]>(length).fill([{ ...NOTHING[0], color }]);
    }
    return Array.from({ length }, (_, cell) => {
      const color = [0, 1, 2, 3].map((channel): Interval => hull(texels[4 * (layer * length + cell) + channel]));
      return [{ color, depth: color[0], stencil: 0 }];
    });
  }

  open(target: Target): Framebuffer {
    const { colors, depthStencil, size, samples } = target;
    const old = this.#open?.target;
    const isOpen =
      old?.colors.length === colors.length &&
      isSame(old.depthStencil, depthStencil) &&
      colors.every((surface, at) => isSame(surface, old.colors[at]));
    if (isOpen) return (this.#open = new Framebuffer(target, this.#open!.cells, this.#isOwn));
    this.#close();
    const [depths, ...planes] = [depthStencil, ...colors].map((surface) => surface && this.plane(surface));
    let last: { parts: Content[][]; contents: Content[] } | undefined;
    const cells = Array.from({ length: size[0] * size[1] * samples }, (_, cell) => {
      const parts = [depths, ...planes].map((plane) => plane?.[cell] ?? NOTHING);
      if (last?.parts.every((part, at) => part === parts[at])) return last.contents;
      const color = parts.slice(1).flatMap((contents) => hullOf(contents.map((content) => content.color)));
      last = { parts, contents: parts[0].map((content) => ({ ...content, color })) };
      return last.contents;
    });
    return (this.#open = new Framebuffer(target, cells, this.#isOwn));
  }

  /** If an image is named, only a framebuffer that has it is closed. */
  #close(image?: Image): void {
    if (this.#open === undefined) return;
    const { target, cells } = this.#open;
    if (image !== undefined && !surfacesOf(target).some((surface) => surface.image === image)) return;
    this.#open = undefined;
    const put = (surface: Surface | undefined, plane: () => Plane): void => {
      if (surface !== undefined) this.#planes.get(surface.image)![surface.layer] = plane();
    };
    put(target.depthStencil, () => [...cells]);
    target.colors.forEach((surface, at) =>
      put(surface, () =>
        target.colors.length === 1
          ? [...cells]
          : cells.map((contents) =>
              contents.map((content) => ({ ...content, color: content.color.slice(4 * at, 4 * at + 4) })),
            ),
      ),
    );
  }

  /** What a colour surface may hold, for a read that leaves the open framebuffer as it is. */
  peek(surface: Surface): Plane {
    const colors = this.#open?.target.colors;
    return colors?.length === 1 && isSame(colors[0], surface) ? this.#open!.cells : this.plane(surface);
  }
}
