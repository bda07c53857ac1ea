// `requestAnimationFrame` for a program. It follows real time, or a test runner's fake timers while those are on.
import { installAnimationFrames } from '../../clock/timers.ts';
import type { Realm } from '../realm/realm.ts';

/** What Jest and Vitest give their own fake frames. */
const FAKE_FRAME_MS = 16;

/** Fake timers have their clock on each function, or in old Jests are mocks. */
export const isFake = (timer: object): boolean => 'clock' in timer || '_isMockFunction' in timer;

/** A runner fakes frames only if the realm had them when it started. So this covers the other case. */
export function installFrames(realm: Realm): void {
  installAnimationFrames(realm, realm.environment.loop);
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = realm.global;
  /** By their ids, which are negative. */
  const fakes = new Map<number, NodeJS.Timeout>();
  let lastId = 0;
  realm.define({
    requestAnimationFrame(callback: FrameRequestCallback): number {
      if (!isFake(setTimeout)) return request(callback);
      const id = --lastId;
      fakes.set(
        id,
        setTimeout(() => (fakes.delete(id), callback(performance.now())), FAKE_FRAME_MS),
      );
      return id;
    },
    cancelAnimationFrame(id: number): void {
      if (fakes.has(id)) clearTimeout(fakes.get(id));
      if (!fakes.delete(id)) cancel(id);
    },
  });
}
