// Keeps the routines that have been built for a program, one for each key.
import type { Program } from '../../compiler/index.ts';
import { compileModule, targetFeatures } from '../../compiler/wasm/index.ts';
import { LruCache } from '../../core/lru-cache.ts';
import { DrawLayout } from '../../stages/common/draw-record.ts';
import type { CompiledRoutine, EncodedRoutine } from '../../stages/common/shader-resources.ts';
import { buildFragmentRoutine, type FragmentKey } from '../../stages/fragment/fragment-routine.ts';
import { buildVertexRoutine, type VertexKey, vertexRecordSize } from '../../stages/vertex/vertex-routine.ts';
import type { InstalledRoutine } from '../scheduling/threads/pool.ts';
import { sameKey } from './keys.ts';
import { diskKeyOf } from './programs.ts';
import { type DiskKey, diskKey, stored, storedEarlier } from './stored.ts';

const MAX_VARIANTS = 256;

/** Modules belong to no heap, so a device can take over those that another has built. */
const modules = new LruCache<CompiledRoutine>(128);
const programNumbers = new WeakMap<Program, number>();
let nextProgramNumber = 0;

/** Makes a routine ready to run on one heap. */
export type Install = (compiled: CompiledRoutine) => InstalledRoutine;

/** `sources` has the disk key of the routine's program, if it has one. */
const routineKey = (sources: DiskKey[], name: string): DiskKey => diskKey('routine', sources, [name, targetFeatures()]);

function compiled({ bytes, ...rest }: EncodedRoutine): CompiledRoutine {
  return { ...rest, module: compileModule(bytes), usage: { work: 0 } };
}

/** A routine that belongs to no program, such as the one that clears. The name must say all that its code depends on. */
export function fixedRoutine(name: string, build: () => EncodedRoutine): CompiledRoutine {
  return modules.get(name, () => compiled(stored(routineKey([], name), build)));
}

const WAVES = globalThis.process?.env?.EXACT_GL_WAVES;

/** Tests set `EXACT_GL_WAVES` to `always` or `never`, so that the same scenes run through both kinds of routine. */
const wantsWaves = (work: number, wavesAfter: number): boolean =>
  WAVES === 'always' || (work >= wavesAfter && WAVES !== 'never');

class Variants<Key> {
  /** The most recently used comes first. */
  private readonly entries: { key: Key; routine: InstalledRoutine }[] = [];

  constructor(private readonly build: (key: Key) => InstalledRoutine) {}

  get(key: Key): InstalledRoutine {
    const { entries } = this;
    let index = 0;
    while (index < entries.length && !sameKey(entries[index].key, key)) index++;
    if (index > 0 || entries.length === 0) {
      entries.unshift(index < entries.length ? entries.splice(index, 1)[0] : { key, routine: this.build(key) });
      entries.length = Math.min(entries.length, MAX_VARIANTS);
    }
    const [entry] = entries;
    // The next key may share parts with this one, which then need no comparing.
    entry.key = key;
    const { usage, wavesAfter } = entry.routine;
    if (wavesAfter !== undefined && wantsWaves(usage.work, wavesAfter))
      entry.routine = this.build({ ...key, waves: true });
    return entry.routine;
  }
}

export class ProgramRoutines {
  readonly drawLayout: DrawLayout;
  /** The size of a vertex record. */
  readonly vertexBytes: number;
  readonly vertex: Variants<VertexKey>;
  readonly fragment: Variants<FragmentKey>;

  constructor(program: Program, install: Install) {
    const drawLayout = (this.drawLayout = new DrawLayout(program));
    this.vertexBytes = vertexRecordSize(program);
    const number = programNumbers.get(program) ?? nextProgramNumber++;
    programNumbers.set(program, number);
    const variants = <Key extends { probe: unknown }>(
      stage: string,
      build: (drawLayout: DrawLayout, key: Key) => EncodedRoutine,
    ): Variants<Key> =>
      new Variants((key) => {
        const nameOf = (key: Key): string => JSON.stringify([stage, key]);
        // A probe has addresses built in, which another process would have no use for.
        const onDisk = (key: Key): DiskKey => routineKey([key.probe === null ? diskKeyOf(program) : null], nameOf(key));
        // A routine that an earlier process found hot starts in waves.
        const mayBeHot = stage === 'fragment' && WAVES !== 'never';
        const load = (): EncodedRoutine =>
          (mayBeHot ? storedEarlier<EncodedRoutine>(onDisk({ ...key, waves: true })) : undefined) ??
          stored(onDisk(key), () => build(drawLayout, key));
        return install(modules.get(number + nameOf(key), () => compiled(load())));
      });
    this.vertex = variants('vertex', buildVertexRoutine);
    this.fragment = variants('fragment', buildFragmentRoutine);
  }
}
