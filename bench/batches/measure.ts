// Times the three ways to draw the grass, on one implementation. They take turns, a frame each.
import { makeField } from '../../examples/grass/field.ts';
import { SKY, WAYS } from '../../examples/grass/ways.ts';
import { closeContext, type CreateContext, defineScene, openContext } from '../../scene/scene.ts';
import { compareImages } from '../../support/image/compare.ts';
import { isBlank } from '../../support/image/image.ts';
import { WARM_UP_FRAMES } from '../measure.ts';
import { median } from '../score.ts';

export const SIZE = 512;

/**
 * A merge rounds its positions on the CPU, which can move an edge across a pixel's centre. So the pictures agree when
 * at most this share of their pixels differs by more than one level.
 */
const MOST_BEYOND_ROUNDING = 0.001;

export interface Setting {
  tufts: number;
  blades: number;
  /** Tufts that move in each frame. */
  moving: number;
}

export type Way = keyof typeof WAYS;

/** Medians, in milliseconds. CPU time is that of all the process's threads, which other processes disturb less. */
export type Times = Record<Way, { wall: number; cpu: number }>;

export function measureWays(createContext: CreateContext, { tufts, blades, moving }: Setting, frames: number): Times {
  const runs = Object.entries(WAYS).map(([name, way]) => {
    const gl = openContext(defineScene({ name, draw: () => {}, size: [SIZE, SIZE] }), createContext);
    gl.enable(gl.DEPTH_TEST);
    gl.clearColor(...SKY);
    const drawing = way(gl, makeField({ count: tufts, blades }), { aspect: 1, isStatic: moving === 0 });
    const image = { width: SIZE, height: SIZE, data: new Uint8Array(SIZE * SIZE * 4) };
    return { name, gl, drawing, image, wall: [] as number[], cpu: [] as number[] };
  });
  for (let frame = -WARM_UP_FRAMES; frame < frames; frame++) {
    for (const { gl, drawing, image, wall, cpu } of runs) {
      const [startedAt, usage] = [performance.now(), process.cpuUsage()];
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      if (moving > 0) drawing.move(frame, moving);
      drawing.draw();
      gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, image.data);
      if (frame < 0) continue;
      const { user, system } = process.cpuUsage(usage);
      wall.push(performance.now() - startedAt);
      cpu.push((user + system) / 1000);
    }
  }
  for (const { name, gl, image } of runs) {
    const differing = compareImages(image, runs[0].image, 1)?.pixels ?? 0;
    if (gl.getError() !== gl.NO_ERROR || isBlank(image.data) || differing > SIZE * SIZE * MOST_BEYOND_ROUNDING) {
      throw new Error(
        `The ${name} field raised a GL error, is blank, or differs from the first (${differing} pixels).`,
      );
    }
    closeContext(gl);
  }
  return Object.fromEntries(
    runs.map(({ name, wall, cpu }) => [name, { wall: median(wall), cpu: median(cpu) }]),
  ) as Times;
}
