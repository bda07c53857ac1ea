// Holds what one side ended with (its buffers, counts, reads and queries) to what its own fragments lead to.
import type { Frame } from '../../../scene/frame.ts';
import type { Violation } from '../../verdict.ts';
import type { Rounding } from './blend.ts';
import type { Fragments } from '../measure/fragments.ts';
import { DEPTH_ROUNDING, Framebuffer, type Content, type Fragment } from './framebuffer.ts';
import { hull, type Interval } from '../latitude.ts';
import { DEPTH, FACING, FRAG_DEPTH } from '../instruments/shaders.ts';
import type { Shaded } from '../measure/shading.ts';
import type { DrawStep, ReadStep, Script } from '../script/steps.ts';

export type Breach = Omit<Violation, 'side'>;

export interface Evidence {
  frame: Frame;
  fragments: Map<DrawStep, Fragments>;
  /** A fragment's results may be anywhere between those of these runs. */
  shaded: Map<DrawStep, Shaded[]>;
}

export interface Leniency {
  round: Rounding;
  /** By how much a draw's fragment shader may be off, relative to a result of at least 1. */
  shaderError(step: DrawStep): number;
  /** In steps of colour. */
  tolerance: number;
}

function fragmentOf(step: DrawStep, at: number, { fragments, shaded }: Evidence, error: number): Fragment | undefined {
  const runs = shaded.get(step)!;
  const kept = runs.filter(({ isDiscarded }) => isDiscarded[at] === 0);
  if (kept.length === 0) return undefined;
  const output = (pick: number): Interval => {
    // A NaN is stored as 0. The specification leaves that open, but a wrong NaN must not excuse any colour.
    const [low, high] = hull(...kept.map(({ outputs }) => outputs[pick][at] || 0));
    return [low - error, high + error];
  };
  const { values } = fragments.get(step)!;
  return {
    color: [0, 1, 2, 3].map(output),
    depth: step.program.uses.fragDepth ? output(FRAG_DEPTH) : hull(values[DEPTH][at] || 0),
    isFront: values[FACING][at] === 1,
    mayBeDiscarded: kept.length < runs.length,
  };
}

const hasColor = ({ color }: Content, bytes: Uint8Array, at: number, tolerance: number): boolean =>
  color.every(
    ([low, high], channel) => bytes[at + channel] >= low - tolerance && bytes[at + channel] <= high + tolerance,
  );

const spelled = (intervals: Interval[]): string =>
  intervals.map(([low, high]) => (low === high ? low : `${low}..${high}`)).join(',');

const describeColor = (contents: Content[], bytes: Uint8Array, at: number): string =>
  `${bytes.subarray(at, at + 4)}, where its fragments lead to ${spelled(contents[0].color)}`;

/** Calls `visit` with the number of each pixel that a read copies, and where in the array it goes (section 4.3.2). */
export function forEachRead(
  { state: { pixelStore }, box: [left, bottom, width, height], offset }: ReadStep,
  { size }: Script,
  visit: (number: number, at: number) => void,
): void {
  const { PACK_ALIGNMENT = 4, PACK_ROW_LENGTH = 0, PACK_SKIP_PIXELS = 0, PACK_SKIP_ROWS = 0 } = pixelStore;
  const stride = Math.ceil((4 * (PACK_ROW_LENGTH || width)) / PACK_ALIGNMENT) * PACK_ALIGNMENT;
  for (let y = Math.max(bottom, 0); y < Math.min(bottom + height, size[1]); y++) {
    for (let x = Math.max(left, 0); x < Math.min(left + width, size[0]); x++) {
      visit(y * size[0] + x, offset + (y - bottom + PACK_SKIP_ROWS) * stride + 4 * (x - left + PACK_SKIP_PIXELS));
    }
  }
}

function checkPixel(
  contents: Content[],
  number: number,
  frame: Frame,
  tolerance: number,
): Omit<Breach, 'draw'> | undefined {
  const [depth, stencil] = [frame.depth?.[number], frame.stencil?.[number]];
  const byDepth = contents.filter(
    ({ depth: [low, high] }) =>
      depth === undefined || (depth >= low - DEPTH_ROUNDING && depth <= high + DEPTH_ROUNDING),
  );
  const byStencil = contents.filter((content) => stencil === undefined || content.stencil === stencil);
  if (byDepth.length === 0) {
    return {
      fault: 'depth',
      text: `the depth is ${depth}, where its fragments lead to ${Math.round(contents[0].depth[0])}`,
    };
  }
  const byBoth = byDepth.filter((content) => byStencil.includes(content));
  if (byBoth.length === 0) {
    return {
      fault: 'stencil',
      text: `the stencil value is ${stencil}, where its fragments lead to ${byDepth[0].stencil}`,
    };
  }
  if (byBoth.some((content) => hasColor(content, frame.color, 4 * number, tolerance))) return undefined;
  return { fault: 'color', text: `the colour is ${describeColor(byBoth, frame.color, 4 * number)}` };
}

export function checkOutcome(
  script: Script,
  evidence: Evidence,
  { round, shaderError, tolerance }: Leniency,
): Breach[] {
  const { frame } = evidence;
  const framebuffer = new Framebuffer(script, round);
  const { pixels } = framebuffer;
  const lastDraws = Array<number | null>(pixels.length).fill(null);
  const observed = new Map(frame.observations.map(({ call, value }) => [call, value]));
  const [breaches, miscounts]: Breach[][] = [[], []];

  const draw = (step: DrawStep): void => {
    const { starts } = evidence.fragments.get(step)!;
    const error = shaderError(step);
    const passed: Interval = [0, 0];
    for (let number = 0; number < pixels.length; number++) {
      for (let at = starts[number]; at < starts[number + 1]; at++) {
        const fragment = fragmentOf(step, at, evidence, error);
        const [fewest, most] = fragment === undefined ? [0, 0] : framebuffer.draw(number, fragment, step.state);
        [passed[0], passed[1], lastDraws[number]] = [passed[0] + fewest, passed[1] + most, step.draw];
      }
    }
    const { samples } = frame.draws[step.draw];
    if (samples === null || (samples >= passed[0] && samples <= passed[1])) return;
    const { enabled } = step.state;
    const fault = enabled.has('DEPTH_TEST') ? 'depth' : enabled.has('STENCIL_TEST') ? 'stencil' : 'coverage';
    miscounts.push({
      draw: step.draw,
      fault,
      text: `${samples} samples pass, where its fragments lead to ${spelled([passed])}`,
    });
  };

  for (const step of script.steps) {
    if (step.kind === 'clear') framebuffer.clear(step);
    else if (step.kind === 'draw') draw(step);
    else if (step.kind === 'query') {
      const counts = step.draws.map((number) => frame.draws[number].samples);
      if (
        !observed.has(step.index) ||
        (!counts.includes(null) && observed.get(step.index) === Number(counts.some(Boolean)))
      )
        continue;
      breaches.push({
        draw: null,
        fault: 'coverage',
        text: `call ${step.index} gives a query's result that the counts do not bear out`,
      });
    } else if (step.kind === 'read') {
      const bytes = observed.get(step.index) as Uint8Array;
      forEachRead(step, script, (number, at) => {
        if (pixels[number].some((content) => hasColor(content, bytes, at, tolerance))) return;
        const text = `call ${step.index} reads ${describeColor(pixels[number], bytes, at)}`;
        breaches.push({ draw: lastDraws[number], fault: 'color', pixel: framebuffer.pixelOf(number), text });
      });
    }
  }
  pixels.forEach((contents, number) => {
    const breach = checkPixel(contents, number, frame, tolerance);
    if (breach !== undefined) breaches.push({ ...breach, draw: lastDraws[number], pixel: framebuffer.pixelOf(number) });
  });
  return [...breaches, ...miscounts];
}
