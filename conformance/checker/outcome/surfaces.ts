// What each image may hold, at the samples that have been looked at. While one framebuffer is drawn to, its colours, depth
// and stencil are followed together, since they go the same way at a close comparison.
import type { Inputs } from '../measure/inputs.ts';
import { channelsOf } from '../measure/packing.ts';
import type { Surface, Target } from '../script/framebuffers.ts';
import type { TexelsStep } from '../script/steps.ts';
import type { Image } from '../script/textures.ts';
import { hull, type Interval, widened } from '../tolerances.ts';
import { depthRounding } from './compare.ts';
import { type Content, contentOf, eitherColor, knownColor } from './content.ts';

/** What a sample of one surface may hold: the depths and stencil values of these, or their colours at a location. */
export interface Held {
  contents: Content[];
  location: number;
}

/** Cells go by sample, then row, then column. */
export interface Framebuffer {
  read(cell: number): Content[];
  write(cell: number, contents: Content[]): void;
}

export const BLANK: Content = contentOf([], { range: hull(1) }, 0, { covered: 0 });

const NO_COLOR = knownColor([0, 0, 0, 0].map((zero) => hull(zero)));

class Plane {
  readonly cells = new Map<number, Held>();
  /** For a cell that is not among them. */
  otherwise: (cell: number) => Held;

  constructor({ format: { bits } }: Image) {
    const color = knownColor([0, 0, 0, Number(bits.length < 4)].map((channel) => hull(channel)));
    const blank = { contents: [{ ...BLANK, colors: [color] }], location: 0 };
    this.otherwise = () => blank;
  }

  at(cell: number): Held {
    return this.cells.get(cell) ?? this.otherwise(cell);
  }
}

export class Surfaces {
  readonly #planes = new Map<Image, Plane[]>();

  planeOf({ image, layer }: Surface): Plane {
    if (!this.#planes.has(image)) this.#planes.set(image, []);
    return (this.#planes.get(image)![layer] ??= new Plane(image));
  }

  /** From now on the surface holds what the side went on with at that step. */
  fill(surface: Surface, step: TexelsStep, inputs: Inputs): void {
    const [plane, { format, size }] = [this.planeOf(surface), step.image];
    const channels = channelsOf(format);
    const channelAt = (value: number, channel: number): Interval => {
      // It was read as a byte.
      const steps = format.kind === 'unorm' && format.bits[channel] <= 8 ? 2 ** format.bits[channel] - 1 : undefined;
      return hull(steps === undefined ? value : Math.round(value * steps) / steps);
    };
    plane.cells.clear();
    plane.otherwise = (cell) => {
      const first = channels * (surface.layer * size[0] * size[1] + cell);
      const color = Array.from(inputs.texelsOf(step).subarray(first, first + channels), channelAt);
      const depth = { range: widened(color[0], depthRounding(format)) };
      return { contents: [{ ...BLANK, colors: [knownColor(color)], depth }], location: 0 };
    };
  }

  open({ colors, depthStencil }: Pick<Target, 'colors' | 'depthStencil'>): Framebuffer {
    const [depths, ...planes] = [depthStencil, ...colors].map((surface) => surface && this.planeOf(surface));
    const leader = depths ?? planes.find((plane) => plane !== undefined);
    let last: { parts: (Held | undefined)[]; contents: Content[] } | undefined;
    return {
      read(cell) {
        const { contents } = leader?.at(cell) ?? { contents: [BLANK] };
        const parts = planes.map((plane) => plane?.at(cell));
        const isTogether = parts.every(
          (part, location) => part === undefined || (part.contents === contents && part.location === location),
        );
        if (isTogether && contents[0].colors.length === planes.length) return contents;
        const all = [{ contents, location: 0 }, ...parts];
        if (
          last?.parts.every((part, at) => part?.contents === all[at]?.contents && part?.location === all[at]?.location)
        )
          return last.contents;
        const joined = contents.map((content) => {
          const colors = parts.map((part) =>
            part === undefined
              ? NO_COLOR
              : eitherColor(
                  (part.contents === contents ? [content] : part.contents).map((one) => one.colors[part.location]),
                ),
          );
          return contentOf(colors, content.depth, content.stencil, content);
        });
        last = { parts: all, contents: joined };
        return joined;
      },
      write(cell, contents) {
        depths?.cells.set(cell, { contents, location: 0 });
        planes.forEach((plane, location) => plane?.cells.set(cell, { contents, location }));
      },
    };
  }
}
