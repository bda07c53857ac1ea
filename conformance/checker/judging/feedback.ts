// Judges what transform feedback has written into a buffer (section 2.15.2).
import { componentBases } from '../../../rasterizer/compiler/glsl/index.ts';
import { forEachPrimitive } from '../samples/assemble.ts';
import { nameOf } from '../script/arguments.ts';
import type { BytesStep } from '../script/steps.ts';
import type { MeasuredSide } from '../side.ts';
import { type Interval, isWithin, LEAST_PRECISION, spelled, widened } from '../tolerances.ts';
import { tableOf } from '../vertices/table.ts';
import { scalarAt, viewOf } from '../vertices/uniforms.ts';
import type { Trial } from './images.ts';

/** The scalars of one vertex in the buffer: each one's variable, its place there, and its type. */
function scalarsOf({
  draws: [{ program }],
  varyings,
}: BytesStep): { name: string; variable: string; at: number; base: ReturnType<typeof componentBases>[number] }[] {
  return varyings.flatMap((name) => {
    const [, variable, element] = /^(\w+)(?:\[(\d+)\])?/.exec(name)!;
    const { type } = program.vertex.interface.find((one) => one.name === variable)!;
    const part = element !== undefined && type.kind === 'array' ? type.element : type;
    return componentBases(part).map((base, at) => ({
      name,
      variable,
      at: Number(element ?? 0) * part.components + at,
      base,
    }));
  });
}

export function judgeFeedback(step: BytesStep, { sides, findings, audit }: Trial): void {
  const [ours, theirs] = sides.map(({ measurement }) => measurement.made.get(step)![0]);
  const views = [ours, theirs].map((words) => viewOf(new Uint8Array(words.buffer)));
  const differing = [...ours.keys()].filter((word) => audit || ours[word] !== theirs[word]);
  if (differing.length === 0) return;
  const scalars = scalarsOf(step);
  const vertices = step.draws.flatMap((draw) => {
    const cells: number[] = [];
    forEachPrimitive(draw.mode, tableOf(draw, sides[0]).parts, (corners) => cells.push(...corners));
    return cells.map((cell) => ({ draw, cell }));
  });
  const numbers = [...new Set(differing.map((word) => Math.floor(word / scalars.length)))].filter(
    (number) => number < vertices.length,
  );
  const varyingsOn = (side: MeasuredSide): Map<unknown, ReturnType<ReturnType<typeof tableOf>['varyingsOf']>> =>
    new Map(
      step.draws.map((draw) => [
        draw,
        tableOf(draw, side).varyingsOf(
          numbers.flatMap((number) => (vertices[number].draw === draw ? [vertices[number].cell] : [])),
        ),
      ]),
    );
  const varyings = sides.map(varyingsOn);
  const image = nameOf(step.buffer);

  for (const word of differing) {
    const [number, { name, variable, at, base }] = [Math.floor(word / scalars.length), scalars[word % scalars.length]];
    const values = views.map((view) => scalarAt(view, 4 * word, base));
    if (number >= vertices.length) {
      if (ours[word] === theirs[word]) continue;
      return findings.blame({
        side: 'both',
        draw: step.draws.at(-1)!.draw,
        fault: 'vertices',
        text: `${image} differs past the last vertex that was captured`,
      });
    }
    const { draw, cell } = vertices[number];
    const misfits = values.map((value, side) => {
      const [low = 0, high = 0] =
        varyings[side]
          .get(draw)!
          .get(cell)!
          .get(variable)
          ?.slice(2 * at) ?? [];
      const bound: Interval =
        base === 'float' && sides[side].tolerances.rules === undefined
          ? widened([low, high], LEAST_PRECISION * Math.abs(value))
          : [low, high];
      return isWithin(value, bound) || !(low <= high)
        ? undefined
        : `${name} of captured vertex ${number} is ${value}, where it must be ${spelled([bound])}`;
    });
    const faulty = misfits.findIndex((text) => text !== undefined);
    const side = faulty < 0 ? undefined : misfits.includes(undefined) ? sides[faulty].name : 'both';
    if (side !== undefined) findings.blame({ side, draw: draw.draw, fault: 'vertices', text: misfits[faulty]! });
    if (ours[word] !== theirs[word])
      findings.count({
        draw: draw.draw,
        image,
        ...(side === undefined ? { rule: 'vertex-precision' } : { side }),
        pixels: 1,
      });
  }
}
