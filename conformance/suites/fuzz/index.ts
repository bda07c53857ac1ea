// Seeded random scenes that mix every mode, draw call and state.

import { defineScene, type Scene, type Size } from '../../../scene/scene.ts';
import { Random } from '../kit/random.ts';
import { drawPlan } from './draw.ts';
import { drawImagePlan } from './images/draw.ts';
import { imagePlan } from './images/plan.ts';
import type { Plan } from './plan.ts';
import { randomDraw } from './random-draw.ts';
import { firstClear, laterClear } from './random-state.ts';

/** Powers of two keep ties exact, and the large sizes cross tiles. */
function randomSize(random: Random): Size {
  const kind = random.weighted({ powerOfTwo: 9, small: 9, large: 2 });
  const extent = (): number => {
    if (kind === 'powerOfTwo') return random.pick([16, 32, 32, 64, 64]);
    return kind === 'small' ? random.integer(9, 70) : random.integer(65, 160);
  };
  return [extent(), extent()];
}

export function fuzzPlan(seed: number): Plan {
  const random = new Random(seed);
  const size = randomSize(random);
  const steps: Plan['steps'] = [firstClear(random)];
  for (let left = random.pick([1, 2, 2, 3, 3, 4]); left > 0; left--) {
    steps.push(randomDraw(random, size));
    if (left > 1 && random.chance(0.2)) steps.push(laterClear(random, size));
  }
  return { size, steps };
}

/** The same seed, a whole number, gives the same scene on every machine. */
export function fuzzScene(seed: number): Scene {
  const plan = fuzzPlan(seed);
  return defineScene({ name: `fuzz/${seed}`, size: plan.size, draw: (gl) => drawPlan(gl, plan) });
}

/** The same for the family with textures of every kind, framebuffer objects and multisampling. */
export function imageScene(seed: number): Scene {
  const plan = imagePlan(seed);
  return defineScene({ name: `fuzz/images-${seed}`, size: plan.size, draw: (gl) => drawImagePlan(gl, plan) });
}
