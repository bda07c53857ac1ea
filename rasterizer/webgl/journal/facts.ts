// Turns a journal's entries into commands, whose facts can be compared with those of another frame.
import { type Command, DRAWN, type Fact, type FactKind, UNKNOWN } from '../../core/descriptions/commands.ts';
import type { Attachment, DrawDescription, TextureBinding } from '../../core/descriptions/draw.ts';
import type { ShaderValue } from '../../core/descriptions/shader-run.ts';
import type { Image } from '../../core/layouts/resources.ts';
import { blockValues, samplerName, uniformElements } from '../../device/debug/uniforms.ts';
import { shaderValueOf } from '../../device/debug/values.ts';
import { nameOf, stateOf } from '../../device/trace/state.ts';
import type { Contents } from './contents.ts';
import { attributeRows, hashOf, imageRows, indexBounds, indexRows, type Rows } from './data.ts';
import { contentsIn, type DrawEntry, type Entry } from './entry.ts';
import { blitFacts, clearFacts, drawStateFacts, factOf, type Facts, samplerFacts } from './state-facts.ts';

function describeImage({ width, height, depth, samples, format }: Image): string {
  return `${width}x${height}${depth > 1 ? `x${depth}` : ''} ${format.name}${samples > 1 ? ` with ${samples} samples` : ''}`;
}

/** Those of the named blocks. A block that the frame itself has filled, or that was not kept, has none. */
export function blockUniformsOf(entry: DrawEntry, { uniformBlocks }: DrawDescription): [string, ShaderValue][] {
  const { program } = entry;
  return program.uniformBlocks.blocks.flatMap((block, at) => {
    const { buffer, offset } = uniformBlocks[at];
    const bytes = contentsIn(entry, buffer)?.bytes(offset, offset + block.byteSize);
    return bytes ? blockValues(program, block, new Int32Array(bytes.slice().buffer)) : [];
  });
}

/** Draws have most of their facts in common, so it works each out once. */
export class FactFinder {
  /** For each command, by the key of a fact, the data that it has the hash of. */
  readonly data = new WeakMap<Command, Map<string, Rows[]>>();
  private readonly results = new WeakMap<object, Map<unknown, unknown>>();
  private readonly lastUniforms = new Map<object, { words: Uint32Array; facts: [string, Fact][] }>();
  private command!: Command;

  constructor(private readonly images: { numberOf(image: Image): number }) {}

  /** Null for an upload or a read, which show in the facts of the draws that follow. */
  commandOf(entry: Entry): Command | null {
    const { kind, draw, attachments } = entry;
    if (kind === 'upload' || kind === 'read') return null;
    const writes = attachments.map(({ image }) => this.images.numberOf(image));
    this.command = { kind, draw, facts: new Map(), reads: {}, writes };
    this.data.set(this.command, new Map());
    const describe = ({ image, layer }: Attachment): string =>
      describeImage(image) + (layer > 0 ? `, layer ${layer}` : '');
    this.add('state', { framebuffer: attachments.map(describe).join(' and ') });
    if (entry.kind === 'draw') this.addDraw(entry);
    if (entry.kind === 'clear') this.add('state', clearFacts(entry.clear));
    if (entry.kind === 'blit') this.add('state', blitFacts(entry.blit));
    const source = entry.kind === 'blit' ? entry.blit.source : 'source' in entry ? entry.source : undefined;
    if (source !== undefined) this.command.reads.source = this.images.numberOf(source.image);
    return this.command;
  }

  private add(kind: FactKind, facts: Facts, prefix = ''): void {
    for (const name in facts) this.command.facts.set(`${kind} ${prefix}${name}`, facts[name]);
  }

  private once<Result>(owner: object, key: unknown, work: () => Result): Result {
    if (!this.results.has(owner)) this.results.set(owner, new Map());
    const results = this.results.get(owner)!;
    if (!results.has(key)) results.set(key, work());
    return results.get(key) as Result;
  }

  private addDraw(entry: DrawEntry): void {
    const draw = entry.description();
    const { mode, count, instances } = stateOf(draw, 1);
    this.add('draw', { mode, count, instances, first: draw.indices === null ? draw.first : null });
    for (const { stage, source } of entry.shaders) this.add('shader', { [stage]: source });
    this.addUniforms(entry, draw);
    this.add('state', drawStateFacts(draw));
    draw.textures.forEach((binding, slot) => {
      const name = this.once(entry.program, slot, () => samplerName(entry.program, slot));
      if (binding === null) this.add('texture', { [name]: `incomplete (${entry.incomplete[slot]})` });
      else if (contentsIn(entry, binding.levels[0][0]) !== undefined) this.addTexture(name, binding, entry);
    });
    this.addBuffers(entry, draw);
  }

  /** A sampler's unit is no fact: what matters is the texture that it finds there. */
  private addUniforms(entry: DrawEntry, draw: DrawDescription): void {
    const words = draw.uniforms;
    const last = this.lastUniforms.get(entry.program);
    const elements = this.once(entry.program, 'elements', () =>
      uniformElements(entry.program).filter(({ type }) => type.kind !== 'sampler'),
    );
    const facts = elements.map(({ name, type, offset }, at): [string, Fact] => {
      let same = 0;
      while (same < type.components && last?.words[offset + same] === words[offset + same]) same++;
      if (same === type.components) return last!.facts[at];
      return [`uniform ${name}`, factOf(shaderValueOf(type, (component) => words[offset + component]))];
    });
    this.lastUniforms.set(entry.program, { words, facts });
    for (const [key, fact] of facts) this.command.facts.set(key, fact);
    for (const [name, value] of blockUniformsOf(entry, draw)) this.command.facts.set(`uniform ${name}`, factOf(value));
  }

  private addData(key: string, description: string, all: Rows[] | typeof DRAWN | typeof UNKNOWN): void {
    if (typeof all === 'string') return void this.command.facts.set(key, `${description}, ${all}`);
    const hashes = all.map((rows) =>
      this.once(rows.contents, `${rows.start} ${rows.stride} ${rows.length} ${rows.count}`, () => hashOf(rows)),
    );
    const hash = hashes.reduce<number>((sum, part) => (Math.imul(sum, 31) + part!) | 0, 0);
    this.command.facts.set(key, `${description}, ${hashes.includes(null) ? UNKNOWN : `#${(hash >>> 0).toString(16)}`}`);
    this.data.get(this.command)!.set(key, all);
  }

  private addTexture(name: string, { levels, sampler, target }: TextureBinding, entry: DrawEntry): void {
    const drawn = levels.flat().find((image) => contentsIn(entry, image) === null);
    const rowsOf = (image: Image, level: number, face: number): Rows[] =>
      this.once(contentsIn(entry, image)!, 'rows', () =>
        imageRows(
          contentsIn(entry, image)!,
          image,
          (levels[0].length > 1 ? ` of face ${face}` : '') + (level > 0 ? ` in level ${level}` : ''),
        ),
      );
    const rows = drawn
      ? DRAWN
      : levels.flatMap((faces, level) => faces.flatMap((image, face) => rowsOf(image, level, face)));
    this.addData(
      `texture ${name}`,
      describeImage(levels[0][0]) + (levels.length > 1 ? ` in ${levels.length} levels` : ''),
      rows,
    );
    this.add('texture', samplerFacts(sampler, target), `${name}.`);
    if (drawn) this.command.reads[name] = this.images.numberOf(drawn);
  }

  private addBuffers(entry: DrawEntry, draw: DrawDescription): void {
    const { indices, first, count, instanceCount } = draw;
    let vertices: number[] | null = [first, first + count - 1];
    if (indices !== null) {
      // Transform feedback cannot write indices.
      const rows = indexRows(contentsIn(entry, indices.buffer) as Contents, draw);
      this.addData('buffer indices', nameOf(indices.type), [rows]);
      vertices = this.once(rows.contents, `bounds ${indices.type} ${rows.start} ${count}`, () =>
        indexBounds(rows, draw),
      );
    }
    for (const { name, type, location } of entry.program.attributes) {
      for (let column = 0; column < type.columns; column++) {
        const attribute = draw.attributes[location + column];
        const { buffer, size, normalized, divisor, constant } = attribute;
        const key = `buffer ${name}${type.columns > 1 ? `[${column}]` : ''}`;
        if (buffer === null) {
          this.command.facts.set(key, factOf(shaderValueOf(type, (at) => constant[at], type.rows)));
          continue;
        }
        const layout = [
          `${size} ${nameOf(attribute.type)}`,
          normalized && 'normalized',
          divisor > 0 && `divisor ${divisor}`,
        ];
        const range = divisor === 0 ? vertices : [0, Math.floor((instanceCount - 1) / divisor)];
        const source = contentsIn(entry, buffer);
        this.addData(
          key,
          layout.filter(Boolean).join(' '),
          !source ? DRAWN : range ? [attributeRows(source, attribute, range)] : UNKNOWN,
        );
      }
    }
  }
}
