// One thing that a sample may hold, with how it came to. Colours are kept as recipes, and worked out only for what is
// still to be seen at the end, so a fragment that is painted over is never shaded.
import type { RuleName } from '../../validate/verdict.ts';
import type { Fragment } from '../fragments/shade.ts';
import type { Candidate, Primitive } from '../samples/candidates.ts';
import type { DrawStep } from '../script/steps.ts';
import { hullOf, type Interval } from '../tolerances.ts';

export interface Color {
  sources: Color[];
  fragment?: Fragment;
  /** Four channels, from those of the sources and from the fragment's outputs. */
  combine(sources: Interval[][]): Interval[];
  /** What lets this step's result differ. */
  rule?: RuleName;
}

export interface Depth {
  /** Before it is rounded. */
  range: Interval;
  step?: DrawStep;
  /** Present if it was interpolated. */
  primitive?: Primitive;
}

/** A place where the specification leaves two ways open, and the one that was taken. */
export interface Choice {
  earlier: Choice[];
  /** Absent where several ways have come to the same content. */
  step?: DrawStep;
  rule?: RuleName;
  candidate?: Candidate;
  isHit?: boolean;
}

export interface Content {
  /** By the location of the output that each one takes. */
  colors: Color[];
  depth: Depth;
  stencil: number;
  choice?: Choice;
  /** The bits of the patches that have covered the sample, during a draw. */
  covered: number;
}

/** With the choices and the patches of another. */
export const contentOf = (
  colors: Color[],
  depth: Depth,
  stencil: number,
  { choice, covered }: Pick<Content, 'choice' | 'covered'>,
): Content => ({
  colors,
  depth,
  stencil,
  choice,
  covered,
});

export const knownColor = (channels: Interval[]): Color => ({ sources: [], combine: () => channels });

export function eitherColor(options: Color[], rule?: RuleName): Color {
  const sources = [...new Set(options)];
  return sources.length === 1 ? sources[0] : { sources, combine: hullOf, rule };
}

/** Each of the colours and all that they are made from, once, the sources before what they go into. */
export function recipeOf(colors: Color[]): Color[] {
  const [done, open] = [new Set<Color>(), [...colors]];
  while (open.length > 0) {
    const color = open.at(-1)!;
    const before = open.length;
    for (const source of color.sources) if (!done.has(source)) open.push(source);
    if (open.length === before) done.add(open.pop()!);
  }
  return [...done];
}

/** For a recipe whose fragments have been shaded. */
export function channelsOf(recipe: Color[]): Map<Color, Interval[]> {
  const channels = new Map<Color, Interval[]>();
  for (const color of recipe) channels.set(color, color.combine(color.sources.map((source) => channels.get(source)!)));
  return channels;
}

/** All that lead to any of the contents, the latest first. */
export function choicesOf(contents: Content[]): Set<Choice> {
  const choices = new Set(contents.flatMap(({ choice }) => choice ?? []));
  for (const { earlier } of choices) for (const choice of earlier) choices.add(choice);
  return choices;
}

function union(alike: Content[]): Content {
  const [first] = alike;
  if (alike.length === 1) return first;
  const isOneDepth = alike.every(({ depth }) => depth === first.depth);
  const earlier = alike.map(({ choice }) => choice).filter((choice) => choice !== undefined);
  const rule = (earlier.find((choice) => choice.rule === 'vertex-precision') ?? earlier.at(0))?.rule;
  return contentOf(
    first.colors.map((_, location) =>
      eitherColor(
        alike.map(({ colors }) => colors[location]),
        rule,
      ),
    ),
    isOneDepth
      ? first.depth
      : { range: hullOf(alike.map(({ depth }) => [depth.range]))[0], step: alike.at(-1)!.depth.step },
    first.stencil,
    { choice: earlier.length > 1 ? { earlier, rule } : earlier[0], covered: first.covered },
  );
}

function grouped(contents: Content[], areAlike: (a: Content, b: Content) => boolean): Content[] {
  const groups: Content[][] = [];
  for (const content of contents) {
    const group = groups.find(
      ([first]) => first.stencil === content.stencil && first.covered === content.covered && areAlike(first, content),
    );
    if (group === undefined) groups.push([content]);
    else group.push(content);
  }
  return groups.map(union);
}

/** If more than `most` are left, those with the same stencil value become one that holds them all. */
export function distinct(contents: Content[], most: number): Content[] {
  if (contents.length < 2) return contents;
  const kept = grouped(
    contents,
    (a, b) => a.depth === b.depth && a.colors.every((color, at) => color === b.colors[at]),
  );
  return kept.length > most ? grouped(kept, () => true) : kept;
}
