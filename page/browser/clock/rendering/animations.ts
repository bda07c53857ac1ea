// CSS animations, transitions and Web Animations. Each runs at the rate 0, and is moved on in the clock's frames.
import type { ClockScope } from '../core/scope.ts';
import { accessorOf, wrapAccessor, wrapMethod } from '../../wrap.ts';

interface Driven {
  /** The rate that the page has asked for. */
  rate: number;
  /** The clock's time when it was last moved. */
  movedAt: number;
}

export function driveAnimations(scope: ClockScope): void {
  const { global, loop, real } = scope;
  const { prototype } = global.Animation;
  const realRate = accessorOf(prototype, 'playbackRate');
  const realTime = accessorOf(global.AnimationTimeline.prototype, 'currentTime');
  const driven = new Map<Animation, Driven>();
  const known = new WeakSet<Animation>();
  /** The browser fires an animation's events in its next real frame. */
  let hasEvents = false;

  function take(animation: Animation): void {
    const followsTime = animation.timeline === global.document.timeline;
    if (driven.has(animation) || animation.playState !== 'running' || !followsTime) return;
    driven.set(animation, { rate: realRate.get(animation), movedAt: loop.now });
    realRate.set(animation, 0);
    // One that a style started may have run for a while before it was seen.
    if (!known.has(animation)) animation.currentTime = 0;
    known.add(animation);
    hasEvents = true;
  }

  function release(animation: Animation): void {
    if (driven.has(animation)) realRate.set(animation, driven.get(animation)!.rate);
    driven.delete(animation);
  }

  const endOf = (animation: Animation): number => Number(animation.effect?.getComputedTiming().endTime ?? 0);
  const stageOf = (animation: Animation): unknown => animation.effect?.getComputedTiming().currentIteration;

  function move(animation: Animation, state: Driven): void {
    const step = (loop.now - state.movedAt) * state.rate;
    state.movedAt = loop.now;
    if (animation.playState === 'idle') release(animation);
    if (animation.playState !== 'running') return;
    const [time, end, stage] = [Number(animation.currentTime) + step, endOf(animation), stageOf(animation)];
    animation.currentTime = Math.min(Math.max(time, 0), end);
    const isOver = state.rate > 0 ? time >= end : state.rate < 0 && time <= 0;
    // Each round of an endless one would cost a real frame, for an event that few pages listen to.
    if (isOver || (stage !== stageOf(animation) && end !== Infinity)) hasEvents = true;
    if (isOver) animation.finish();
  }

  const takeAll = (): void => global.document.getAnimations().forEach(take);
  const moveAll = (): void => driven.forEach((state, animation) => move(animation, state));
  for (const type of ['animationstart', 'transitionrun']) global.addEventListener(type, takeAll, true);
  loop.onFrame('callbacks', () => (scope.isClosed ? undefined : moveAll()));
  scope.check('moment', () => {
    takeAll();
    // One without an end does not keep a page from being idle. It moves in the frames that others ask for.
    for (const [animation, { rate }] of driven) {
      if (animation.playState === 'running' && rate !== 0 && endOf(animation) !== Infinity) loop.requestFrame();
    }
    if (!hasEvents) return undefined;
    hasEvents = false;
    return real.frame();
  });

  /** The page's calls see the page's rate. */
  const withOwnRate = (call: () => unknown, animation: Animation): unknown => {
    release(animation);
    try {
      return call();
    } finally {
      known.add(animation);
      take(animation);
    }
  };
  for (const name of ['play', 'cancel']) wrapMethod(prototype, name, withOwnRate);
  wrapMethod(prototype, 'finish', (call, animation) => {
    const isRunning = driven.has(animation) && animation.playState === 'running' && endOf(animation) !== Infinity;
    const finish = (): unknown => {
      // At the rate 0 it has kept its real start time, from which it would play again in the next real frame.
      if (isRunning) animation.startTime = realTime.get(global.document.timeline);
      return call();
    };
    return withOwnRate(finish, animation);
  });
  // The browser would change the rate only in its next real frame.
  wrapMethod(prototype, 'updatePlaybackRate', (_, animation, [rate]) => void (animation.playbackRate = rate as number));
  wrapMethod(prototype, 'reverse', (_, animation) => {
    animation.playbackRate *= -1;
    animation.play();
  });
  wrapAccessor(prototype, 'playbackRate', 'get', (call, animation) => driven.get(animation)?.rate ?? call());
  wrapAccessor(prototype, 'playbackRate', 'set', withOwnRate);
  wrapMethod<Element, Animation>(global.Element.prototype, 'animate', (call) => {
    const animation = call();
    withOwnRate(() => undefined, animation);
    return animation;
  });
  wrapAccessor<AnimationTimeline>(global.AnimationTimeline.prototype, 'currentTime', 'get', (call, timeline) =>
    timeline === global.document.timeline ? loop.now : call(),
  );
}
