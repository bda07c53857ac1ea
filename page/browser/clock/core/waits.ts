// The real work that time stands still for, and how long it is waited for.
import type { RealTime } from './real-time.ts';

export interface Work {
  /** For messages. For example, `a fetch of http://localhost/data.json`. */
  label: string;
  url?: string;
  /** Whether it may be meant never to end, as a long poll is. */
  mayBeEndless?: boolean;
}

/** Waiting is counted in ticks of a timer, so a thread that was busy for long has not used it up. In milliseconds. */
const TICK = 100;
/** Work that may be endless is then left to run beside the clock. Any other is named in the console. */
const PATIENCE = 10_000;
const PATIENCE_IF_OPTIONAL = 1000;

export interface WaitsHost {
  real: RealTime;
  /** Parts of URLs that the page can do without. */
  optional: readonly string[];
  now(): number;
  onFault(message: string): void;
}

/** A poll's URL differs each time in its query alone. */
const keyOf = ({ label, url }: Work): string => url?.replace(/[?#].*/s, '') ?? label;

export class Waits {
  readonly #current = new Set<Work>();
  readonly #endless = new Set<string>();
  /** How long each has been waited for at this moment. A request that is made again at once never ends either. */
  readonly #waited = new Map<string, number>();
  #moment = 0;

  constructor(private readonly host: WaitsHost) {}

  get labels(): string[] {
    return [...this.#current].map(({ label }) => label);
  }

  isEndless(work: Work): boolean {
    return this.#endless.has(keyOf(work));
  }

  /** Resolves to true when `end` has settled, and to false if the work turns out to be endless. */
  for(work: Work, end: Promise<unknown>): Promise<boolean> {
    if (this.isEndless(work)) return Promise.resolve(false);
    if (this.#moment !== this.host.now()) this.#waited.clear();
    this.#moment = this.host.now();
    this.#current.add(work);
    return new Promise((resolve) => {
      let waited = 0;
      const finish = (hasEnded: boolean): void => {
        cancel();
        this.#current.delete(work);
        resolve(hasEnded);
      };
      const tick = (): void => {
        cancel = this.host.real.after(TICK, tick);
        waited += TICK;
        if (this.#givesUp(work)) finish(false);
        else if (waited === PATIENCE) console.warn(`exact-gl: the page's time stands still for ${work.label}.`);
      };
      let cancel = this.host.real.after(TICK, tick);
      const onEnd = (): void => finish(true);
      end.then(onEnd, onEnd);
    });
  }

  #givesUp(work: Work): boolean {
    const { url, label, mayBeEndless } = work;
    const isOptional = this.host.optional.some((part) => url?.includes(part));
    if (!mayBeEndless && !isOptional) return false;
    const key = keyOf(work);
    this.#waited.set(key, (this.#waited.get(key) ?? 0) + TICK);
    if (this.#waited.get(key)! < (isOptional ? PATIENCE_IF_OPTIONAL : PATIENCE)) return false;
    this.#endless.add(key);
    if (!isOptional) {
      this.host.onFault(
        `After ${PATIENCE / 1000} s, time went on without ${label}, so the picture may depend on when that ends.` +
          (url === undefined
            ? ''
            : ' If the page can do without it, as with long polling, give a part of its URL as "optional".'),
      );
    }
    return true;
  }
}
