// Where values live, and how a part of one is read or written. Every index is clamped to its array.
import {
  type ArrayType,
  type BlockLayout,
  componentBases,
  type Field,
  type NumericType,
  numericType,
  type Program,
  type StructType,
  type Type,
  type Variable,
} from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import { type MemoryVariable, DEFAULT_BLOCK, type Node, type Values } from '../ir/node.ts';
import { SHADER_LIMITS, ShaderTooLarge } from '../limits.ts';
import type { Flow } from './flow.ts';
import { range } from './linear-algebra.ts';

/** A variable with more scalars than this lives in memory. A smaller one is indexed by comparing and selecting. */
const MAX_REGISTER_COMPONENTS = 64;
/** A choice among more constants than this is a load from a table. */
const MAX_SELECTED_CONSTANTS = 4;
const WORD = 4;

type Storage =
  | { readonly kind: 'temporary'; readonly values: Values }
  | { readonly kind: 'registers'; readonly variable: Variable }
  | { readonly kind: 'memory'; readonly memory: MemoryVariable }
  | { readonly kind: 'uniform'; readonly block: number }
  | { readonly kind: 'blocks'; readonly first: number };

export interface Place {
  readonly storage: Storage;
  readonly type: Type;
  /** In words. */
  readonly offset: number;
  /** Words to add at run time, and the values that this can take. */
  readonly shift: Node;
  readonly shifts: readonly number[];
  /** For a swizzle or a column of a row-major matrix: the words from `offset` to each component. */
  readonly picks: readonly number[] | undefined;
  /** In a uniform block. */
  readonly layout: BlockLayout | undefined;
  /** In the default block: the slot of the first sampler. */
  readonly slot: Node | undefined;
}

/** V8 gives the result of each spread a new hidden class, and would have dozens for places. */
function changed({ storage, type, offset, shift, shifts, picks, layout, slot }: Place, changes: Partial<Place>): Place {
  return Object.assign({ storage, type, offset, shift, shifts, picks, layout, slot }, changes);
}

export class Places {
  /** The variables that have values in the flow, oldest first. */
  private readonly declared: Variable[] = [];
  private readonly inMemory = new Map<Variable, MemoryVariable>();
  private memoryComponents = 0;

  constructor(
    private readonly graph: Graph,
    private readonly flow: Flow,
    private readonly program: Program,
  ) {}

  /** Starts a variable's life, as zeros unless values are given. */
  declare(variable: Variable, values?: Values): void {
    const { graph } = this;
    const words = variable.type.components;
    if (words <= MAX_REGISTER_COMPONENTS || variable.storage === 'in' || variable.type.samplers > 0) {
      this.declared.push(variable);
      this.flow.values.set(variable, values ?? new Array<Node>(words).fill(graph.zero));
      return;
    }
    if (!this.inMemory.has(variable)) {
      this.inMemory.set(variable, { words });
      this.memoryComponents += words;
      const limit = SHADER_LIMITS.memoryComponents;
      if (this.memoryComponents > limit) throw new ShaderTooLarge(limit, 'scalars in its arrays');
    }
    if (values === undefined) graph.append('clear', [this.flow.running], this.inMemory.get(variable));
    else this.write(this.of(variable), values);
  }

  openScope(): number {
    return this.declared.length;
  }

  /** Ends the life of the variables declared since `openScope`. */
  closeScope(scope: number): void {
    for (const variable of this.declared.splice(scope)) this.flow.values.delete(variable);
  }

  of(variable: Variable): Place {
    const { uniforms, uniformBlocks } = this.program;
    const { type } = variable;
    if (variable.storage === 'block') {
      const first = uniformBlocks.indices.get(variable) as number;
      return type.kind === 'array' ? this.whole({ kind: 'blocks', first }, type) : this.block(first, type);
    }
    const offset = uniforms.offsets.get(variable);
    if (offset !== undefined) {
      const slot = this.graph.bits(uniforms.firstSlots.get(variable) ?? 0);
      return changed(this.whole({ kind: 'uniform', block: DEFAULT_BLOCK }, type), { offset, slot });
    }
    const memory = this.inMemory.get(variable);
    return this.whole(memory === undefined ? { kind: 'registers', variable } : { kind: 'memory', memory }, type);
  }

  temporary(values: Values, type: Type): Place {
    return this.whole({ kind: 'temporary', values }, type);
  }

  field(place: Place, field: Field): Place {
    const { graph } = this;
    const member =
      place.layout?.kind === 'struct'
        ? place.layout.fields[(place.type as StructType).fields.indexOf(field)]
        : undefined;
    const offset = place.offset + (member === undefined ? field.offset : member.offset / WORD);
    const slot = place.slot && graph.op('iadd', place.slot, graph.bits(field.samplerOffset));
    return changed(place, { type: field.type, offset, layout: member?.layout, slot });
  }

  swizzle(place: Place, components: readonly number[]): Place {
    const words = this.wordsOf(place);
    const type = numericType((place.type as NumericType).base, components.length);
    return changed(place, { type, picks: components.map((component) => words[component]) });
  }

  element(place: Place, index: Node, unsigned = false): Place {
    const { graph } = this;
    const { storage, layout } = place;
    const whole = place.type as ArrayType | NumericType;
    const count = whole.kind === 'array' ? whole.length : whole.columns > 1 ? whole.columns : whole.rows;
    const clamped = graph.op('umin', unsigned ? index : graph.op('imax', index, graph.zero), graph.bits(count - 1));
    if (whole.kind === 'array') {
      const type = whole.element;
      if (storage.kind === 'blocks') return this.block(storage.first + (clamped.known as number), type);
      const slot =
        type.samplers > 0 && place.slot !== undefined
          ? graph.op('iadd', place.slot, graph.op('imul', clamped, graph.bits(type.samplers)))
          : undefined;
      if (layout?.kind !== 'array') return this.step(changed(place, { type, slot }), clamped, count, type.components);
      return this.step(changed(place, { type, layout: layout.element }), clamped, count, layout.stride / WORD);
    }
    if (whole.columns > 1) {
      const stride = layout?.kind === 'numeric' ? layout.columnStride / WORD : whole.rows;
      return this.step(changed(place, { type: numericType(whole.base, whole.rows) }), clamped, count, stride);
    }
    if (clamped.known !== undefined) return this.swizzle(place, [clamped.known]);
    const words = this.wordsOf(place);
    const scalar = changed(place, { type: numericType(whole.base), picks: [0] });
    if (words.every((word, i) => word === i)) return this.step(scalar, clamped, count, 1);
    const word = this.choose(clamped, range(count), (i) => graph.bits(words[i]));
    return this.step(scalar, word, Math.max(...words) + 1, 1);
  }

  read(place: Place): Values {
    const { graph } = this;
    const { storage, type, offset, shift, shifts } = place;
    graph.countWork(type.components >> 4);
    if (storage.kind === 'uniform') return this.readUniform(place, storage.block);
    const words = this.wordsOf(place);
    if (storage.kind === 'memory')
      return words.map((word) => graph.append('load', [this.address(place, word)], storage.memory));
    const values =
      storage.kind === 'registers' ? this.flow.values.get(storage.variable) : (storage as { values: Values }).values;
    return words.map((word) => this.choose(shift, shifts, (by) => (values as Node[])[offset + by + word]));
  }

  write(place: Place, values: Values): void {
    const { graph, flow } = this;
    const { storage, offset, shift, shifts } = place;
    const words = this.wordsOf(place);
    if (storage.kind === 'memory') {
      const { running } = flow;
      componentBases(place.type).forEach((base, i) => base !== 'float' && graph.integers.add(values[i]));
      words.forEach((word, i) =>
        graph.append('store', [this.address(place, word), values[i], running], storage.memory),
      );
      return;
    }
    const { variable } = storage as { variable: Variable };
    const updated = [...(flow.values.get(variable) as Node[])];
    for (const by of shifts) {
      const chosen = graph.op('ieq', shift, graph.bits(by));
      words.forEach(
        (word, i) => (updated[offset + by + word] = graph.op('select', chosen, values[i], updated[offset + by + word])),
      );
    }
    flow.values.set(variable, updated);
  }

  private readUniform(place: Place, block: number): Values {
    const { graph } = this;
    const { type } = place;
    if (type.kind === 'sampler') return [place.slot as Node];
    if (type.kind === 'struct') return type.fields.flatMap((field) => this.read(this.field(place, field)));
    if (type.kind === 'array') return range(type.length).flatMap((i) => this.read(this.element(place, graph.bits(i))));
    return this.wordsOf(place).map((word) => {
      const value = graph.make('uniform', [this.address(place, word)], block);
      return (type as NumericType).base === 'bool' ? graph.op('ine', value, graph.zero) : value;
    });
  }

  private whole(storage: Storage, type: Type): Place {
    return {
      storage,
      type,
      offset: 0,
      shift: this.graph.zero,
      shifts: [0],
      picks: undefined,
      layout: undefined,
      slot: undefined,
    };
  }

  private block(block: number, type: Type): Place {
    const { layout } = this.program.uniformBlocks.blocks[block];
    return changed(this.whole({ kind: 'uniform', block }, type), { layout });
  }

  private step(place: Place, index: Node, count: number, stride: number): Place {
    if (index.known !== undefined) return changed(place, { offset: place.offset + index.known * stride });
    const { graph } = this;
    const shift = graph.op('iadd', place.shift, graph.op('imul', index, graph.bits(stride)));
    if (place.storage.kind === 'memory' || place.storage.kind === 'uniform') return changed(place, { shift });
    return changed(place, { shift, shifts: place.shifts.flatMap((by) => range(count).map((i) => by + i * stride)) });
  }

  private wordsOf({ type, picks, layout }: Place): readonly number[] {
    if (picks !== undefined) return picks;
    if (layout?.kind !== 'numeric') return range(type.components);
    const { rows } = type as NumericType;
    return range(type.components).map(
      (i) => (Math.floor(i / rows) * layout.columnStride + (i % rows) * layout.rowStride) / WORD,
    );
  }

  private address({ offset, shift }: Place, word: number): Node {
    return this.graph.op('iadd', shift, this.graph.bits(offset + word));
  }

  /** The value for whichever of `options` the selector equals. */
  private choose(selector: Node, options: readonly number[], valueFor: (option: number) => Node): Node {
    if (options.length === 1) return valueFor(options[0]);
    const { graph } = this;
    const values = options.map(valueFor);
    graph.countWork(options.length >> 4);
    if (options.length > MAX_SELECTED_CONSTANTS && values.every(({ known }) => known !== undefined)) {
      const table = new Array<number>(options[options.length - 1] + 1).fill(0);
      options.forEach((option, i) => (table[option] = values[i].known as number));
      return graph.make('table', [selector], table);
    }
    return values.reduce((rest, value, i) =>
      graph.op('select', graph.op('ieq', selector, graph.bits(options[i])), value, rest),
    );
  }
}
