// A device that tells a journal of its work, and otherwise is the one that it extends.
import type { Program } from '../../compiler/index.ts';
import type { BlitDescription, Box, CopyDescription } from '../../core/descriptions/blit.ts';
import type { Attachment, ClearDescription, DrawDescription } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import type { PixelFormat } from '../../core/formats/formats.ts';
import type { Image, Resource } from '../../core/layouts/resources.ts';
import { ASPECTS, blitEffects, clearEffects, copyEffects, replacementEffects } from '../../device/deferral/effects.ts';
import type { DrawCopy } from '../../device/deferral/snapshot.ts';
import type { Device } from '../../device/index.ts';
import type { DeviceMaker } from '../context/context.ts';
import { attachmentsOf, Journal } from './journal.ts';

type JournaledClass = new (...args: ConstructorParameters<typeof Device>) => Device & { journal: Journal };

const layersOf = (image: Image, first = 0, length = image.depth): Attachment[] =>
  Array.from({ length }, (_, at) => ({ image, layer: first + at }));

function journaled(Base: typeof Device): JournaledClass {
  return class extends Base {
    journal!: Journal;
    /** Whether it is inside a command, whose own reads and writes are no news. */
    #isInside = false;
    readonly #scratch = new WeakSet<Image>();

    override draw(program: Program, draw: DrawDescription): void {
      let copy: DrawCopy | undefined;
      this.#command(
        () => (copy = this.journal.addDraw(program, draw)),
        () => super.draw(program, draw, copy),
      );
    }

    override clear(clear: ClearDescription): void {
      const add = (): void =>
        this.journal.add({ kind: 'clear', clear }, clearEffects(clear), attachmentsOf(clear.target));
      this.#command(add, () => super.clear(clear));
    }

    override blit(blit: BlitDescription): void {
      const { source, destination } = blit;
      const add = (): void =>
        this.#scratch.has(destination.image)
          ? this.#noteRead(source.image)
          : this.journal.add({ kind: 'blit', blit }, blitEffects(blit), [destination]);
      this.#command(add, () => super.blit(blit));
    }

    override copy(copy: CopyDescription): void {
      const {
        source,
        destination,
        area: from,
        to: [x, y],
        isWhole,
      } = copy;
      const effects = copyEffects(source, destination, ASPECTS.color, isWhole);
      this.#command(
        () => this.journal.add({ kind: 'copy', source, from, to: { ...from, x, y } }, effects, [destination]),
        () => super.copy(copy),
      );
    }

    override generateLevel(image: Image, destination: Image): void {
      const effects = replacementEffects(destination, ASPECTS.color, [image]);
      const [from, to] = [image, destination].map(({ width, height }) => ({ x: 0, y: 0, width, height }));
      const add = (): void =>
        this.journal.add({ kind: 'mipmap', source: { image, layer: 0 }, from, to }, effects, layersOf(destination));
      this.#command(add, () => super.generateLevel(image, destination));
    }

    override read(resource: Resource): Uint8Array {
      if (this.#isNews && 'format' in resource) this.#noteRead(resource);
      return super.read(resource);
    }

    override write(resource: Resource, start = 0, end = resource.size): Uint8Array {
      const bytes = super.write(resource, start, end);
      if (!this.#isNews) return bytes;
      this.journal.beforeChange(resource, start, end - start, () => bytes);
      if (end - start === resource.size) this.journal.noteReplaced(resource);
      return bytes;
    }

    override writeBox(image: Image, box: Box): Uint8Array {
      const isWhole = box.width === image.width && box.height === image.height && box.depth === image.depth;
      const attachments = layersOf(image, box.z, box.depth);
      const accesses = attachments.flatMap((layer) =>
        copyEffects(layer, layer, ASPECTS.all, isWhole).accesses.slice(1),
      );
      if (this.#isNews) this.journal.add({ kind: 'upload', to: box }, { inputs: [], accesses }, attachments);
      if (this.#isNews && isWhole) this.journal.noteReplaced(image);
      return super.writeBox(image, box);
    }

    override createImage(...args: Parameters<Device['createImage']>): Image {
      const image = super.createImage(...args);
      if (this.#isNews) this.journal.numberOf(image);
      return image;
    }

    override createScratchImage(format: PixelFormat, width: number, height: number): Image {
      const wasInside = this.#isInside;
      this.#isInside = true;
      try {
        const image = super.createScratchImage(format, width, height);
        this.#scratch.add(image);
        return image;
      } finally {
        this.#isInside = wasInside;
      }
    }

    override release(resource: Resource): void {
      if (this.#isNews) this.journal.beforeChange(resource, 0, resource.size, () => super.read(resource));
      super.release(resource);
    }

    /** One that was dropped and never deleted is freed in the middle of an allocation, where nothing may be drawn. */
    protected override free(resource: Resource): void {
      const { address, size } = resource;
      this.journal.beforeChange(resource, 0, size, () => this.queue.heap.u8.subarray(address, address + size));
      this.journal.noteFreed(resource);
      super.free(resource);
    }

    get #isNews(): boolean {
      return !this.#isInside && !this.isCatchingUp;
    }

    #noteRead(resource: Resource): void {
      if (!this.journal.context.buffers.get(GL.PIXEL_PACK_BUFFER) || this.#scratch.has(resource as Image)) return;
      this.journal.add({ kind: 'read' }, { inputs: [resource], accesses: [] }, [], true);
    }

    #command(add: () => void, run: () => void): void {
      if (!this.#isNews) return run();
      this.#isInside = true;
      try {
        add();
        run();
      } finally {
        this.#isInside = false;
      }
    }
  };
}

const CLASSES = new WeakMap<typeof Device, JournaledClass>();

export function journalingMaker(keepsAll: boolean): DeviceMaker {
  return (context, Kind, options) => {
    if (!CLASSES.has(Kind)) CLASSES.set(Kind, journaled(Kind));
    const journal = (context.log.journal = new Journal(context, keepsAll));
    return Object.assign(new (CLASSES.get(Kind)!)(options), { journal });
  };
}
