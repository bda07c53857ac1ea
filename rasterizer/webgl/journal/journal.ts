// A context's journal: the work of the frame on show, kept so that a tool can say later what the picture came from.
// Outside a page, everything since the context was made counts as one frame.
import type { Program } from '../../compiler/index.ts';
import type { Command } from '../../core/descriptions/commands.ts';
import type { Attachment, DrawDescription, RenderTarget } from '../../core/descriptions/draw.ts';
import { StateCopies } from '../../core/descriptions/state-copies.ts';
import type { Image, Resource } from '../../core/layouts/resources.ts';
import type { Effects } from '../../device/deferral/effects.ts';
import { copyOfDraw, type DrawCopy } from '../../device/deferral/snapshot.ts';
import type { CallJournal, CallKind } from '../context/call-log.ts';
import type { Context } from '../context/context.ts';
import type { DrawingBuffer } from '../context/drawing-buffer.ts';
import { Contents } from './contents.ts';
import type { Details, DrawDetails, Entry } from './entry.ts';
import { FactFinder } from './facts.ts';
import { whyIncomplete } from './incomplete.ts';
import { needsOf } from './needs.ts';

/** A frame keeps at least its last so many entries, and at most so many bytes that were overwritten. */
const MOST_ENTRIES = 10_000;
const MOST_KEPT_BYTES = 64 << 20;

const NONE: readonly never[] = [];

class Frame {
  entries: Entry[] = [];
  draws = 0;
  keptBytes = 0;
  /** Set once the frame has drawn to the canvas. */
  drawingBuffer: DrawingBuffer | undefined;
  /** What its own work has written. */
  readonly drawn = new WeakSet<Resource>();

  constructor(
    readonly index: number,
    /** As the page counts. */
    readonly number: number | undefined,
  ) {}
}

export function attachmentsOf({ colors, depth, stencil }: RenderTarget): Attachment[] {
  return [...colors, depth ?? stencil].filter((attachment) => attachment !== null);
}

export class Journal implements CallJournal {
  /** By number, the images that have not been freed. It is filled only if the journal `keepsAll`. */
  readonly images = new Map<number, Image>();
  private current = new Frame(0, undefined);
  /** The last frame before it that drew to the canvas, until it does so itself. */
  private shown: Frame | undefined;
  private readonly numbers = new WeakMap<Image, number>();
  private imagesSeen = 0;
  private readonly contents = new WeakMap<Resource, Contents>();
  private readonly stateCopies = new StateCopies();
  private lastTarget: { target?: RenderTarget; attachments: Attachment[] } = { attachments: [] };
  private readonly readNow = (resource: Resource): Uint8Array => this.context.device.read(resource);

  /** With `keepsAll` it has every entry, and uploads too. */
  constructor(
    readonly context: Context,
    readonly keepsAll: boolean,
  ) {}

  /** Of the frame that is being made. */
  get entries(): readonly Entry[] {
    return this.current.entries;
  }

  /** Images count from 1, in the order in which they are made. */
  numberOf(image: Image): number {
    if (!this.numbers.has(image)) {
      this.numbers.set(image, ++this.imagesSeen);
      if (this.keepsAll) this.images.set(this.imagesSeen, image);
    }
    return this.numbers.get(image)!;
  }

  beginFrame(): void {
    if (this.current.drawingBuffer !== undefined) this.shown = this.current;
    this.current = new Frame(this.current.index + 1, this.context.settings.host.frameNumber?.());
  }

  noteCall(kind: CallKind): void {
    this.followPage();
    if (kind === 'draw') this.current.draws++;
  }

  commandsOfPicture(): Command[] {
    const { entries, drawingBuffer } = this.shown ?? this.current;
    const needs = needsOf(entries, {
      attachments: (drawingBuffer?.colors as Attachment[] | undefined) ?? [],
      need: 'whole',
    });
    const finder = new FactFinder(this);
    return entries.flatMap((entry) => (needs.has(entry) && finder.commandOf(entry)) || []);
  }

  /** Comes before the draw is made. A page has thousands a second, so it makes few objects. */
  addDraw(program: Program, draw: DrawDescription): DrawCopy {
    const { context } = this;
    const { textures, target, feedback } = draw;
    const copy = copyOfDraw(program, draw, this.stateCopies);
    const { effects, description } = copy;
    const contents = effects.inputs.map((resource) => this.contentsOf(resource));
    const incomplete = textures.includes(null)
      ? textures.map((binding, slot) => (binding === null ? whyIncomplete(context, slot) : undefined))
      : NONE;
    if (target !== this.lastTarget.target) this.lastTarget = { target, attachments: attachmentsOf(target) };
    const { attachments } = this.lastTarget;
    const { shaders } = context.program!.linkedFrom!;
    const [number, fillsBuffer] = [this.current.draws - 1, Boolean(feedback)];
    for (const { buffer } of feedback ?? NONE) this.beforeDrawingTo(buffer, true);
    this.push({
      kind: 'draw',
      program,
      shaders,
      description,
      contents,
      incomplete,
      draw: number,
      effects,
      attachments,
      fillsBuffer,
    });
    return copy;
  }

  /** The same for any other work. */
  add(
    details: Exclude<Details, DrawDetails>,
    effects: Effects,
    attachments: readonly Attachment[],
    fillsBuffer = false,
  ): void {
    this.followPage();
    const { current } = this;
    const common = { draw: current.draws, effects, attachments, fillsBuffer };
    // The mipmaps of a texture that was uploaded are part of its contents.
    const isOfUpload = details.kind === 'mipmap' && !current.drawn.has(details.source.image);
    if (isOfUpload) this.beforeDrawingTo(attachments[0].image, false);
    if (!isOfUpload && details.kind !== 'upload') this.push({ ...details, ...common });
    else if (this.keepsAll) current.entries.push({ kind: 'upload', to: details.to, ...common });
  }

  /** `read` gives the bytes from `start` that are about to be overwritten or freed. It is called only if they are wanted. */
  beforeChange(resource: Resource, start: number, length: number, read: () => Uint8Array): void {
    const contents = this.takeContents(resource);
    if (contents === undefined) return;
    if ((this.current.keptBytes += length) > MOST_KEPT_BYTES && !this.keepsAll) return contents.lose();
    const later = contents.change(start, read());
    if (later !== null) this.contents.set(resource, later);
  }

  /** Nothing is left of what was drawn there. */
  noteReplaced(resource: Resource): void {
    this.current.drawn.delete(resource);
  }

  noteFreed(resource: Resource): void {
    this.images.delete(this.numbers.get(resource as Image)!);
  }

  private push(entry: Entry): void {
    const { current, context } = this;
    for (const { image, writes } of entry.effects.accesses) if (writes !== 0) this.beforeDrawingTo(image, true);
    if (current.entries.push(entry) > 2 * MOST_ENTRIES && !this.keepsAll)
      current.entries = current.entries.slice(-MOST_ENTRIES);
    if (entry.attachments.at(0)?.image !== context.drawingBuffer.color) return;
    current.drawingBuffer = context.drawingBuffer;
    this.shown = undefined;
  }

  /** As in a frame capture, a picture also ends when its drawing buffer is replaced. */
  private followPage(): void {
    const { settings, drawingBuffer } = this.context;
    const number = settings.host.frameNumber?.();
    const isReplaced = (this.current.drawingBuffer ?? drawingBuffer) !== drawingBuffer;
    if (number !== undefined && (number !== this.current.number || isReplaced)) this.beginFrame();
  }

  private beforeDrawingTo(resource: Resource, isDrawn: boolean): void {
    if (isDrawn && this.current.drawn.has(resource)) return;
    // In a page, reading it would draw earlier frames that nobody may ever see.
    if (this.current.number !== undefined) this.takeContents(resource)?.lose();
    else this.beforeChange(resource, 0, resource.size, () => this.readNow(resource));
    if (isDrawn) this.current.drawn.add(resource);
    else this.current.drawn.delete(resource);
  }

  /** Undefined if no frame that is kept has read the resource. */
  private takeContents(resource: Resource): Contents | undefined {
    const contents = this.contents.get(resource);
    this.contents.delete(resource);
    return contents !== undefined && contents.frame >= (this.shown ?? this.current).index ? contents : undefined;
  }

  private contentsOf(resource: Resource): Contents | null {
    if (this.current.drawn.has(resource)) return null;
    let contents = this.contents.get(resource);
    if (contents === undefined) this.contents.set(resource, (contents = new Contents(resource, this.readNow)));
    contents.frame = this.current.index;
    return contents;
  }
}
