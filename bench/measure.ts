// Times one workload, with each side in a child process of its own and the sides taking turns.
import { extname } from 'node:path';
import { Child, statusOf } from '../support/process/child.ts';
import type { Assignment, Replies } from './protocol.ts';

/** Enough for V8 to optimise both the JavaScript and the generated code, and for llvmpipe to compile its shaders. */
export const WARM_UP_FRAMES = 5;

export type Measurement = Replies['result'] & { milliseconds: number[] };

/** A side that ends is not replaced, since a new one would not be warm. */
function startSide(assignment: Assignment, nodeOptions: string[]): Child {
  const name = `The process of side "${assignment.side}"`;
  return new Child({
    entry: new URL(`side${extname(import.meta.url)}`, import.meta.url),
    args: [JSON.stringify(assignment)],
    execArgv: [...process.execArgv, ...nodeOptions],
    shownOutput: 'all',
    // It may have a profile to write, or a browser to close.
    stopsOnDisconnect: true,
    explain(ending) {
      if (ending.kind === 'exit') return `${name} ended with ${statusOf(ending)}.`;
      return ending.kind === 'error' ? `${name} did not start: ${ending.message}` : `${name} was stopped.`;
    },
  });
}

function ask<Request extends keyof Replies>(side: Child, request: Request): Promise<Replies[Request]> {
  side.send(request);
  return side.next() as Promise<Replies[Request]>;
}

/** Only one side draws at a time, and a slow spell of the machine falls on all of them alike. */
export async function measure(
  assignments: Assignment[],
  frames: number,
  nodeOptions: string[] = [],
): Promise<Measurement[]> {
  const sides: Child[] = [];
  try {
    for (const assignment of assignments) {
      const side = startSide(assignment, nodeOptions);
      sides.push(side);
      await side.next();
    }
    const times = sides.map((): number[] => []);
    for (let frame = 0; frame < WARM_UP_FRAMES + frames; frame++) {
      for (const [index, side] of sides.entries()) times[index].push(await ask(side, 'frame'));
    }
    const results = await Promise.all(sides.map((side) => ask(side, 'result')));
    return results.map((result, index) => ({ ...result, milliseconds: times[index].slice(WARM_UP_FRAMES) }));
  } finally {
    await Promise.all(sides.map((side) => side.stop()));
  }
}
