// Keeps the routines that have been built for a program, one for each key.
import type { Program } from '../../compiler/index.ts';
import { compileModule } from '../../compiler/wasm/index.ts';
import { LruCache } from '../../core/lru-cache.ts';
import { DrawLayout } from '../../stages/common/draw-record.ts';
import type { CompiledRoutine, EncodedRoutine } from '../../stages/common/shader-resources.ts';
import { buildFragmentRoutine, type FragmentKey } from '../../stages/fragment/fragment-routine.ts';
import { buildVertexRoutine, type VertexKey, vertexRecordSize } from '../../stages/vertex/vertex-routine.ts';
import type { InstalledRoutine } from '../scheduling/threads/pool.ts';
import { sameKey } from './keys.ts';

const MAX_VARIANTS = 256;

/** Modules belong to no heap, so a device can take over those that another has built. */
const modules = new LruCache<CompiledRoutine>(128);
const programNumbers = new WeakMap<Program, number>();
let nextProgramNumber = 0;

/** Makes a routine ready to run on one heap. */
export type Install = (compiled: CompiledRoutine) => InstalledRoutine;

const compile = ({ bytes, ...rest }: EncodedRoutine): CompiledRoutine => ({ ...rest, module: compileModule(bytes) });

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
    return entries[0].routine;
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
    const variants = <Key>(build: (drawLayout: DrawLayout, key: Key) => EncodedRoutine): Variants<Key> =>
      new Variants((key) => install(modules.get(JSON.stringify([number, key]), () => compile(build(drawLayout, key)))));
    this.vertex = variants(buildVertexRoutine);
    this.fragment = variants(buildFragmentRoutine);
  }
}
