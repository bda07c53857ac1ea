// The child process that draws one workload on one side, a frame for each request.
import type { Image } from '../golden/image.ts';
import { type CreateContext, defineScene, openContext } from '../scene/scene.ts';
import { SIZE } from './workload.ts';
import { workloads } from './workloads/index.ts';

export interface Assignment {
  side: 'ours' | 'reference';
  workload: string;
  /** For our side only. */
  threads: number;
}

export interface Replies {
  /** Draws a frame, and gives its milliseconds. */
  frame: number;
  /** What the last frame left. */
  result: { driver: string; image: Image };
}

interface Implementation {
  createContext: CreateContext;
  driverOf(gl: WebGL2RenderingContext): string;
}

async function load({ side, threads }: Assignment): Promise<Implementation> {
  if (side === 'ours') {
    const { default: createContext } = await import('../rasterizer/index.ts');
    return {
      createContext: (width, height, options) => createContext(width, height, { ...options, threads }),
      driverOf: (gl) => gl.getParameter(gl.RENDERER),
    };
  }
  const { ensureDisplay } = await import('../reference/display.ts');
  const { createReferenceContext, driverOf } = await import('../reference/headless-gl/context.ts');
  await ensureDisplay();
  return { createContext: createReferenceContext, driverOf };
}

const assignment: Assignment = JSON.parse(process.argv[2]);
const { name, setUp } = workloads.find((workload) => workload.name === assignment.workload)!;
const { createContext, driverOf } = await load(assignment);
const gl = openContext(defineScene({ name, draw: setUp, size: [SIZE, SIZE] }), createContext);
const drawFrame = setUp(gl);
const image = { width: SIZE, height: SIZE, data: new Uint8Array(SIZE * SIZE * 4) };

const answers: { [Request in keyof Replies]: () => Replies[Request] } = {
  frame() {
    const start = performance.now();
    drawFrame();
    // Both sides put off drawing until the pixels are needed.
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, image.data);
    const milliseconds = performance.now() - start;
    const error = gl.getError();
    if (error !== gl.NO_ERROR) throw new Error(`The workload raised GL error 0x${error.toString(16)}.`);
    return milliseconds;
  },
  result: () => ({ driver: driverOf(gl), image }),
};

process.on('message', (request: keyof Replies) => process.send!(answers[request]()));
process.send!('ready');
