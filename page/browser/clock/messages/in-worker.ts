// A worker's side of its parent's clock: takes its turns, the first of which runs the page's script.
import { installRandom } from '../../../clock/random.ts';
import type { Agent } from '../../agent.ts';
import type { HeldScript } from '../../program.ts';
import { wrapMethod } from '../../wrap.ts';
import type { ClockScope } from '../core/scope.ts';
import type { ModuleFetcher } from '../loading/imports.ts';
import type { Channels } from './ports.ts';
import type { ClockState, Turn, WorkerLoop } from './worker-loop.ts';
import { TURN } from './workers.ts';

export interface WorkerParts {
  scope: ClockScope;
  loop: WorkerLoop;
  channels: Channels;
  modules: ModuleFetcher;
}

export function takeTurns(
  agent: Agent,
  { url, isModule }: HeldScript,
  { scope, loop, channels, modules }: WorkerParts,
): void {
  const { global, clock } = scope;
  const importScripts = Reflect.get(global, 'importScripts').bind(global) as (url: string) => void;
  const { close, reportError } = global;

  function end(hasFailed: boolean): void {
    loop.order({ kind: 'end', hasFailed });
    scope.close();
  }

  async function start(seed: number, address: string): Promise<void> {
    installRandom(global, seed);
    scope.name = `worker ${seed}`;
    channels.adopt(global, address);
    if (!(await modules.prepare(url, isModule))) return end(true);
    // A module may await what only later tasks give, so its end is not waited for.
    if (isModule) import(url).catch(reportError);
    else scope.call(() => importScripts(url));
    await loop.runMicrotasks();
    channels.start(global);
  }

  // Messages may come before the first turn, when the worker has no address yet.
  channels.hold(global);
  agent.handle(TURN, async (_, { now, workerCount }: ClockState, turn: Turn): Promise<ClockState> => {
    clock.workerCount = workerCount;
    await loop.takeTurn(now, () => (turn.kind === 'start' ? start(turn.seed, turn.address) : loop.run(turn)));
    if (scope.isClosed) scope.real.after(0, close);
    return { now: loop.now, workerCount: clock.workerCount };
  });
  wrapMethod(
    global,
    'postMessage',
    (call, _, [, transfer]) => (call(), channels.announce(global, 'a message from a worker', transfer)),
  );
  // The script that calls it runs to its end, and the turn must still be answered.
  wrapMethod(global, 'close', () => void Promise.resolve().then(() => end(false)));
}
