// Times one workload, with each side in a child process of its own and the sides taking turns.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { extname } from 'node:path';
import type { Assignment, Replies } from './protocol.ts';

/** Enough for V8 to optimise both the JavaScript and the generated code, and for llvmpipe to compile its shaders. */
export const WARM_UP_FRAMES = 5;

export type Measurement = Replies['result'] & { milliseconds: number[] };

interface Side {
  ask<Request extends keyof Replies>(request: Request): Promise<Replies[Request]>;
  stop(): Promise<void>;
}

async function startSide(assignment: Assignment, nodeOptions: string[]): Promise<Side> {
  const entry = new URL(`side${extname(import.meta.url)}`, import.meta.url);
  const child = fork(entry, [JSON.stringify(assignment)], {
    execArgv: [...process.execArgv, ...nodeOptions],
    serialization: 'advanced',
    // Its output goes to our standard error, which keeps `--json` clean.
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const ended = once(child, 'exit');
  const reply = async <Reply>(): Promise<Reply> => {
    const died = ended.then(([code, signal]) => {
      throw new Error(`The process of side "${assignment.side}" ended with ${signal ?? `status ${code}`}.`);
    });
    return (await Promise.race([once(child, 'message'), died]))[0];
  };
  await reply();
  return {
    ask(request) {
      // A message to a dead child fails, and `reply` says why it died.
      child.send(request, () => {});
      return reply();
    },
    async stop() {
      if (child.connected) child.disconnect();
      await ended;
    },
  };
}

/** Only one side draws at a time, and a slow spell of the machine falls on all of them alike. */
export async function measure(
  assignments: Assignment[],
  frames: number,
  nodeOptions: string[] = [],
): Promise<Measurement[]> {
  const sides: Side[] = [];
  try {
    for (const assignment of assignments) sides.push(await startSide(assignment, nodeOptions));
    const times = sides.map((): number[] => []);
    for (let frame = 0; frame < WARM_UP_FRAMES + frames; frame++) {
      for (const [index, side] of sides.entries()) times[index].push(await side.ask('frame'));
    }
    const results = await Promise.all(sides.map((side) => side.ask('result')));
    return results.map((result, index) => ({ ...result, milliseconds: times[index].slice(WARM_UP_FRAMES) }));
  } finally {
    await Promise.all(sides.map((side) => side.stop()));
  }
}
