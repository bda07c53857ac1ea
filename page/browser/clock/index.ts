// Puts a real browser's window, with its frames and workers, on the virtual clock that a page has in Node.
import { installClock as installTime, installEventTimes } from '../../clock/index.ts';
import { installMath } from '../../math/index.ts';
import type { Agent } from '../agent.ts';
import type { HeldScript } from '../program.ts';
import { PageLoop } from './core/page-loop.ts';
import { RealTime } from './core/real-time.ts';
import { PageRouter } from './core/router.ts';
import { type Clock, ClockScope } from './core/scope.ts';
import { Waits } from './core/waits.ts';
import { orderDocument } from './loading/document.ts';
import { ElementLoads, orderElements } from './loading/elements.ts';
import { orderFetches } from './loading/fetch.ts';
import { awaitImports } from './loading/imports.ts';
import { orderPromises } from './loading/promises.ts';
import { orderScripts } from './loading/scripts.ts';
import { orderTransfers } from './loading/transfers.ts';
import { takeTurns } from './messages/in-worker.ts';
import { Channels, orderBroadcasts, orderPorts, orderWindowMessages } from './messages/ports.ts';
import { type Order, WorkerLoop } from './messages/worker-loop.ts';
import { driveWorkers, ORDER } from './messages/workers.ts';
import { keepRealTime, pinTheRest } from './pins.ts';
import { driveAnimations } from './rendering/animations.ts';
import { driveMedia } from './rendering/media.ts';
import { installObservers } from './rendering/observers.ts';

const SCOPES = new WeakMap<Agent, ClockScope>();

/** Undefined without the option `clock`. */
export const clockScopeOf = (agent: Agent): ClockScope | undefined => SCOPES.get(agent);

function createClock(agent: Agent): Clock {
  const { global, parent, options } = agent;
  const real = new RealTime(global);
  const send = (order: Order): void =>
    parent!.tell(ORDER, { now: clock.loop.now, workerCount: clock.workerCount }, order);
  const remote = parent && new WorkerLoop(real, send);
  const loop = remote ?? new PageLoop(real);
  const addFault = (message: string): void =>
    remote === undefined ? agent.addFault(message) : remote.order({ kind: 'fault', message });
  const waits = new Waits({ real, optional: options.optional ?? [], now: () => loop.now, onFault: addFault });
  const clock: Clock = {
    loop,
    real,
    waits,
    addFault,
    router: remote ?? new PageRouter(loop),
    workerCount: 0,
    frameCount: 0,
  };
  return clock;
}

function installInWindow(scope: ClockScope): void {
  const loads = new ElementLoads(scope);
  orderElements(scope, loads, driveMedia(scope));
  orderScripts(scope, loads);
  orderWindowMessages(scope);
  driveAnimations(scope);
  installObservers(scope);
}

/** It comes after the other parts, so that the browser's functions which they keep are not on the clock. */
export function installClock(agent: Agent, heldScript?: HeldScript): void {
  const { global, embedder, isWindow } = agent;
  const clock = (embedder && SCOPES.get(embedder)?.clock) ?? createClock(agent);
  const { loop } = clock;
  // Workers count upwards from 1. A worker gets its seed with its first turn.
  const seed = embedder === undefined ? 0 : -++clock.frameCount;
  const scope = new ClockScope(global, clock, `window ${-seed}`, embedder !== undefined);
  SCOPES.set(agent, scope);
  agent.frames = {
    request: () => loop.requestFrame(),
    onPresent: (run) => loop.onFrame('present', () => scope.call(run)),
  };
  agent.defer = (action) => scope.queueTask('an event or a result of WebGL', action);

  keepRealTime(scope);
  if (isWindow && embedder === undefined) orderDocument(scope);
  const modules = awaitImports(scope);
  const channels = new Channels(scope);
  orderFetches(scope);
  orderTransfers(scope);
  orderPromises(scope);
  orderPorts(scope, channels);
  orderBroadcasts(scope, channels);
  driveWorkers(agent, scope, channels);
  if (isWindow) installInWindow(scope);
  if (loop instanceof WorkerLoop) takeTurns(agent, heldScript!, { scope, loop, channels, modules });
  installTime(scope, loop, seed);
  installEventTimes(global, loop);
  installMath(global);
  pinTheRest(scope);
}
