// Video and sound. Time waits while they load or seek. A video plays at the rate 0, and each frame of the clock seeks it.
import { firstOf, intercept } from '../core/events.ts';
import type { ClockScope } from '../core/scope.ts';
import { accessorOf, watchConstructor, wrapAccessor, wrapMethod } from '../../wrap.ts';

const PROGRESS = ['canplaythrough', 'seeked', 'error', 'emptied'];
/** What a seek causes, and playing would not. */
const SEEK_EVENTS = ['seeking', 'seeked', 'waiting', 'canplay', 'canplaythrough', 'playing'];
/** Not every change of state has an event. In milliseconds. */
const POLL = 50;

interface Playback {
  playbackRate: number;
  defaultPlaybackRate: number;
  /** The clock's time when it last moved. Absent while it does not play. */
  movedAt?: number;
  /** In seconds. The browser rounds its own. */
  position: number;
  isOurSeek: boolean;
  frames: number;
  /** The position that the frame callbacks were last told of. */
  reported?: number;
  readonly callbacks: Map<number, VideoFrameRequestCallback>;
}

function isBusy(media: HTMLMediaElement): boolean {
  const { networkState, readyState, NETWORK_IDLE, NETWORK_LOADING } = media;
  if (media.error !== null || media.srcObject !== null || (media.preload === 'none' && media.paused)) return false;
  const isLoading = networkState === NETWORK_LOADING || networkState === NETWORK_IDLE;
  const needed = media.ended || media.currentTime > 0 ? media.HAVE_CURRENT_DATA : media.HAVE_ENOUGH_DATA;
  return media.seeking || (isLoading && readyState < needed);
}

/** Returns what to call with each media element. */
export function driveMedia(scope: ClockScope): (media: HTMLMediaElement) => void {
  const { global, loop, real } = scope;
  const { prototype } = global.HTMLMediaElement;
  const rates = (['playbackRate', 'defaultPlaybackRate'] as const).map((name) => ({
    name,
    real: accessorOf(prototype, name),
  }));
  const realTime = accessorOf(prototype, 'currentTime');
  const elements = new Set<HTMLMediaElement>();
  const videos = new Map<HTMLMediaElement, Playback>();
  let lastCallback = 0;

  function add(media: HTMLMediaElement): void {
    // Where a browser stops after the metadata is its own choice.
    if (media.preload !== 'none' && media.preload !== 'auto') media.preload = 'auto';
    if (elements.has(media)) return;
    elements.add(media);
    if (media.localName !== 'video') return;
    const { playbackRate, defaultPlaybackRate } = media;
    const playback: Playback = {
      playbackRate,
      defaultPlaybackRate,
      position: 0,
      isOurSeek: false,
      frames: 0,
      callbacks: new Map(),
    };
    videos.set(media, playback);
    for (const rate of rates) rate.real.set(media, 0);
    intercept(media, SEEK_EVENTS, () => playback.isOurSeek);
    media.addEventListener('emptied', () => Object.assign(playback, { position: 0, reported: undefined }), true);
  }

  function untilReady(media: HTMLMediaElement): Promise<unknown> | undefined {
    const work = scope.workOn(media.localName === 'video' ? 'a video' : 'a sound', media.currentSrc, true);
    if (!isBusy(media) || scope.clock.waits.isEndless(work)) return undefined;
    const poll = async (): Promise<void> => {
      while (isBusy(media) && !scope.clock.waits.isEndless(work))
        await Promise.race([firstOf(media, PROGRESS), real.sleep(POLL)]);
    };
    return scope.wait(work, poll());
  }

  const isPlaying = (video: HTMLMediaElement): boolean =>
    !video.paused && video.seekable.length > 0 && video.srcObject === null;
  const hasNewFrame = (video: HTMLMediaElement, { reported, position }: Playback): boolean =>
    video.readyState >= video.HAVE_CURRENT_DATA && reported !== position;

  async function move(video: HTMLMediaElement, playback: Playback): Promise<void> {
    if (playback.movedAt === undefined || !isPlaying(video)) return;
    const position = playback.position + ((loop.now - playback.movedAt) / 1000) * playback.playbackRate;
    playback.movedAt = loop.now;
    playback.position = video.loop ? position % video.duration : Math.min(position, video.duration);
    playback.isOurSeek = true;
    realTime.set(video, playback.position);
    await untilReady(video);
    await real.drain();
    playback.isOurSeek = false;
  }

  function report(video: HTMLVideoElement, playback: Playback): void {
    if (playback.callbacks.size === 0 || !hasNewFrame(video, playback)) return;
    const [callbacks, { now }] = [[...playback.callbacks.values()], loop];
    playback.callbacks.clear();
    playback.reported = playback.position;
    const { videoWidth: width, videoHeight: height } = video;
    const times = { mediaTime: playback.position, presentationTime: now, expectedDisplayTime: now };
    const metadata = { width, height, presentedFrames: ++playback.frames, ...times };
    for (const callback of callbacks) scope.call(() => callback(now, metadata));
  }

  loop.onFrame('callbacks', async () => {
    for (const [video, playback] of scope.isClosed ? [] : videos) {
      await move(video, playback);
      report(video as HTMLVideoElement, playback);
    }
  });
  scope.check('moment', () => {
    for (const [video, playback] of videos) {
      playback.movedAt = isPlaying(video) ? (playback.movedAt ?? loop.now) : undefined;
      if (isPlaying(video) || (playback.callbacks.size > 0 && hasNewFrame(video, playback))) loop.requestFrame();
    }
    const waits = [...elements].map(untilReady).filter((wait) => wait !== undefined);
    return waits.length === 0 ? undefined : Promise.all(waits);
  });

  for (const { name } of rates) {
    wrapAccessor(prototype, name, 'get', (call, media) => videos.get(media)?.[name] ?? call());
    wrapAccessor(prototype, name, 'set', (call, media, [rate]) =>
      videos.has(media) ? (videos.get(media)![name] = Number(rate)) : call(),
    );
  }
  wrapAccessor(prototype, 'currentTime', 'set', (call, media) => {
    call();
    if (videos.has(media)) videos.get(media)!.position = realTime.get(media);
  });
  wrapAccessor(prototype, 'src', 'set', (call, media) => (add(media), call()));
  wrapMethod(prototype, 'load', (call, media) => (add(media), call()));
  wrapMethod(prototype, 'play', (call, media) => {
    add(media);
    if (media.ended && videos.has(media)) videos.get(media)!.position = 0;
    return call();
  });
  watchConstructor(global, 'Audio', add);
  wrapMethod(global.HTMLVideoElement.prototype, 'requestVideoFrameCallback', (call, video, [callback]) => {
    if (video.srcObject !== null) return call();
    add(video);
    // Negative, so that none is the same as one of the browser's.
    videos.get(video)!.callbacks.set(--lastCallback, callback as VideoFrameRequestCallback);
    return lastCallback;
  });
  wrapMethod(global.HTMLVideoElement.prototype, 'cancelVideoFrameCallback', (call, video, [id]) => {
    if (!videos.get(video)?.callbacks.delete(id as number)) call();
  });
  return add;
}
