// The digest of the draws behind a baseline, which it carries in a text chunk. It serves only to name the cause of a
// failure. It has no shader's text and no buffer's or texture's data, but hashes of those.
import { hash } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { z } from 'zod';
import type { Command, Fact } from '../../rasterizer/journal.ts';
import { type Change, commonEnds, compareCommands, shortest } from '../../scene/changes/compare.ts';
import { packCommands, unpackCommands } from '../../scene/changes/digest.ts';
import { linesOf } from '../../support/glsl-rewrite/lines.ts';
import { textIn, withText } from '../../support/image/png-structure.ts';

/** A digest of another version is ignored, like a damaged one. */
const KEYWORD = 'exact-gl draws 1';
/** In characters. Past the first, long lists of numbers become hashes. Past the second, the earliest commands go. */
const SIZE = { whole: 16_000, most: 64_000 };
const MOST_UNPACKED_BYTES = 64 << 20;
const MOST_NUMBERS = 4;
const LINE_HASH = 2;

const part = z.union([z.number(), z.boolean(), z.string()]);
const schema = z.object({
  isBrief: z.boolean(),
  /** How many commands came before these. */
  skipped: z.int().min(0),
  commands: z.array(
    z.object({
      kind: z.enum(['draw', 'clear', 'blit', 'copy', 'mipmap']),
      draw: z.int(),
      like: z.int().optional(),
      facts: z.record(z.string(), z.union([part, z.null(), z.array(part)])),
      without: z.array(z.string()).optional(),
      reads: z.record(z.string(), z.int()),
      writes: z.array(z.int()),
    }),
  ),
});

const hashOf = (text: string, length: number): string => hash('sha256', text, 'base64url').slice(0, length);

/** One hash for each line tells where a shader has changed, and a longer one after them whether it has. */
const hashesOfLines = (source: string): string =>
  `${linesOf(source)
    .map((line) => hashOf(line, LINE_HASH))
    .join('')} ${hashOf(linesOf(source).join('\n'), 8)}`;

const linesIn = (hashes: Fact): string[] =>
  String(hashes)
    .split(' ')[0]
    .match(new RegExp(`.{${LINE_HASH}}`, 'g')) ?? [];

/** The commands as a digest holds them. */
function reduced(commands: readonly Command[], isBrief: boolean): Command[] {
  const known = new Map<Fact, Fact>();
  const reduce = (key: string, fact: Fact): Fact => {
    if (key.startsWith('shader ')) return hashesOfLines(fact as string);
    return isBrief && Array.isArray(fact) && fact.length > MOST_NUMBERS
      ? `#${hashOf(fact.join(), 5).replaceAll('-', '_')}`
      : shortest(fact);
  };
  return commands.map((command) => {
    const facts = [...command.facts].map(([key, fact]): [string, Fact] => {
      if (!known.has(fact)) known.set(fact, reduce(key, fact));
      return [key, known.get(fact)!];
    });
    return { ...command, facts: new Map(facts) };
  });
}

function encode(commands: readonly Command[], isBrief: boolean, skipped: number): string {
  const json = `{"isBrief":${isBrief},"skipped":${skipped},"commands":${packCommands(commands.slice(skipped))}}`;
  return brotliCompressSync(json, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } }).toString('base64');
}

/** `digest` is a capture's. */
export function withDigest(png: Buffer, digest: string): Buffer {
  const commands = unpackCommands(JSON.parse(digest));
  let text = encode(reduced(commands, false), false, 0);
  if (text.length <= SIZE.whole) return withText(png, KEYWORD, text);
  const brief = reduced(commands, true);
  for (let kept = brief.length; (text = encode(brief, true, brief.length - kept)).length > SIZE.most; kept >>= 1);
  return withText(png, KEYWORD, text);
}

function digestIn(png: Buffer): z.infer<typeof schema> | undefined {
  try {
    const packed = Buffer.from(textIn(png, KEYWORD) ?? '', 'base64');
    return schema.parse(JSON.parse(brotliDecompressSync(packed, { maxOutputLength: MOST_UNPACKED_BYTES }).toString()));
  } catch {
    return undefined;
  }
}

/** The baseline has only hashes of the lines that were there. */
function withLines(change: Change, source: string): Change {
  const [start, end] = commonEnds(linesIn(change.before), linesIn(change.after));
  const lines = linesOf(source);
  const isFound = linesIn(change.before).join() !== linesIn(change.after).join();
  return {
    ...change,
    before: null,
    ...(isFound
      ? { after: lines.slice(start, lines.length - end).join('\n'), place: `line ${start + 1}` }
      : { after: null }),
  };
}

/** From a baseline's commands to a capture's. Undefined if the baseline has no digest that can be read. */
export function changesSince(baseline: Buffer, digest: string): Change[] | undefined {
  const stored = digestIn(baseline);
  if (stored === undefined) return undefined;
  const now = unpackCommands(JSON.parse(digest)).slice(stored.skipped);
  return compareCommands(unpackCommands(stored.commands), reduced(now, stored.isBrief)).changes.map(
    ({ change, pair }) =>
      change.kind === 'shader'
        ? withLines(change, now[pair.after!].facts.get(`shader ${change.name}`) as string)
        : change,
  );
}
