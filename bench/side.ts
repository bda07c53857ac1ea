// The child process that draws one workload on one side, a frame for each request.
import { defineScene, openContext } from '../scene/scene.ts';
import { framesOf } from './frames.ts';
import { load } from './implementations.ts';
import type { Answers, Assignment, Replies } from './protocol.ts';
import { SIZE } from './workload.ts';
import { workloadNamed } from './workloads/index.ts';

async function answersFor({ side, workload: name, threads }: Assignment): Promise<Answers> {
  if (side === 'swiftshader') return (await import('./swiftshader.ts')).answersInChromium(name);
  const workload = workloadNamed(name);
  const { createContext, driverOf } = await load(side, threads);
  const { size = SIZE } = workload;
  const gl = openContext(defineScene({ name, draw: workload.setUp, size: [size, size] }), createContext);
  const { draw, image } = await framesOf(workload, gl);
  return {
    frame: draw,
    result: () => ({ driver: driverOf(gl), image, peakMegabytes: process.resourceUsage().maxRSS / 1024 }),
  };
}

const answers = await answersFor(JSON.parse(process.argv[2]));
process.on('message', async (request: keyof Replies) => process.send!(await answers[request]()));
process.send!('ready');
