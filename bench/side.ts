// The child process that draws one workload on one side, a frame for each request.
import { openContext } from '../scene/scene.ts';
import { type Drawing, drawingOf, framesOf } from './frames.ts';
import { load } from './implementations.ts';
import type { Answers, Assignment, Replies } from './protocol.ts';
import { workloadNamed } from './workloads/index.ts';

/** Only a process that draws a page's frame loads what reads and replays it. */
async function drawingNamed(name: string): Promise<Drawing> {
  const workload = workloadNamed(name);
  if ('setUp' in workload) return drawingOf(workload);
  const { readRecording } = await import('./workloads/page-frames/recordings.ts');
  const { drawingOfRecording } = await import('./workloads/page-frames/replay.ts');
  return drawingOfRecording(readRecording(workload.page));
}

async function answersFor({ side, workload: name, threads }: Assignment): Promise<Answers> {
  if (side === 'swiftshader') return (await import('./swiftshader.ts')).answersInChromium(name);
  const drawing = await drawingNamed(name);
  const { createContext, driverOf } = await load(side, threads);
  const gl = openContext(drawing.surface, createContext);
  const { draw, image } = await framesOf(drawing, gl);
  return {
    frame: draw,
    result: () => ({ driver: driverOf(gl), image, peakMegabytes: process.resourceUsage().maxRSS / 1024 }),
  };
}

const answers = await answersFor(JSON.parse(process.argv[2]));
process.on('message', async (request: keyof Replies) => process.send!(await answers[request]()));
process.send!('ready');
