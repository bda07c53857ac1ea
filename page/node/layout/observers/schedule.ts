// Runs observers in a frame's own step, and asks for a frame only when one of them has something to report.
import type { PageLayout } from '../page-layout.ts';

export interface Observers {
  readonly isWatching: boolean;
  hasNews(): boolean;
  deliver(): Promise<void>;
}

/** Returns what to call when an observer gets a new target. */
export function schedule({ realm, sheets }: PageLayout, observers: Observers): () => void {
  const { loop } = realm.environment;
  let isQueued = false;
  const check = (): void => {
    if (isQueued || !observers.isWatching) return;
    isQueued = true;
    realm.queueTask('a check of observed elements', () => {
      isQueued = false;
      if (observers.hasNews()) loop.requestFrame();
    });
  };
  sheets.changes.listen(check);
  loop.onFrame('observers', () => (observers.isWatching && !realm.isClosed ? observers.deliver() : undefined));
  return check;
}
