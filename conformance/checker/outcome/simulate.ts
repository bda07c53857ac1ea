// Goes through a history, and finds everything that its pixels may hold at the end on one side.
import { contains, regionOf } from '../samples/candidates.ts';
import type { MeasuredSide } from '../side.ts';
import type { Content } from './content.ts';
import { copy } from './copy.ts';
import { draw, type Drawn } from './draw.ts';
import type { Event } from './history.ts';
import { cleared } from './operations.ts';
import { Surfaces } from './surfaces.ts';

export interface Simulation {
  surfaces: Surfaces;
  draws: Drawn[];
}

function clear({ step, pixels }: Extract<Event, { kind: 'clear' }>, surfaces: Surfaces, isOwn: boolean): void {
  const { state, target } = step;
  const [[width, height], box, framebuffer] = [target.size, regionOf(state.scissor), surfaces.open(target)];
  // Samples that held the same things still do.
  const results = new Map<Content[], Content[]>();
  for (const pixel of pixels.numbers) {
    if (state.enabled.has('SCISSOR_TEST') && !contains(box, pixel % width, Math.floor(pixel / width))) continue;
    for (let cell = pixel; cell < target.samples * width * height; cell += width * height) {
      const before = framebuffer.read(cell);
      if (!results.has(before)) results.set(before, cleared(before, step, isOwn));
      framebuffer.write(cell, results.get(before)!);
    }
  }
}

export function simulate(history: Event[], side: MeasuredSide): Simulation {
  const [surfaces, draws, isOwn] = [new Surfaces(), [] as Drawn[], side.tolerances.rules !== undefined];
  for (const event of history) {
    if (event.kind === 'draw') draws.push(draw(event.step, side, event.pixels, surfaces));
    else if (event.kind === 'clear') clear(event, surfaces, isOwn);
    else if (event.kind === 'copy') copy(event.step, event.pair, event.pixels, surfaces, isOwn);
    else surfaces.fill(event.surface, event.step, side.inputs);
  }
  return { surfaces, draws };
}
