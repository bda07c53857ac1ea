// Collects what went wrong in a page, and so stands behind its picture.

/** An animation may make a new mistake in every frame. */
const MOST_KEPT = 20;

export class Faults {
  readonly #messages = new Set<string>();

  /** `onFault` hears of each one once. */
  constructor(private readonly onFault?: (message: string) => void) {}

  get all(): string[] {
    return [...this.#messages];
  }

  /** Whole sentences: what happened, to which URL, and what to do about it. */
  add(message: string): void {
    if (this.#messages.size === MOST_KEPT || this.#messages.has(message)) return;
    this.#messages.add(message);
    this.onFault?.(message);
  }
}
