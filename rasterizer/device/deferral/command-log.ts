// The log of commands that have not run yet. It drops those whose results nothing can read any more, and runs the
// others, in their order, when their results are asked for.
import { type Image, OutOfMemoryError, type Resource } from '../../core/layouts/resources.ts';
import type { Bounds } from '../../stages/primitive/settings.ts';
import { type Access, ASPECTS, type Effects } from './effects.ts';

/** When the commands that cannot be dropped hold more memory than this, they run. */
const MAX_LIVE_BYTES = 64 << 20;
/** Dead commands are looked for when the log has grown by half, and by at least this much. */
const MIN_GROWTH = 1 << 20;
/** Roughly what an entry costs beside its data. */
const ENTRY_BYTES = 1024;

interface Command {
  readonly effects: Effects;
  readonly bytes: number;
  run(): void;
}

/**
 * Bytes that have been changed since an earlier command, which reads them, was logged. A change is made at once. It is
 * taken back before that command runs and made again afterwards, both by exchanging these bytes with the resource's.
 */
interface SavedBytes {
  readonly resource: Resource;
  readonly start: number;
  contents: Uint8Array;
}

type Entry = Command | SavedBytes;

function contains(outer: Bounds, inner: Bounds): boolean {
  return (
    outer.left <= inner.left && outer.bottom <= inner.bottom && outer.right >= inner.right && outer.top >= inner.top
  );
}

/** What the log knows of a resource that it names. The first two may still reflect dead commands. */
class Usage {
  isRead = false;
  isWritten = false;
  isReleased = false;
  /** While looking for dead commands: by layer, the aspects that no later command or call can read. */
  private readonly unneeded: number[] = [];
  /** And a rectangle whose colours none can read. */
  private readonly unneededAreas: (Bounds | null)[] = [];

  /** A buffer has no layers. */
  constructor(private readonly layers: number) {
    this.setUnneeded(0);
  }

  setUnneeded(aspects: number): void {
    for (let layer = 0; layer < this.layers; layer++) {
      this.unneeded[layer] = aspects;
      this.unneededAreas[layer] = null;
    }
  }

  needsWritesOf({ layer, writes, area }: Access): boolean {
    const unneededArea = this.unneededAreas[layer];
    if (area !== null && unneededArea !== null && contains(unneededArea, area)) return false;
    return (writes & ~this.unneeded[layer]) !== 0;
  }

  passBackOver({ layer, reads, replaces, area }: Access): void {
    this.unneeded[layer] = (this.unneeded[layer] | replaces) & ~reads;
    if (area !== null || reads !== 0) this.unneededAreas[layer] = area;
  }
}

/** What the log needs of its device. */
export interface LogHost {
  /** Some bytes of a resource as they are now, to be changed. */
  bytesToWrite(resource: Resource, start: number, end: number): Uint8Array;
  free(resource: Resource): void;
}

const isCommand = (entry: Entry): entry is Command => 'run' in entry;
const sizeOf = (entry: Entry): number => ENTRY_BYTES + (isCommand(entry) ? entry.bytes : entry.contents.length);

function forEachUse({ inputs, accesses }: Effects, visit: (resource: Resource, writes: boolean) => void): void {
  for (const resource of inputs) visit(resource, false);
  for (const { image, writes } of accesses) visit(image, writes !== 0);
}

/** The resources of some commands. An earlier command must run before them if it writes one, or reads a written one. */
class Dependencies {
  private readonly isWritten = new Map<Resource, boolean>();

  add(effects: Effects): void {
    forEachUse(effects, (resource, writes) =>
      this.isWritten.set(resource, writes || this.isWritten.get(resource) === true),
    );
  }

  include(effects: Effects): boolean {
    let found = false;
    forEachUse(effects, (resource, writes) => {
      found ||= writes ? this.isWritten.has(resource) : this.isWritten.get(resource) === true;
    });
    return found;
  }
}

export class CommandLog {
  /** Whether one of the log's commands is running. What that asks of the device must be done at once. */
  isRunning = false;
  private entries: Entry[] = [];
  private readonly usages = new Map<Resource, Usage>();
  /** Of the entries, and of the released resources that they name. */
  private bytes = 0;
  private bytesAtNextSearch = MIN_GROWTH;

  constructor(private readonly host: LogHost) {}

  /** `bytes` is the size of any data that `run` keeps. */
  add(effects: Effects, run: () => void, bytes = 0): void {
    this.append({ effects, bytes, run });
    this.limitSize();
  }

  isWritten(resource: Resource): boolean {
    return this.usages.get(resource)?.isWritten === true;
  }

  /** Runs what must come before a command that the caller will run itself. */
  runBefore(effects: Effects): void {
    let mustWait = false;
    forEachUse(effects, (resource, writes) => {
      const usage = this.usages.get(resource);
      mustWait ||= usage !== undefined && (usage.isWritten || (writes && usage.isRead));
    });
    if (!mustWait) return;
    this.dropDead(effects);
    const dependencies = new Dependencies();
    dependencies.add(effects);
    const chosen = new Set<Entry>();
    for (const entry of this.entries.toReversed()) {
      if (!isCommand(entry) || !dependencies.include(entry.effects)) continue;
      dependencies.add(entry.effects);
      chosen.add(entry);
    }
    this.run((command) => chosen.has(command));
  }

  /** Brings a resource's bytes up to date. */
  runWritersOf(resource: Resource): void {
    if (this.isWritten(resource)) this.runBefore({ inputs: [resource], accesses: [] });
  }

  runAll(): void {
    this.dropDead();
    this.run(() => true);
  }

  /** Call before changing bytes of a resource other than by a logged command. */
  prepareChange(resource: Resource, start: number, end: number): void {
    this.runWritersOf(resource);
    const isRead = (): boolean => this.usages.get(resource)?.isRead === true;
    if (!isRead()) return;
    // The search may find that the readers are dead, which saves the copy.
    this.limitSize(end - start);
    if (isRead()) this.append({ resource, start, contents: this.host.bytesToWrite(resource, start, end).slice() });
  }

  /** It is freed once no command names it. */
  release(resource: Resource): void {
    const usage = this.usages.get(resource);
    if (usage === undefined) return this.host.free(resource);
    usage.isReleased = true;
    this.bytes += resource.size;
  }

  /** Drops dead commands if a search is due, and runs the rest if they hold too much. */
  limitSize(comingBytes = 0): void {
    if (this.bytes + comingBytes < this.bytesAtNextSearch) return;
    this.dropDead();
    if (this.bytes > MAX_LIVE_BYTES) this.run(() => true);
  }

  /** Forgets everything, for a device that has ended. */
  reset(): void {
    this.entries = [];
    this.usages.clear();
    this.bytes = 0;
  }

  private append(entry: Entry): void {
    this.entries.push(entry);
    this.bytes += sizeOf(entry);
    if (!isCommand(entry)) return;
    for (const resource of entry.effects.inputs) this.usageOf(resource).isRead = true;
    for (const { image, reads, writes } of entry.effects.accesses) {
      const usage = this.usageOf(image);
      usage.isRead ||= reads !== 0;
      usage.isWritten ||= writes !== 0;
    }
  }

  private usageOf(resource: Resource): Usage {
    let usage = this.usages.get(resource);
    if (usage === undefined) this.usages.set(resource, (usage = new Usage((resource as Partial<Image>).depth ?? 0)));
    return usage;
  }

  /**
   * Goes through the log from its end, where everything is needed that has not been released. A command is live if it
   * writes something needed. Before it, what it replaces is not needed, and what it reads is.
   */
  private dropDead(next?: Effects): void {
    for (const usage of this.usages.values()) usage.setUnneeded(usage.isReleased ? ASPECTS.all : 0);
    if (next !== undefined) this.passBackOver(next);
    const live: Entry[] = [];
    for (let index = this.entries.length - 1; index >= 0; index--) {
      const entry = this.entries[index];
      if (isCommand(entry)) {
        if (!this.writesSomethingNeeded(entry.effects)) continue;
        this.passBackOver(entry.effects);
      }
      live.push(entry);
    }
    this.keepOnly(live.reverse());
  }

  private writesSomethingNeeded({ accesses }: Effects): boolean {
    return accesses.some((access) => this.usageOf(access.image).needsWritesOf(access));
  }

  private passBackOver({ inputs, accesses }: Effects): void {
    for (const access of accesses) this.usageOf(access.image).passBackOver(access);
    for (const resource of inputs) this.usageOf(resource).setUnneeded(0);
  }

  /** Starts the log anew with these entries, less the saved bytes that no command reads. */
  private keepOnly(entries: readonly Entry[]): void {
    for (const usage of this.usages.values()) usage.isRead = usage.isWritten = false;
    this.entries = [];
    this.bytes = 0;
    for (const entry of entries) if (isCommand(entry) || this.usages.get(entry.resource)?.isRead) this.append(entry);
    for (const [resource, { isRead, isWritten, isReleased }] of this.usages) {
      if (isRead || isWritten) {
        if (isReleased) this.bytes += resource.size;
        continue;
      }
      this.usages.delete(resource);
      if (isReleased) this.host.free(resource);
    }
    this.bytesAtNextSearch = this.bytes + Math.max(this.bytes / 2, MIN_GROWTH);
  }

  /** Runs the chosen commands, each with the bytes that its resources had when it was logged. */
  private run(isChosen: (command: Command) => boolean): void {
    const used = new Set<Resource>();
    const steps = this.entries.filter((entry) => {
      if (!isCommand(entry)) return used.has(entry.resource);
      if (isChosen(entry)) forEachUse(entry.effects, (resource) => used.add(resource));
      return isChosen(entry);
    });
    let failure: OutOfMemoryError | undefined;
    this.isRunning = true;
    try {
      for (const step of steps.toReversed()) if (!isCommand(step)) this.exchange(step);
      for (const step of steps) {
        try {
          if (isCommand(step)) step.run();
          else this.exchange(step);
        } catch (error) {
          // As when commands run at once, one that lacks memory does not stop the next.
          if (!(error instanceof OutOfMemoryError)) throw error;
          failure ??= error;
        }
      }
    } finally {
      this.isRunning = false;
    }
    this.keepOnly(this.entries.filter((entry) => !isCommand(entry) || !isChosen(entry)));
    // A new error, since compacting the heap and repeating the call would not repeat the command.
    if (failure !== undefined) throw new OutOfMemoryError(`An earlier draw or copy failed: ${failure.message}`);
  }

  private exchange(saved: SavedBytes): void {
    const { resource, start, contents } = saved;
    const bytes = this.host.bytesToWrite(resource, start, start + contents.length);
    saved.contents = bytes.slice();
    bytes.set(contents);
  }
}
