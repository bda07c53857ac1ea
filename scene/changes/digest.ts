// A picture's commands as text, in which each holds only what sets it apart from the last one with the same shaders.
// It runs in a browser too.
import type { Command, Fact } from '../../rasterizer/journal.ts';

export interface PackedCommand extends Omit<Command, 'facts'> {
  /** The index of the command whose facts it starts from. */
  like?: number;
  facts: Record<string, Fact>;
  /** Those of that command's facts which it lacks. */
  without?: string[];
}

const isEqual = (a: Fact | undefined, b: Fact): boolean =>
  a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((part, at) => part === b[at]));

export function packCommands(commands: readonly Command[]): string {
  const latest = new Map<Fact | undefined, number>();
  const packed = commands.map((command, index): PackedCommand => {
    const key = command.facts.get('shader fragment') ?? command.kind;
    const like = latest.get(key) ?? (index > 0 ? index - 1 : undefined);
    latest.set(key, index);
    const base = commands[like ?? -1]?.facts ?? new Map<string, Fact>();
    const facts: PackedCommand['facts'] = {};
    for (const [name, fact] of command.facts) if (!isEqual(base.get(name), fact)) facts[name] = fact;
    const without = [...base.keys()].filter((name) => !command.facts.has(name));
    return { ...command, like, facts, without: without.length > 0 ? without : undefined };
  });
  return JSON.stringify(packed);
}

export function unpackCommands(packed: readonly PackedCommand[]): Command[] {
  const commands: Command[] = [];
  for (const { like = -1, facts: own, without = [], ...rest } of packed) {
    const facts = new Map([...(commands[like]?.facts ?? []), ...Object.entries(own)]);
    for (const name of without) facts.delete(name);
    commands.push({ ...rest, facts });
  }
  return commands;
}
