// What a test moves the clock with.
import type { EventLoop } from '../../clock/event-loop.ts';
import type { Agent } from '../agent.ts';
import { canvasesOf } from '../canvas/canvases.ts';
import type { Clock } from './core/scope.ts';
import { clockScopeOf } from './index.ts';

const HOLD = 'clock hold painting';

export interface ClockControls {
  /** Waits for the page to load, and then moves its clock on, running every timer and frame on the way. */
  advance(milliseconds: number): Promise<void>;
  /**
   * Moves the clock to the moment of a picture: to `at`, counted from the page's start. Without that, it stays where
   * `advance` has just put it. Otherwise it goes on until the page is idle, by at most 1000 ms.
   */
  advanceToPicture(at?: number): Promise<void>;
  /** The real work that time now stands still for, such as `a fetch (http://localhost/data.json)`. */
  waitingFor(): string[];
}

/** The window and the frames on each clock. */
const AGENTS = new WeakMap<Clock, Set<Agent>>();
/** The end of the last call, since one must not start before another has ended. */
const RUNS = new WeakMap<Clock, Promise<unknown>>();

/** The call that last moved each clock. */
const LAST_MOVES = new WeakMap<EventLoop, 'advance' | 'advanceToPicture'>();

function moveToPicture(loop: EventLoop, at: number | undefined): Promise<void> {
  const last = LAST_MOVES.get(loop);
  LAST_MOVES.set(loop, 'advanceToPicture');
  if (at === undefined) return last === 'advance' ? loop.settle() : loop.advanceToPicture();
  if (last === undefined) return loop.advanceToPicture(at);
  if (at > loop.now - 1) return loop.advance(Math.max(at - loop.now, 0));
  throw new RangeError(
    `The page is already at ${Math.round(loop.now)} ms, and cannot go back to ${at}. Load it again.`,
  );
}

function checkTime(name: string, milliseconds: number): void {
  if (Number.isFinite(milliseconds) && milliseconds >= 0) return;
  throw new RangeError(`${name} takes a number of milliseconds from 0 up, and got ${String(milliseconds)}.`);
}

export function clockControlsOf(agent: Agent): ClockControls {
  const scope = clockScopeOf(agent);
  let isHeld = false;
  const agents = (scope && AGENTS.get(scope.clock)) ?? new Set<Agent>();
  if (scope !== undefined) {
    AGENTS.set(scope.clock, agents.add(agent));
    scope.onClose(() => agents.delete(agent));
    agent.handle(HOLD, (_, wanted: boolean) => holdPainting(wanted));
    agent.onWorker((_, link) => link.tell(HOLD, isHeld));
  }

  /** Nobody sees the frames on the way, so they are not painted, and need not be drawn. */
  async function holdPainting(wanted: boolean): Promise<void> {
    isHeld = wanted;
    for (const each of agents) {
      if (clockScopeOf(each)!.isClosed) continue;
      canvasesOf(each).holdPainting(wanted);
      const calls = [...each.workers].map((link) => link.call(HOLD, wanted).catch(() => undefined));
      // A worker that is busy must be waited for by the loop, which can name it.
      if (!wanted && !each.global.crossOriginIsolated) await Promise.all(calls);
    }
  }

  function move(run: (loop: EventLoop) => Promise<void>): Promise<void> {
    if (scope === undefined) {
      throw new Error(
        'This page runs in real time. Give exact-gl the option clock: true, or its <script> the attribute data-clock.',
      );
    }
    if (!agent.isWindow) throw new Error("A worker follows its window's clock. Move the clock there.");
    const { clock, loop } = scope;
    const end = (RUNS.get(clock) ?? Promise.resolve()).then(async () => {
      await holdPainting(true);
      await run(loop).finally(() => holdPainting(false));
    });
    RUNS.set(
      clock,
      end.catch(() => undefined),
    );
    return end;
  }

  return {
    async advance(milliseconds) {
      checkTime('advance', milliseconds);
      return move((loop) => {
        LAST_MOVES.set(loop, 'advance');
        return loop.advance(milliseconds);
      });
    },
    async advanceToPicture(at) {
      if (at !== undefined) checkTime('advanceToPicture', at);
      return move(async (loop) => moveToPicture(loop, at));
    },
    waitingFor: () => scope?.clock.waits.labels ?? [],
  };
}
